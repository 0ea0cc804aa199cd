#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "script/lex/literals.h"
#include "script/lex/operators.h"
#include "script/preprocess/token_stream.h"
#include "trace/diagnostic.h"

namespace bankscope::script {

struct Function;
struct Record;
struct Scope;
struct Stmt;
struct Symbol;

/// Types are expressions too: templates make them depend on values, and they are found as the script runs.
enum class ExprKind : std::uint8_t {
  /// `number`; `text` names its type unless the digits decide that.
  Literal,
  /// A string, or anything else whose value cannot matter.
  Opaque,
  This,
  /// `text`, with template arguments in `items`. Has no `symbol` if the script does not declare it.
  Name,
  /// `left::text<items>`, where `left` is a type.
  Scoped,
  /// `left.text<items>`
  Member,
  Subscript,
  /// The member or element of `left` that is `number` in order, for a structured binding.
  Part,
  /// How many elements `left` has, for a range-based `for`.
  Length,
  /// `left(items)`, and `left{items}` where `left` is a type.
  Call,
  /// `left<<<right>>>(items)`
  Launch,
  Negate,
  Promote,
  Not,
  Complement,
  Dereference,
  AddressOf,
  Increment,
  Binary,
  Logical,
  Assign,
  /// `left ? right : third`
  Conditional,
  Comma,
  /// `left` to the type `right`.
  Cast,
  Sizeof,
  Alignof,
  /// `{items}`
  List,
  /// `{items}[right]`, where a null item stands for `_`.
  Table,
  Lambda,
  /// `text` is its usual spelling: "unsigned long".
  BuiltinType,
  Auto,
  PointerTo,
  ReferenceTo,
  /// Of `left`, with the extent `right` if it has one.
  ArrayOf,
  Volatile,
  Decltype,
};

struct Expr {
  ExprKind kind = ExprKind::Opaque;
  Operator op = Operator::None;
  /// Of an increment.
  bool postfix = false;
  /// Of a name that stands behind `::`.
  bool qualified = false;
  /// Of a type: `const` stands on it.
  bool constant = false;
  /// Counts from 0 in a program, for tables beside the tree.
  std::uint32_t id = 0;
  TokenSpan span;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
  const Expr* third = nullptr;
  std::vector<const Expr*> items;
  std::string_view text;
  /// Of an item in braces: `.designator = item`.
  std::string_view designator;
  const Symbol* symbol = nullptr;
  const Function* lambda = nullptr;
  NumberLiteral number;

  /// Of a type.
  bool isMutableReference() const { return kind == ExprKind::ReferenceTo && !left->constant; }
  /// Whether this type is `auto`, or is built on it, as `const auto*` is.
  bool isDeduced() const {
    const Expr* core = this;
    while (core->kind >= ExprKind::PointerTo && core->kind <= ExprKind::Volatile) core = core->left;
    return core->kind == ExprKind::Auto;
  }
};

/// Also a parameter, a member or an enumerator.
struct Variable {
  /// Empty for an unnamed parameter and for an anonymous struct or union.
  std::string_view name;
  std::uint32_t nameToken = 0;
  const Expr* type = nullptr;
  /// A `List` for both `{...}` and `(...)`.
  const Expr* initializer = nullptr;
  const Expr* alignment = nullptr;
  const Symbol* symbol = nullptr;
  bool shared = false;
  bool external = false;
  bool constant = false;
  /// `__device__` or `__constant__`: one for the whole grid.
  bool deviceMemory = false;
  /// An enumerator whose enum names no type: it keeps a value that an `int` cannot hold.
  bool widens = false;
  /// The initializer as the text has it, even where -D replaces it.
  TokenSpan writtenValue;
  /// How often it is named, and the member that follows wherever one does.
  std::size_t uses = 0;
  std::vector<std::string_view> usedMembers;
};

struct TemplateParameter {
  const Symbol* symbol = nullptr;
  /// Null for a type.
  const Expr* type = nullptr;
  const Expr* defaultArgument = nullptr;
};

/// What one frame holds: that of the file, of a function's call or of a struct with its template arguments.
struct FrameDescriptor {
  const FrameDescriptor* outer = nullptr;
  std::uint32_t slots = 0;
  std::vector<TemplateParameter> parameters;
};

struct Symbol {
  enum class Kind : std::uint8_t { Variable, Field, Alias, TypeParameter, Record, Function, Namespace };

  Kind kind = Kind::Variable;
  std::string_view name;
  std::uint32_t token = 0;
  /// The frame that holds it, and where.
  const FrameDescriptor* descriptor = nullptr;
  std::uint32_t slot = 0;
  /// Gets its value when it is first used, as all do that stand outside functions.
  bool lazy = false;
  Variable* variable = nullptr;
  /// Of an alias.
  const Expr* definition = nullptr;
  Record* record = nullptr;
  /// Of an alias or variable that is itself a template: its own frame.
  const FrameDescriptor* templateDescriptor = nullptr;
  /// Of a variable that is a template, and the arguments that one of those is for.
  std::vector<const Symbol*> specializations;
  std::vector<const Expr*> pattern;
  std::vector<const Function*> overloads;
  /// What `name::` leads to.
  Scope* members = nullptr;

  void standFor(Variable& declared) {
    variable = &declared;
    declared.symbol = this;
  }
  bool namesType() const { return kind == Kind::Alias || kind == Kind::TypeParameter || kind == Kind::Record; }
};

struct Scope {
  Scope* outer = nullptr;
  FrameDescriptor* descriptor = nullptr;
  std::unordered_map<std::string_view, Symbol*> names;
  /// Namespaces in use, and a struct's base.
  std::vector<const Scope*> borrowed;
  /// Of statements, as against that of the file, a namespace or a struct.
  bool local = false;

  /// Here alone.
  Symbol* member(std::string_view name) const;
  /// Here or further out.
  Symbol* lookUp(std::string_view name) const;
  void borrow(const Scope& other);
};

/// A struct, class or union.
struct Record {
  std::string_view name;
  Scope* scope = nullptr;
  /// Holds its friend functions.
  Scope* friends = nullptr;
  const Expr* base = nullptr;
  const Expr* alignment = nullptr;
  std::vector<const Variable*> fields;
  std::vector<const Function*> constructors;
  std::vector<const Function*> conversions;
  std::vector<const Record*> specializations;
  /// Of a specialization: the template arguments that it is for.
  std::vector<const Expr*> pattern;
  bool isUnion = false;
  /// The widest alignment of its members; 0 for any.
  std::uint32_t packing = 0;
  /// It has a copy constructor with a body.
  bool copiesItself = false;
  /// It has a destructor that does something.
  bool destroysItself = false;
  /// False if it has no body, or one whose layout cannot be told.
  bool readable = false;
};

struct MemberInitializer {
  std::string_view member;
  const Expr* value = nullptr;
};

struct Function {
  std::string_view name;
  std::uint32_t nameToken = 0;
  TokenSpan span;
  Scope* scope = nullptr;
  const Expr* result = nullptr;
  std::vector<const Variable*> parameters;
  std::vector<MemberInitializer> initializers;
  /// Of a specialization.
  std::vector<const Expr*> pattern;
  /// Of a lambda: the variables around it that it copies.
  std::vector<const Symbol*> copies;
  /// Of a lambda: those that its captures declare, as in `[k = 2 * n]`.
  std::vector<const Variable*> captures;
  /// Null for a prototype.
  const Stmt* body = nullptr;
  bool isKernel = false;
  /// It stands under `template <>`.
  bool specializes = false;
  /// It launches a kernel, perhaps through other functions.
  bool launches = false;

  const FrameDescriptor& descriptor() const { return *scope->descriptor; }
};

/// A place where a variable as a whole is changed, or may be. A store through a pointer does not change the pointer.
struct Assignment {
  const Symbol* variable = nullptr;
  /// `None` for any change but `variable op= operand`.
  Operator op = Operator::None;
  /// Null for `++` and `--`.
  const Expr* operand = nullptr;
};

struct AsmOperand {
  std::string constraint;
  const Expr* value = nullptr;

  bool isInput() const { return !constraint.starts_with('='); }
  bool isOutput() const { return constraint.starts_with('=') || constraint.starts_with('+'); }
};

struct Asm {
  std::string text;
  /// Outputs first.
  std::vector<AsmOperand> operands;
  bool clobbersMemory = false;
};

/// Why a statement could not be read.
struct Problem {
  /// `Syntax` or `Unsupported`.
  DiagnosticCode code = DiagnosticCode::Syntax;
  std::string message;
  SourceRange range;
};

enum class StmtKind : std::uint8_t {
  Block,
  Expression,
  Declaration,
  If,
  Loop,
  Switch,
  /// `default` has no `expr`.
  Case,
  Break,
  Continue,
  Return,
  Asm,
  Skipped,
};

struct Stmt {
  StmtKind kind = StmtKind::Block;
  TokenSpan span;
  /// The expression, the condition or the value. For asm and what is skipped, one that stands for it as a site.
  const Expr* expr = nullptr;
  const Expr* increment = nullptr;
  const Stmt* init = nullptr;
  const Stmt* body = nullptr;
  const Stmt* otherwise = nullptr;
  std::vector<const Stmt*> children;
  std::vector<const Variable*> variables;
  /// Those in it, as indices into `Program::assignments`.
  std::uint32_t firstAssignment = 0;
  std::uint32_t endAssignment = 0;
  /// The tokens of `expr` with any brackets around it, in an `if` or an expression statement.
  TokenSpan written;
  /// False for `do`.
  bool testsFirst = true;
  const Expr* unrollCount = nullptr;
  /// A loop with no other loop, barrier or exit in it.
  bool plainLoop = false;
  /// It holds a `break`, `continue` or `return`.
  bool exits = false;
  bool launches = false;
  const Asm* assembly = nullptr;
  const Problem* problem = nullptr;
};

}  // namespace bankscope::script
