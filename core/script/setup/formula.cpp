#include "script/setup/formula.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "script/values/scalar_ops.h"
#include "trace/bytes.h"

namespace bankscope::script {
namespace {

/// An element for which a formula is worked out.
struct Element {
  std::int64_t index = 0;
  std::uint64_t stream = 0;
  /// Why it has no value, or null.
  const char* fault = nullptr;
};

/// A part of a formula. Its bits are held as scalar_bits.h says.
struct Term {
  const Type* type = nullptr;
  std::function<std::uint64_t(Element&)> bits;
};

/// A copy of an arithmetic type that outlives the script's own.
std::shared_ptr<const Type> lasting(const Type* type) {
  return std::make_shared<const Type>(Type{.kind = type->kind, .size = type->size, .isSigned = type->isSigned});
}

/// Users rely on the random numbers, so this can never change.
std::uint64_t randomBits(std::uint64_t salt, const Element& element) {
  return splitMix(splitMix(salt + splitMix(element.stream)) + static_cast<std::uint64_t>(element.index));
}

using RealFunction = std::pair<std::string_view, double (*)(double, double)>;

constexpr auto realFunctions =
    std::to_array<RealFunction>({{"sqrt", [](double x, double) { return std::sqrt(x); }},
                                 {"exp", [](double x, double) { return std::exp(x); }},
                                 {"log", [](double x, double) { return std::log(x); }},
                                 {"log2", [](double x, double) { return std::log2(x); }},
                                 {"sin", [](double x, double) { return std::sin(x); }},
                                 {"cos", [](double x, double) { return std::cos(x); }},
                                 {"floor", [](double x, double) { return std::floor(x); }},
                                 {"ceil", [](double x, double) { return std::ceil(x); }},
                                 {"round", [](double x, double) { return std::round(x); }},
                                 {"pow", [](double x, double y) { return std::pow(x, y); }}});

class FormulaCompiler {
 public:
  FormulaCompiler(const Parsed& parsed, std::uint64_t seed, const std::function<Value(const Expr&)>& constantOf)
      : parsed_(parsed), types_(parsed.machine.types), seed_(seed), constantOf_(constantOf) {}

  CompiledFormula compile(const Expr& expr) {
    const Term whole = termOf(expr);
    CompiledFormula compiled{.isReal = whole.type->kind == TypeKind::Real, .isRandom = draws_ > 0};
    Element first;
    compiled.isZero = !compiled.isRandom && !expr.anyPart(isIndex) && whole.bits(first) == 0;
    compiled.formula = [bits = whole.bits, type = lasting(whole.type)](
                           std::int64_t index, std::uint64_t stream) -> tl::expected<Number, std::string> {
      Element element{index, stream};
      const std::uint64_t result = bits(element);
      if (element.fault != nullptr) return tl::unexpected(element.fault);
      return type->kind == TypeKind::Real ? Number(realFrom(result, *type)) : Number(static_cast<std::int64_t>(result));
    };
    return compiled;
  }

 private:
  static bool isIndex(const Expr& expr) { return expr.kind == ExprKind::Name && expr.text == "i"; }

  [[noreturn]] void fail(const Expr& at, std::string_view why) const {
    const TokenStream& stream = parsed_.source.stream;
    throw Fatal(DiagnosticCode::Setting, fmt::format("'{}' {}", stream.textOf(at.span), why), stream.rangeOf(at.span));
  }

  Term termOf(const Expr& expr) {
    constexpr int mostTerms = 1000;
    if (++terms_ > mostTerms) fail(expr, "is past the 1,000 terms that a formula can have; use a file");
    if (isIndex(expr)) return {types_.longLongType, [](Element& element) -> std::uint64_t { return element.index; }};
    switch (expr.kind) {
      case ExprKind::Promote:
        return termOf(*expr.left);
      case ExprKind::Negate:
        return binary(Operator::Subtract, constant(0), termOf(*expr.left), expr);
      case ExprKind::Complement:
        return binary(Operator::Xor, constant(-1), termOf(*expr.left), expr);
      case ExprKind::Not:
        return binary(Operator::Equal, termOf(*expr.left), constant(0), expr);
      case ExprKind::Binary:
      case ExprKind::Logical: {
        const Term left = termOf(*expr.left);
        return binary(expr.op, left, termOf(*expr.right), expr);
      }
      case ExprKind::Conditional: {
        const Term condition = termOf(*expr.left);
        const Term ifTrue = termOf(*expr.right);
        return chosen(condition, ifTrue, termOf(*expr.third));
      }
      case ExprKind::Cast:
        return cast(*expr.right, *expr.left);
      case ExprKind::Table:
        return table(expr);
      case ExprKind::Call:
        return call(expr);
      default:
        return folded(expr);
    }
  }

  Term constant(std::int64_t value) const {
    return {types_.intType, [value](Element&) -> std::uint64_t { return value; }};
  }

  Term folded(const Expr& expr) const {
    if (expr.anyPart(isIndex)) {
      fail(expr,
           fmt::format("cannot stand in a formula, which has operators, casts, tables such as {{1, 5}}[i % 2], and "
                       "the functions random, min, max, abs, {}",
                       listed(realFunctions, &RealFunction::first)));
    }
    const Value value = constantOf_(expr);
    return {value.type, [bits = value.bits](Element&) { return bits; }};
  }

  static Term converted(const Term& term, const Type* type) {
    if (term.type == type) return term;
    if (term.type->kind != TypeKind::Real && type->kind == TypeKind::Integer)
      return {type, [bits = term.bits, width = Width(*type)](Element& element) { return width.fit(bits(element)); }};
    return {type, [bits = term.bits, from = lasting(term.type), to = lasting(type)](Element& element) {
              const double real = realFrom(bits(element), *from);
              if (to->kind == TypeKind::Integer && !fitsAnInteger(real) && element.fault == nullptr)
                element.fault = "gives no number that an integer can hold";
              return bitsOfReal(real, *to);
            }};
  }

  Term cast(const Expr& to, const Expr& operand) {
    const Type* type = parsed_.evaluator.typeOf(to);
    if (!type->isIntegral() && type->kind != TypeKind::Real) fail(to, "is no type that a formula can compute with");
    return converted(termOf(operand), type);
  }

  Term chosen(const Term& condition, const Term& ifTrue, const Term& ifFalse) const {
    const Type* type = types_.common(ifTrue.type, ifFalse.type);
    return {type, [test = converted(condition, types_.boolType).bits, yes = converted(ifTrue, type).bits,
                   no = converted(ifFalse, type).bits](Element& element) {
              return (test(element) != 0 ? yes : no)(element);
            }};
  }

  Term binary(Operator op, const Term& a, const Term& b, const Expr& at) const {
    if (op == Operator::LogicalAnd) return chosen(a, converted(b, types_.boolType), constant(0));
    if (op == Operator::LogicalOr) return chosen(a, constant(1), converted(b, types_.boolType));
    const Type* operands = isShift(op) ? types_.promoted(a.type) : types_.common(a.type, b.type);
    const Type* result = isComparison(op) ? types_.boolType : operands;
    const auto left = converted(a, operands).bits;
    const auto right = isShift(op) ? b.bits : converted(b, operands).bits;
    if (a.type->kind == TypeKind::Real || b.type->kind == TypeKind::Real) {
      if (isOnlyForIntegers(op)) fail(at, "needs whole numbers; cast with (int)");
      return {result, [=, type = lasting(operands)](Element& element) {
                const double first = realFrom(left(element), *type);
                const double second = realFrom(right(element), *type);
                if (op == Operator::Divide && second == 0) element.fault = "divides by zero";
                return realResult(op, first, second, *type);
              }};
    }
    const bool divides = op == Operator::Divide || op == Operator::Remainder;
    return {result,
            [=, width = Width(*result), bits = 8 * result->size, isSigned = operands->isSigned](Element& element) {
              const std::uint64_t first = left(element);
              const std::uint64_t second = right(element);
              if (divides && second == 0) element.fault = "divides by zero";
              if (isShift(op) && second >= bits) element.fault = "shifts by more bits than its number has";
              return width.fit(integerResult(op, first, second, isSigned));
            }};
  }

  Term table(const Expr& expr) {
    std::vector<Term> entries;
    const Type* type = types_.intType;
    for (const Expr* item : expr.items) {
      if (item == nullptr) fail(expr, "has a gap, and every element needs a value");
      type = types_.common(type, entries.emplace_back(termOf(*item)).type);
    }
    for (Term& entry : entries) entry = converted(entry, type);
    return {type, [entries, choice = converted(termOf(*expr.right), types_.longLongType).bits](Element& element) {
              const std::uint64_t index = choice(element);
              if (index < entries.size()) return entries[index].bits(element);
              element.fault = "reads past the end of its table";
              return std::uint64_t{0};
            }};
  }

  Term call(const Expr& expr) {
    const Expr& callee = *expr.left;
    const bool isCast = callee.kind == ExprKind::BuiltinType && expr.items.size() == 1;
    if (isCast) return cast(callee, *expr.items.front());
    std::string_view name = callee.kind == ExprKind::Name ? callee.text : "";
    if (name.ends_with('f')) name.remove_suffix(1);
    if (name == "fmin" || name == "fmax" || name == "fabs") name.remove_prefix(1);
    const auto* real = std::ranges::find(realFunctions, name, &RealFunction::first);
    const bool takesTwo = name == "random" || name == "min" || name == "max" || name == "pow";
    if (real == realFunctions.end() && !takesTwo && name != "abs") return folded(expr);
    if (expr.items.size() != (takesTwo ? 2U : 1U))
      fail(expr, takesTwo ? fmt::format("needs two numbers, as in {}(0, 255)", name) : "needs one number");

    const Term a = termOf(*expr.items.front());
    const Term b = takesTwo ? termOf(*expr.items.back()) : constant(0);
    if (name == "random") return draw(a, b);
    if (real == realFunctions.end()) return extreme(name, a, b);
    const Type* type = types_.doubleType;
    return {type,
            [function = real->second, x = converted(a, type).bits, y = converted(b, type).bits](Element& element) {
              return std::bit_cast<std::uint64_t>(
                  function(std::bit_cast<double>(x(element)), std::bit_cast<double>(y(element))));
            }};
  }

  /// `min`, `max` or `abs`. Each operand is worked out once, so that nested calls do not multiply the work.
  Term extreme(std::string_view name, const Term& a, const Term& b) const {
    const Type* type = types_.common(a.type, b.type);
    return {type, [left = converted(a, type).bits, right = converted(b, type).bits, type = lasting(type),
                   isAbs = name == "abs", isMin = name == "min"](Element& element) {
              const bool isReal = type->kind == TypeKind::Real;
              const std::uint64_t x = left(element);
              std::uint64_t y = right(element);
              if (isAbs && type->isSigned) y = isReal ? bitsOfReal(-realFrom(x, *type), *type) : fitted(0 - x, *type);
              const bool less = isReal ? realFrom(x, *type) < realFrom(y, *type) : isLess(x, y, type->isSigned);
              return less == isMin ? x : y;
            }};
  }

  Term draw(const Term& lowest, const Term& highest) {
    const bool isReal = lowest.type->kind == TypeKind::Real || highest.type->kind == TypeKind::Real;
    const Type* type = isReal ? types_.doubleType : types_.longLongType;
    return {type, [isReal, salt = splitMix(seed_) + draws_++, low = converted(lowest, type).bits,
                   high = converted(highest, type).bits](Element& element) {
              const std::uint64_t from = low(element);
              const std::uint64_t to = high(element);
              const std::uint64_t bits = randomBits(salt, element);
              const auto start = std::bit_cast<double>(from);
              const auto end = std::bit_cast<double>(to);
              if (isReal ? end < start : isLess(to, from, true))
                element.fault = "asks for a random range that is empty";
              if (isReal) return std::bit_cast<std::uint64_t>(std::lerp(start, end, std::ldexp(bits >> 11, -53)));
              return to - from + 1 == 0 ? bits : from + bits % (to - from + 1);
            }};
  }

  const Parsed& parsed_;
  TypeTable& types_;
  std::uint64_t seed_;
  const std::function<Value(const Expr&)>& constantOf_;
  int terms_ = 0;
  /// Each call of `random` draws its own numbers.
  std::uint64_t draws_ = 0;
};

}  // namespace

CompiledFormula compileFormula(const Parsed& parsed, const Expr& expr, std::uint64_t seed,
                               const std::function<Value(const Expr&)>& constantOf) {
  return FormulaCompiler(parsed, seed, constantOf).compile(expr);
}

}  // namespace bankscope::script
