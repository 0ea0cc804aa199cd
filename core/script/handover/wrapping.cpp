#include "script/handover/wrapping.h"

#include <algorithm>
#include <map>
#include <set>

#include "script/handover/wrapping_prelude.h"
#include "script/syntax/words.h"

namespace bankscope::script {
namespace {

constexpr std::string_view wrapperName = "bankscope_fragment";

/// For `a[i].x`, this is `a`.
const Expr* rootOf(const Expr* expr) {
  while (expr->kind == ExprKind::Subscript || expr->kind == ExprKind::Member) expr = expr->left;
  return expr;
}

class Wrapper {
 public:
  Wrapper(const Parsed& parsed, const ScriptForm& form, TextEditor& editor)
      : parsed_(parsed),
        program_(parsed.program),
        stream_(parsed.source.stream),
        expression_(form.expression ? &*form.expression : nullptr),
        editor_(editor) {}

  DeclaredKernel wrap(const Settings& settings, CompilerInput& input) {
    findParameters(settings);
    markDeviceFunctions();
    translateTables();
    if (expression_ != nullptr) {
      input.access = translateExpression();
    } else {
      keepAccesses();
    }
    openKernel();
    input.prelude += prelude();

    DeclaredKernel kernel{.name = {.qualified = std::string(wrapperName)}, .isFullyNamed = true};
    for (const auto& [name, parameter] : parameters_) {
      DeclaredParameter& declared = kernel.parameters.emplace_back(DeclaredParameter{.name = std::string(name)});
      if (parameter.type == nullptr) {
        declared.bytes = 8;
        declared.buffers = {{.name = declared.name, .type = parameter.element}};
        continue;
      }
      declared.bytes = parameter.type->size;
      declared.scalars = {{declared.name,
                           parameter.type->isIntegral() ? DeclaredScalar::Kind::Integer : DeclaredScalar::Kind::Real, 0,
                           static_cast<std::uint32_t>(declared.bytes)}};
    }
    return kernel;
  }

 private:
  /// A name that the script uses and does not declare.
  struct Undeclared {
    /// It is null for an array in global memory.
    const Type* type = nullptr;
    /// The type of such an array's elements.
    ScalarType element{ScalarType::Kind::Float};
    const DataSetting* data = nullptr;
    bool indexesAnother = false;
    bool isAssigned = false;
  };

  bool isInText(TokenSpan span) const {
    return parsed_.source.script.holds(span.begin) && stream_.rangeOf(span).file == 0;
  }
  bool isWrittenOut(std::uint32_t token) const { return stream_.tokens[token].expansion == 0; }

  bool isUndeclared(const Expr& expr) const {
    if (expr.kind != ExprKind::Name || expr.symbol != nullptr || expr.qualified || !isInText(expr.span)) return false;
    const bool isItsArray =
        expression_ != nullptr && expression_->access != expression_->index && expression_->access->left == &expr;
    const Token& next = stream_.tokens[expr.span.end];
    const bool isFunctionOrType = next.is("(") || next.is("::") || next.isIdentifier() || !expr.items.empty();
    return !isItsArray && !isFunctionOrType && !isBuiltinVariable(expr.text) && !expr.text.starts_with("__");
  }

  /// Without data the types are guesses. Those bear on no address, since the contents are then unknown.
  void findParameters(const Settings& settings) {
    std::set<std::string_view> arrays;
    std::vector<bool> inSubscript(stream_.tokens.size());
    for (const Expr& expr : program_.exprs) {
      if (expr.kind != ExprKind::Subscript) continue;
      if (isUndeclared(*expr.left)) arrays.insert(expr.left->text);
      std::fill(inSubscript.begin() + expr.right->span.begin, inSubscript.begin() + expr.right->span.end, true);
    }
    for (const Expr& expr : program_.exprs) {
      if (isUndeclared(expr)) {
        Undeclared& parameter = parameters_[expr.text];
        parameter.indexesAnother |= inSubscript[expr.span.begin];
        if (parameter.data == nullptr) parameter.data = dataForUndeclared(settings.data, expr, stream_);
      }
      if (expr.kind == ExprKind::Assign && isUndeclared(*expr.left)) parameters_[expr.left->text].isAssigned = true;
    }
    chooseTypes(settings, arrays);
  }

  void chooseTypes(const Settings& settings, const std::set<std::string_view>& arrays) {
    const TypeTable& types = parsed_.machine.types;
    for (auto& [name, parameter] : parameters_) {
      if (parameter.indexesAnother) parameter.element = {};
      if (parameter.data != nullptr) parameter.element = parameter.data->suggestedType().value_or(ScalarType{});
      if (arrays.contains(name) || parameter.data != nullptr) continue;
      parameter.type = parameter.isAssigned && !parameter.indexesAnother ? types.floatType : types.intType;
      for (const ArgumentSetting& argument : settings.arguments) {
        if (argument.name == name && argument.value.type->size >= 4) parameter.type = argument.value.type;
      }
    }
  }

  void markDeviceFunctions() {
    for (const Function& function : program_.functions) {
      if (function.name.empty() || !isInText(function.span)) continue;
      const auto heading = stream_.in({function.span.begin, function.nameToken});
      const std::uint32_t start = function.result != nullptr ? function.result->span.begin : function.nameToken;
      if (!contains(heading, "__device__"))
        editor_.insertBefore(stream_.rangeOf(TokenSpan::of(start)), "__host__ __device__ ");
      lastFileToken_ = std::max(lastFileToken_, function.span.end);
    }
  }

  /// `{0, _, 4}[i]` becomes `bankscope::Table<3>{{(long long)(0), bankscope::gap, (long long)(4)}}[i]`. A gap ends its
  /// thread, which would be wrong in a fragment. There it is left for nvcc to refuse.
  void translateTables() {
    for (const Expr& table : program_.exprs) {
      if (table.kind != ExprKind::Table || !isInText(table.span) || !isWrittenOut(table.span.begin)) continue;
      const std::uint32_t close = stream_.closerOf(table.span.begin);
      editor_.replace(stream_.tokens[table.span.begin].range,
                      fmt::format("bankscope::Table<{}>{{{{", table.items.size()));
      for (const auto item : splitAtCommas(stream_.in({table.span.begin + 1, close}))) {
        if (item.empty()) continue;
        if (!item.front().is("_")) {
          editor_.insertBefore(stream_.rangeOf(item), "(long long)(");
          editor_.insertAfter(stream_.rangeOf(item), ")");
        } else if (expression_ != nullptr) {
          editor_.replace(stream_.rangeOf(item), "bankscope::gap");
        }
      }
      editor_.replace(stream_.tokens[close].range, "}}");
    }
  }

  CompilerInput::Access translateExpression() {
    const ExpressionOutline& outline = *parsed_.outline.expression;
    const Stmt& line = *expression_->line;
    const SourceRange access = stream_.rangeOf((line.kind == StmtKind::If ? *line.body : line).span);
    if (access.begin < outline.index.begin) editor_.replace({0, access.begin, outline.index.begin}, "");
    editor_.insertFirst(access.begin, "bankscope::access(");
    editor_.replace({0, outline.index.end, std::max(outline.index.end, outline.whole.end)}, ");");
    return {opsOf(*expression_, outline), widthOf(outline), outline.elementBytes};
  }

  /// Whether a statement's value is dropped although computing it may load something. A call of one of CUDA's own
  /// functions is left alone, since an atomic compiles differently if its result is used.
  static bool dropsItsValue(const Expr& expr) {
    if (expr.kind == ExprKind::Call) return expr.left->kind == ExprKind::Member || rootOf(expr.left)->symbol != nullptr;
    return expr.kind != ExprKind::Assign && expr.kind != ExprKind::Increment;
  }

  void keepAccesses() {
    for (const Stmt& stmt : program_.stmts) {
      if (stmt.kind == StmtKind::Block) {
        for (const Stmt* child : stmt.children) keepVariablesOf(*child);
      }
      if (stmt.kind != StmtKind::Expression || stmt.written.empty() || !isInText(stmt.written)) continue;
      if (dropsItsValue(*stmt.expr) && isWrittenOut(stmt.written.end))
        editor_.insertAfter(stream_.rangeOf(stmt.written), ", bankscope::Load()");
    }
  }

  /// Returns the statements that keep a declaration's variables alive.
  std::string keepersOf(const Stmt& stmt) const {
    std::string keepers;
    for (const Variable* variable : stmt.variables) {
      if (variable->name.empty() || variable->deviceMemory) continue;
      if (variable->shared) {
        keepers += fmt::format(" bankscope::expose({});", variable->name);
      } else if (variable->type->kind != ExprKind::ReferenceTo && !isFixed(stmt)) {
        keepers += keeperOf(variable->name);
      }
    }
    return keepers;
  }

  static std::string keeperOf(std::string_view name) {
    return fmt::format(" bankscope::KeptToEnd<decltype({0})> bankscope_{0}{{{0}}};", name);
  }

  void keepVariablesOf(const Stmt& stmt) {
    if (stmt.kind != StmtKind::Declaration || stmt.span.empty() || !isInText(stmt.span)) return;
    // A constexpr function may hold no variable with a destructor.
    const auto isAround = [&](const Function& function) {
      return function.span.holds(stmt.span.begin) &&
             contains(stream_.in({function.span.begin, function.nameToken}), "constexpr");
    };
    if (isWrittenOut(stmt.span.end - 1) && std::ranges::none_of(program_.functions, isAround))
      editor_.insertAfter(stream_.rangeOf(stmt.span), ";" + keepersOf(stmt));
  }

  /// Whether a declaration is of constants that no thread has to work out.
  bool isFixed(const Stmt& stmt) const {
    if (contains(stream_.in(stmt.span), "constexpr")) return true;
    const auto needsThread = [&](const Token& token) {
      const Symbol* symbol = token.isIdentifier() ? program_.fileScope->lookUp(token.text) : nullptr;
      if (symbol == nullptr) return token.isIdentifier() && !isKeyword(token.text);
      return symbol->kind == Symbol::Kind::Function ||
             (symbol->variable != nullptr && (!symbol->variable->constant || ofKernel_.contains(symbol->variable)));
    };
    return std::ranges::all_of(stmt.variables, [&](const Variable* variable) {
      return variable->constant && std::ranges::none_of(stream_.in(variable->writtenValue), needsThread);
    });
  }

  bool mayStayOutside(const Stmt& stmt) const {
    if (stmt.kind != StmtKind::Declaration) return false;
    return stmt.variables.front()->shared || stmt.variables.front()->deviceMemory || isFixed(stmt);
  }

  /// The kernel opens at the first statement that needs it, but below the last function. Any such statements above that
  /// are moved down.
  void openKernel() {
    for (const Stmt* stmt : program_.body) {
      if (!stmt->variables.empty() && stmt->variables.front()->deviceMemory)
        lastFileToken_ = std::max(lastFileToken_, stmt->span.end);
    }
    const auto end = static_cast<std::uint32_t>(stream_.files.front().text.size());
    std::optional<std::uint32_t> opening;
    std::string first;
    for (const Stmt* stmt : program_.body) {
      const SourceRange range = rangeOf(*stmt);
      if (range.file != 0 || (!opening && mayStayOutside(*stmt))) {
        first += keepersOf(*stmt);
        const bool isTable = !stmt->variables.empty() && stmt->variables.front()->constant &&
                             !stmt->variables.front()->deviceMemory &&
                             stmt->variables.front()->type->kind == ExprKind::ArrayOf;
        if (isTable) editor_.insertBefore(range, "__constant__ ");
        continue;
      }
      if (expression_ == nullptr) keepVariablesOf(*stmt);
      ofKernel_.insert(stmt->variables.begin(), stmt->variables.end());
      if (!opening && stmt->span.begin >= lastFileToken_) opening = range.begin;
      if (!opening) first += editor_.cut(range) + ";";
    }
    const std::uint32_t at = opening.value_or(end);
    editor_.insertFirst(
        at, fmt::format("{}{} {{{}{}", editor_.lineDirectiveAt(at), heading(), first, editor_.lineDirectiveAt(at)));
    editor_.insertAfter({0, end, end}, editor_.lineDirectiveAt(end) + ";}}\n");
  }

  /// A loop starts at its `#pragma unroll`.
  SourceRange rangeOf(const Stmt& stmt) const {
    SourceRange range = stream_.rangeOf(stmt.span);
    if (range.file == 0 && stream_.tokens[stmt.span.begin].is(unrollMark))
      range.begin = lineStartAt(stream_.files.front().text, range.begin);
    return range;
  }

  std::string heading() const {
    std::vector<std::string> parameters;
    std::string start;
    for (const auto& [name, parameter] : parameters_) {
      const std::string array = typeFor(parsed_.machine.types, parameter.element)->name + "*";
      parameters.push_back(fmt::format("{} {}", parameter.type != nullptr ? parameter.type->name : array, name));
      if (parameter.isAssigned) start += keeperOf(name);
    }
    for (const auto& [name, type, value] : threadNames) {
      if (isUsedUndeclared(name)) start += fmt::format(" const {} {} = {};", type, name, value);
    }
    return fmt::format("extern \"C\" __global__ void {}({}) {{{}", wrapperName, fmt::join(parameters, ", "), start);
  }

  bool isUsedUndeclared(std::string_view name) const {
    return std::ranges::any_of(program_.exprs, [&](const Expr& expr) {
      return expr.kind == ExprKind::Name && expr.symbol == nullptr && expr.text == name;
    });
  }

  std::string prelude() const {
    std::string text;
    for (const BuiltinHeader& builtin : builtinHeaders) {
      const auto isMark = [&](const Token& token) { return token.text.find(builtin.mark) != std::string_view::npos; };
      if (std::ranges::any_of(stream_.in(parsed_.source.script), isMark))
        text += fmt::format("#include <{}>\n", builtin.header);
    }
    text += wrappingPrelude;
    // The kernel has variables of these names. A function outside it gets an object that converts to the same number.
    for (const auto& [name, type, value] : threadNames) {
      if (!isUsedUndeclared(name) || program_.fileScope->member(name) != nullptr) continue;
      text += fmt::format(
          "struct bankscope_{0} {{ __device__ operator {1}() const {{ return {2}; }} }};\n"
          "__device__ const bankscope_{0} {0}{{}};\n",
          name, type, value);
    }
    return text;
  }

  const Parsed& parsed_;
  const Program& program_;
  const TokenStream& stream_;
  const IndexExpression* expression_;
  TextEditor& editor_;
  std::map<std::string_view, Undeclared> parameters_;
  /// The variables outside all functions that have gone into the kernel.
  std::set<const Variable*> ofKernel_;
  /// All before this token stays outside the kernel, or is moved into it.
  std::uint32_t lastFileToken_ = 0;
};

}  // namespace

DeclaredKernel wrapInKernel(const Parsed& parsed, const ScriptForm& form, const Settings& settings, TextEditor& editor,
                            CompilerInput& input) {
  return Wrapper(parsed, form, editor).wrap(settings, input);
}

}  // namespace bankscope::script
