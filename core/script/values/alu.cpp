#include "script/values/alu.h"

#include <array>
#include <cmath>

#include "script/values/scalar_ops.h"

namespace bankscope::script {
namespace {

using WarpBits = std::array<std::uint64_t, warpLanes>;

/// Cuts a result down to a type without a branch.
struct Width {
  explicit Width(const Type& type)
      : mask(type.size >= 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << 8 * type.size) - 1),
        sign(type.kind == TypeKind::Integer && type.isSigned ? mask / 2 + 1 : 0) {}
  std::uint64_t fit(std::uint64_t bits) const { return ((bits & mask) ^ sign) - sign; }

  std::uint64_t mask;
  std::uint64_t sign;
};

/// An operand warp by warp, whether or not threads differ.
class Operand {
 public:
  explicit Operand(const Value& value) : column_(value.column ? value.column->bits.data() : nullptr) {
    if (column_ == nullptr) same_.fill(value.bits);
  }
  const std::uint64_t* of(int warp) const { return column_ != nullptr ? column_ + warp * warpLanes : same_.data(); }

 private:
  const std::uint64_t* column_;
  WarpBits same_;
};

using WarpOperation = void (*)(const std::uint64_t*, const std::uint64_t*, std::uint64_t*, Width);

template <std::size_t Number>
void onWarp(const std::uint64_t* a, const std::uint64_t* b, std::uint64_t* __restrict result, Width width) {
  for (int lane = 0; lane < warpLanes; ++lane) {
    result[lane] = width.fit(integerResult(static_cast<Operator>(Number / 2), a[lane], b[lane], Number % 2 == 1));
  }
}

/// Two for each operator: unsigned, then signed.
constexpr auto warpOperations = []<std::size_t... Numbers>(std::index_sequence<Numbers...>) {
  return std::array<WarpOperation, sizeof...(Numbers)>{&onWarp<Numbers>...};
}(std::make_index_sequence<2 * static_cast<std::size_t>(Operator::LogicalAnd)>());

ObjectId sharedTargetOf(const Value& a, const Value& b) {
  if (a.target.isShared()) return a.target;
  return b.target.isShared() ? b.target : ObjectId{};
}

Value unknownFrom(const Type* type, const Value& a, const Value& b, ObjectId target = {}) {
  Value result = Value::unknownOf(type, a.isWhollyUnknown() ? a.unknown : b.unknown, target);
  result.alike = a.isAlike() && b.isAlike();
  return result;
}

bool isAddress(const Value& value) { return value.isPlace() || value.type->isPointer(); }

bool isGlobalPointer(const Value& value) {
  return isAddress(value) && value.isWhollyUnknown() && value.target == ObjectId{};
}

Value someGlobalAddress(Value pointer) {
  pointer.unknown = 0;
  pointer.bits = std::uint64_t{1} << (ObjectId::addressBits - 2);
  return pointer;
}

void blendTargets(Value& into, const Value& from) {
  const bool bothShared = into.target.isShared() && from.target.isShared();
  into.mixed |= from.mixed || (into.target != from.target && (isAddress(into) || bothShared));
  if (from.target.isShared() || into.target == ObjectId{}) into.target = from.target;
}

std::uint64_t realResult(Operator op, double a, double b, const Type& type) {
  switch (op) {
    case Operator::Add:
      return bitsOfReal(a + b, type);
    case Operator::Subtract:
      return bitsOfReal(a - b, type);
    case Operator::Multiply:
      return bitsOfReal(a * b, type);
    case Operator::Divide:
      return bitsOfReal(a / b, type);
    case Operator::Less:
      return a < b;
    case Operator::Greater:
      return a > b;
    case Operator::LessEqual:
      return a <= b;
    case Operator::GreaterEqual:
      return a >= b;
    case Operator::Equal:
      return a == b;
    default:
      return a != b;
  }
}

}  // namespace

double realFrom(std::uint64_t bits, const Type& type) {
  if (type.kind != TypeKind::Real)
    return type.isSigned ? static_cast<double>(static_cast<std::int64_t>(bits)) : static_cast<double>(bits);
  return type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

std::uint64_t bitsOfReal(double value, const Type& type) {
  if (type.kind == TypeKind::Real) {
    return type.size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                          : std::bit_cast<std::uint64_t>(value);
  }
  if (type.kind == TypeKind::Bool) return value != 0;
  // A GPU saturates.
  const Width width(type);
  const double beyond = std::ldexp(1.0, static_cast<int>(8 * type.size) - (type.isSigned ? 1 : 0));
  if (value >= beyond) return width.mask - width.sign;
  if (std::isnan(value) || value <= (type.isSigned ? -beyond : 0)) return std::isnan(value) ? 0 : width.fit(width.sign);
  return type.isSigned ? static_cast<std::int64_t>(value) : static_cast<std::uint64_t>(value);
}

std::uint64_t fitted(std::uint64_t bits, const Type& type) { return Width(type).fit(bits); }

Value Alu::binary(Operator op, const Value& a, const Value& b) {
  if (a.type->isPointer() || b.type->isPointer()) return pointers(op, a, b);
  if (!a.type->isArithmetic() || !b.type->isArithmetic()) {
    const Value& other = a.type->isArithmetic() ? b : a;
    const ReasonId reason = other.unknown != 0 ? other.unknown : untracked_;
    Value result = Value::unknownOf(isComparison(op) ? types_.boolType : types_.unknownFor(reason), reason,
                                    isComparison(op) ? ObjectId{} : sharedTargetOf(a, b));
    result.alike = a.isAlike() && b.isAlike();
    return result;
  }
  const Type* operands = isShift(op) ? types_.promoted(a.type) : types_.common(a.type, b.type);
  const Type* result = isComparison(op) ? types_.boolType : operands;
  if (a.isWhollyUnknown() || b.isWhollyUnknown())
    return unknownFrom(result, a, b, isComparison(op) ? ObjectId{} : sharedTargetOf(a, b));
  if (operands->kind == TypeKind::Real) return reals(op, convert(a, operands), convert(b, operands));
  if (!a.type->isIntegral() || !b.type->isIntegral()) return Value::unknownOf(result, untracked_);
  // The low bits of these do not depend on how the operands were extended.
  const bool extensionMatters = isComparison(op) || op == Operator::Divide || op == Operator::Remainder;
  if (!extensionMatters || a.type == b.type) return integers(op, a, b, *operands, result);
  return integers(op, convert(a, operands), convert(b, operands), *operands, result);
}

Value Alu::integers(Operator op, const Value& a, const Value& b, const Type& operands, const Type* result) {
  Value made{.type = result};
  if (a.column || b.column) {
    threads_.spendEachWarp(op == Operator::Divide || op == Operator::Remainder ? 8 : 2);
    const WarpOperation operation = warpOperations[2 * static_cast<std::size_t>(op) + (operands.isSigned ? 1 : 0)];
    const Operand left(a);
    const Operand right(b);
    const Width width(*result);
    made.column = threads_.newColumn();
    for (const int warp : threads_.active.warps())
      operation(left.of(warp), right.of(warp), &made.column->bits[warp * warpLanes], width);
  } else {
    made.bits = fitted(integerResult(op, a.bits, b.bits, operands.isSigned), *result);
  }
  const bool folds = !made.column && a.form.isConstant() && b.form.isConstant();
  made.form = folds ? Symbolic::constant(made.bits) : combined(op, a.form, b.form, operands.isSigned);
  const bool distance = op == Operator::Subtract && b.target.isShared();
  if (!isComparison(op) && !distance) {
    made.target = sharedTargetOf(a, b);
    made.mixed = a.mixed || b.mixed;
  }
  markUnknown(made, a, b);
  return made;
}

Value Alu::reals(Operator op, const Value& a, const Value& b) {
  const Type& type = *a.type;
  if (op > Operator::Subtract ? !isComparison(op) : op == Operator::Remainder)
    return Value::unknownOf(&type, untracked_);
  const auto compute = [op, &type](std::uint64_t x, std::uint64_t y, std::uint64_t) {
    return realResult(op, realFrom(x, type), realFrom(y, type), type);
  };
  return apply(isComparison(op) ? types_.boolType : &type, compute, a, b);
}

Value Alu::pointers(Operator op, const Value& a, const Value& b) {
  const Value& pointer = a.type->isPointer() ? a : b;
  const Value& other = a.type->isPointer() ? b : a;
  const Type& element = *pointer.type->target;
  if (!isComparison(op) && !other.type->isPointer()) {
    if (element.unknown != 0) return Value::unknownOf(pointer.type, element.unknown, pointer.target);
    const auto stride = static_cast<std::int64_t>(element.size);
    Value moved = advanced(pointer, other, op == Operator::Subtract ? -stride : stride);
    moved.fault = 0;
    return moved;
  }
  const Type* type = types_.longLongType;
  if (a.isWhollyUnknown() || b.isWhollyUnknown()) return unknownFrom(isComparison(op) ? types_.boolType : type, a, b);
  // Arrays carved from one allocation are different objects with comparable addresses.
  const bool byAddress = a.target.isShared() && b.target.isShared();
  const Value left = byAddress ? convert(a, type) : a;
  const Value right = byAddress ? convert(b, type) : b;
  if (isComparison(op)) return integers(op, left, right, *type, types_.boolType);
  if (element.unknown != 0) return Value::unknownOf(type, element.unknown);
  return binary(Operator::Divide, integers(Operator::Subtract, left, right, *type, type), element.size);
}

Value Alu::advanced(const Value& address, const Value& index, std::int64_t stride) {
  Value moved = address;
  if (address.isWhollyUnknown() || index.isWhollyUnknown() || !index.type->isIntegral()) {
    const ReasonId reason = address.isWhollyUnknown() ? address.unknown : index.unknown;
    moved.unknown = reason != 0 ? reason : untracked_;
    moved.alike = address.isAlike() && index.isAlike();
    moved.column = {};
    moved.form = Symbolic::irrelevant();
    return moved;
  }
  const auto factor = static_cast<std::uint64_t>(stride);
  moved.form = combined(Operator::Add, address.form,
                        combined(Operator::Multiply, index.form, Symbolic::constant(factor), true), true);
  if (!index.column) {
    if (index.bits == 0) return moved;
    moved.bits += index.bits * factor;
    if (!address.column) return moved;
  }
  threads_.spendEachWarp(2);
  const Operand from(address);
  const Operand by(index);
  moved.column = threads_.newColumn();
  for (const int warp : threads_.active.warps()) {
    const std::uint64_t* start = from.of(warp);
    const std::uint64_t* steps = by.of(warp);
    std::uint64_t* __restrict result = &moved.column->bits[warp * warpLanes];
    for (int lane = 0; lane < warpLanes; ++lane) result[lane] = start[lane] + steps[lane] * factor;
  }
  moved.unknown = 0;
  markUnknown(moved, address, index);
  return moved;
}

Value Alu::advanced(const Value& address, std::uint64_t bytes) {
  return advanced(address, Value::constant(types_.sizeType, bytes), 1);
}

void Alu::markUnknown(Value& result, const Value& a, const Value& b) {
  if (a.unknown == 0 && b.unknown == 0) return;
  const ThreadMask inA = a.unknownAmong(threads_.active);
  settle(result, inA.any() ? a.unknown : b.unknown, inA | b.unknownAmong(threads_.active));
}

/// Gives a value that has a column its unknown threads.
void Alu::settle(Value& result, ReasonId reason, const ThreadMask& unknown) const {
  if (unknown.none()) return;
  result.unknown = reason;
  result.column->unknown = unknown;
  if (unknown == threads_.active) {
    result.column = {};
    result.form = Symbolic::irrelevant();
  }
}

Value Alu::apply(const Type* type, const ScalarFunction& function, const Value& a, const Value& b, const Value& c) {
  ReasonId reason = 0;
  for (const Value* operand : {&c, &b, &a}) {
    if (operand->isWhollyUnknown()) return unknownFrom(type, *operand, operand == &a ? b : a);
    if (operand->unknown != 0) reason = operand->unknown;
  }
  Value result{.type = type};
  if (a.column || b.column || c.column) {
    result = gather(type, reason, [&](int thread) -> std::optional<std::uint64_t> {
      if (reason != 0 && !(a.isKnownAt(thread) && b.isKnownAt(thread) && c.isKnownAt(thread))) return std::nullopt;
      return function(a.at(thread), b.at(thread), c.at(thread));
    });
    return result;
  }
  result.bits = fitted(function(a.bits, b.bits, c.bits), *type);
  const bool folds = a.form.isConstant() && b.form.isConstant() && c.form.isConstant();
  result.form = folds ? Symbolic::constant(result.bits) : threads_.newVariable();
  return result;
}

Value Alu::gather(const Type* type, ReasonId reason, const std::function<std::optional<std::uint64_t>(int)>& function) {
  threads_.spendEachWarp(16);
  Value result{.type = type, .column = threads_.newColumn(), .form = threads_.newVariable()};
  const Width width(*type);
  ThreadMask unknown;
  threads_.active.forEach([&](int thread) {
    const std::optional<std::uint64_t> bits = function(thread);
    if (!bits) unknown.add(thread);
    result.column->bits[thread] = width.fit(bits.value_or(0));
  });
  settle(result, reason != 0 ? reason : untracked_, unknown);
  return result;
}

Value Alu::convert(Value value, const Type* type) {
  const Type& from = *value.type;
  if (&from == type) return value;
  if (type->isPointer()) return toPointer(std::move(value), type);
  if (value.isWhollyUnknown() || !type->isArithmetic()) {
    const bool keepsTarget =
        value.target.isShared() && (type->kind == TypeKind::Integer || type->kind == TypeKind::Unknown);
    Value result = Value::unknownOf(type, type->unknown != 0 ? type->unknown : value.unknown,
                                    keepsTarget ? value.target : ObjectId{});
    result.alike = value.isAlike();
    if (result.unknown == 0) result.unknown = untracked_;
    return result;
  }
  if (type->kind == TypeKind::Inexact || (!from.isIntegral() && !from.isPointer() && from.kind != TypeKind::Real)) {
    Value result = Value::unknownOf(type, untracked_);
    result.alike = value.isAlike();
    return result;
  }
  if (from.kind != TypeKind::Real && type->isIntegral()) return toInteger(std::move(value), type);
  return apply(
      type, [&](std::uint64_t bits, std::uint64_t, std::uint64_t) { return bitsOfReal(realFrom(bits, from), *type); },
      value);
}

Value Alu::toInteger(Value value, const Type* type) {
  const Type& from = *value.type;
  const Value zero = Value::constant(type, 0);
  if (type->kind == TypeKind::Bool) return integers(Operator::NotEqual, value, zero, from, type);
  if (from.isPointer()) {
    if (value.target.isLocal()) return Value::unknownOf(type, untracked_);
    // The object's number stands above the 32 bits of a shared address.
    value = integers(Operator::Or, value, zero, from, types_.unsignedType);
    return convert(std::move(value), type);
  }
  const bool keepsBits = type->size == 8 || (type->size > from.size && (type->isSigned || !from.isSigned));
  if (keepsBits) {
    value.type = type;
    return value;
  }
  Value result = integers(Operator::Add, value, zero, from, type);
  if (type->size < 4 && !result.form.isConstant())
    result.form = combined(Operator::And, value.form, Symbolic::constant(Width(*type).mask), false);
  return result;
}

Value Alu::toPointer(Value value, const Type* type) {
  if (value.type->isPointer() || value.isWhollyUnknown() ||
      (value.isUniform() && value.bits == 0 && !value.target.isShared())) {
    value.type = type;
    return value;
  }
  if (!value.target.isShared() || value.mixed) return Value::unknownOf(type, untracked_, value.target);
  const Value origin{.type = type, .bits = value.target.origin(), .target = value.target};
  return advanced(origin, convert(std::move(value), types_.intType), 1);
}

Value Alu::reinterpret(Value value, const Type* type) {
  if (value.type == type) return value;
  if (value.type->isPointer() || type->isPointer()) return convert(std::move(value), type);
  if (value.isWhollyUnknown()) {
    value.type = type;
    return value;
  }
  return integers(Operator::Add, value, Value::constant(type, 0), *types_.sizeType, type);
}

/// Gives a value a column of its own.
void Alu::spread(Value& value) {
  if (value.column && value.column->users == 1) return;
  threads_.spend(threads_.all().warpCount());
  ColumnRef own = threads_.newColumn();
  if (value.column) {
    own->bits = value.column->bits;
    own->unknown = value.column->unknown;
  } else {
    std::ranges::fill(own->bits, value.bits);
    own->unknown = threads_.all();
  }
  value.column = std::move(own);
}

void Alu::blend(Value& into, const Value& from, const ThreadMask& threads) {
  // Beside pointers to shared memory, one to global memory gets an address, so that its threads can be told apart.
  if (from.target.isShared() && isGlobalPointer(into)) into = someGlobalAddress(into);
  if (into.target.isShared() && isGlobalPointer(from)) {
    blend(into, someGlobalAddress(from), threads);
    return;
  }
  blendTargets(into, from);
  const bool sameBits = into.isUniform() && from.isUniform() && into.bits == from.bits;
  if (!sameBits || !into.form.isConstant() || !from.form.isConstant()) {
    into.form = threads_.newVariable(std::min(into.form.lowZeros(), from.form.lowZeros()));
  }
  into.alike = false;
  if (sameBits) return;
  if (into.isWhollyUnknown() && from.isWhollyUnknown()) {
    into.unknown = from.unknown;
    return;
  }
  spread(into);
  threads_.spend(3 * threads.warpCount());
  const ThreadMask nowUnknown = from.unknownAmong(threads);
  into.column->unknown = (into.unknown != 0 ? into.column->unknown - threads : ThreadMask()) | nowUnknown;
  if (nowUnknown.any()) into.unknown = from.unknown;
  if (into.column->unknown.none()) into.unknown = 0;
  if (into.column->unknown == threads_.all()) into.column = {};
  if (from.isWhollyUnknown() || !into.column) return;
  const Operand source(from);
  for (const int warp : threads.warps()) {
    const std::uint64_t* bits = source.of(warp);
    std::uint64_t* result = &into.column->bits[warp * warpLanes];
    for (const int lane : LanesOf(threads[warp])) result[lane] = bits[lane];
  }
}

Truth Alu::truthOf(const Value& value) {
  if (!value.type->isIntegral()) return truthOf(convert(value, types_.boolType));
  const ThreadMask& active = threads_.active;
  Truth truth{.unsure = value.unknownAmong(active)};
  if (!value.column) {
    if (value.unknown == 0 && value.bits != 0) truth.yes = active;
    return truth;
  }
  threads_.spendEachWarp(2);
  for (const int warp : active.warps()) {
    const std::uint64_t* bits = &value.column->bits[warp * warpLanes];
    LaneMask yes = 0;
    for (int lane = 0; lane < warpLanes; ++lane) yes |= static_cast<LaneMask>(bits[lane] != 0) << lane;
    truth.yes.set(warp, yes & active[warp] & ~truth.unsure[warp]);
  }
  return truth;
}

std::optional<std::uint64_t> Alu::commonBits(const Value& value) {
  if (!value.column) return value.unknown == 0 ? std::optional(value.bits) : std::nullopt;
  if (threads_.active.none() || value.unknownAmong(threads_.active).any()) return std::nullopt;
  threads_.spendEachWarp(2);
  const std::uint64_t first = value.at(threads_.active.first());
  bool same = true;
  threads_.active.forEach([&](int thread) { same &= value.at(thread) == first; });
  return same ? std::optional(first) : std::nullopt;
}

}  // namespace bankscope::script
