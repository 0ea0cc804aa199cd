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

// The syntax tree. Each kind of node is one struct with a `kind`, and the comments on the kinds say which fields they
// use. `Program` owns all nodes.

namespace bankscope::script {

struct Function;
struct Record;
struct Scope;
struct Stmt;
struct Symbol;

/// Types are expressions too, because templates make them depend on values. They are evaluated as the script runs.
enum class ExprKind : std::uint8_t {
  /// The value is in `number`. `text` names its type, and is empty if the digits and suffix decide that.
  Literal,
  /// A string, or anything else whose value cannot matter.
  Opaque,
  This,
  /// The name `text`, with template arguments in `items`. `symbol` is null if the script does not declare it.
  Name,
  /// `left::text<items>`, where `left` is a type.
  Scoped,
  /// `left.text<items>`
  Member,
  Subscript,
  /// Member or element number `number` of `left`. The parser makes this for a structured binding.
  Part,
  /// The number of elements in `left`. The parser makes this for a range-based `for`.
  Length,
  /// `left(items)`, and `left{items}` where `left` is a type.
  Call,
  /// `left<<<right>>>(items)`
  Launch,
  Negate,
  /// Unary `+`.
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
  /// A cast of `left` to the type `right`.
  Cast,
  Sizeof,
  Alignof,
  /// `{items}`
  List,
  /// `{items}[right]`, Bankscope's own syntax for a table. A null item stands for `_`, which switches the lane off.
  Table,
  Lambda,
  /// `text` is its usual spelling, such as "unsigned long".
  BuiltinType,
  Auto,
  PointerTo,
  ReferenceTo,
  /// An array of `left`. Its extent is `right`, which is null for `[]`.
  ArrayOf,
  Volatile,
  Decltype,
};

struct Expr {
  ExprKind kind = ExprKind::Opaque;
  Operator op = Operator::None;
  /// For an `Increment`: the operator follows its operand.
  bool postfix = false;
  /// For a `Name`: it follows a `::`.
  bool qualified = false;
  /// For a type: it is `const`.
  bool constant = false;
  /// Numbers the program's expressions from 0, so that tables can be indexed by them.
  std::uint32_t id = 0;
  TokenSpan span;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
  const Expr* third = nullptr;
  std::vector<const Expr*> items;
  std::string_view text;
  /// For an item in braces, the name in `.name = item`.
  std::string_view designator;
  const Symbol* symbol = nullptr;
  const Function* lambda = nullptr;
  NumberLiteral number;

  /// Whether this type is a reference through which its target can be changed.
  bool isMutableReference() const { return kind == ExprKind::ReferenceTo && !left->constant; }
  /// Whether this type is `auto`, or is built on it, as `const auto*` is.
  bool isDeduced() const {
    const Expr* core = this;
    while (core->kind >= ExprKind::PointerTo && core->kind <= ExprKind::Volatile) core = core->left;
    return core->kind == ExprKind::Auto;
  }
};

/// A declared variable. Parameters, data members and enumerators are variables too.
struct Variable {
  /// Empty for an unnamed parameter and for an anonymous struct or union.
  std::string_view name;
  std::uint32_t nameToken = 0;
  const Expr* type = nullptr;
  /// This is a `List` for both `{...}` and `(...)`.
  const Expr* initializer = nullptr;
  const Expr* alignment = nullptr;
  const Symbol* symbol = nullptr;
  bool shared = false;
  bool external = false;
  bool constant = false;
  /// It is `__device__` or `__constant__`, so the whole grid shares it.
  bool deviceMemory = false;
  /// It is an enumerator of an enum without a fixed type, so it keeps a value that is too large for `int`.
  bool widens = false;
  /// The initializer as the script has it, even if -D replaces it.
  TokenSpan writtenValue;
  /// How often the variable is named, and the member that follows at each use like `v.x`. If the counts are equal, it
  /// is never used whole.
  std::size_t uses = 0;
  std::vector<std::string_view> usedMembers;
};

struct TemplateParameter {
  const Symbol* symbol = nullptr;
  /// The type of a value parameter, or null for a type parameter.
  const Expr* type = nullptr;
  const Expr* defaultArgument = nullptr;
};

/// Describes the frames of the file, of one function or of one struct. The parser gives each name declared there a
/// slot, and at run time a `Frame` holds the slots' values. Blocks inside a function share its descriptor.
struct FrameDescriptor {
  const FrameDescriptor* outer = nullptr;
  std::uint32_t slots = 0;
  std::vector<TemplateParameter> parameters;
};

/// What a declared name refers to.
struct Symbol {
  enum class Kind : std::uint8_t { Variable, Field, Alias, TypeParameter, Record, Function, Namespace };

  Kind kind = Kind::Variable;
  std::string_view name;
  std::uint32_t token = 0;
  /// The kind of frame that holds its value, and its slot there.
  const FrameDescriptor* descriptor = nullptr;
  std::uint32_t slot = 0;
  /// It is evaluated on its first use. That holds for aliases and for all that is declared outside functions, so an
  /// unused declaration costs nothing and cannot fail.
  bool lazy = false;
  Variable* variable = nullptr;
  /// For an alias, the type that it stands for.
  const Expr* definition = nullptr;
  Record* record = nullptr;
  /// For an alias template or a variable template, the frame that holds its template parameters.
  const FrameDescriptor* templateDescriptor = nullptr;
  /// A variable template lists its specializations. Each of those has the template arguments that it applies to as its
  /// `pattern`.
  std::vector<const Symbol*> specializations;
  std::vector<const Expr*> pattern;
  std::vector<const Function*> overloads;
  /// For a namespace, struct or enum, the scope that `name::` looks in.
  Scope* members = nullptr;

  void standFor(Variable& declared) {
    variable = &declared;
    declared.symbol = this;
  }
  bool namesType() const { return kind == Kind::Alias || kind == Kind::TypeParameter || kind == Kind::Record; }
};

/// The names declared in one block, struct or namespace.
struct Scope {
  Scope* outer = nullptr;
  FrameDescriptor* descriptor = nullptr;
  std::unordered_map<std::string_view, Symbol*> names;
  /// Other scopes whose names are visible here: those of `using namespace`, a base class and anonymous members.
  std::vector<const Scope*> borrowed;
  /// It is a block of statements, and not the file, a namespace or a struct.
  bool local = false;

  /// Looks a name up in this scope and those that it borrows. Returns null if it is not there.
  Symbol* member(std::string_view name) const;
  /// Looks a name up in this scope and then in those around it.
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
  /// For a specialization, the template arguments that it applies to.
  std::vector<const Expr*> pattern;
  bool isUnion = false;
  /// The largest alignment that packing allows its members, or 0 if there is no limit.
  std::uint32_t packing = 0;
  /// It has a copy constructor with a body.
  bool copiesItself = false;
  /// It has a destructor that does something.
  bool destroysItself = false;
  /// False if the struct is only declared, or if its members' offsets cannot be worked out, as with a bit-field.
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
  /// For a specialization, the template arguments that it applies to.
  std::vector<const Expr*> pattern;
  /// For a lambda, the variables that it captures by value.
  std::vector<const Symbol*> copies;
  /// For a lambda, the variables that its captures declare, as in `[k = 2 * n]`.
  std::vector<const Variable*> captures;
  /// Null for a prototype.
  const Stmt* body = nullptr;
  bool isKernel = false;
  /// It is an explicit specialization, declared with `template <>`.
  bool specializes = false;
  /// It launches a kernel, perhaps through other functions.
  bool launches = false;

  const FrameDescriptor& descriptor() const { return *scope->descriptor; }
};

/// A spot in the code that may change a variable as a whole. A store through a pointer does not change the pointer.
struct Assignment {
  const Symbol* variable = nullptr;
  /// The operator of `variable op= operand`, or `None` for any other kind of change.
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
  /// The outputs come first, so that an index here is the number in %0, %1 and so on.
  std::vector<AsmOperand> operands;
  bool clobbersMemory = false;
};

/// Why a statement could not be read.
struct Problem {
  /// Either `Syntax`, or `Unsupported` for valid C++ that we do not analyse.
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
  /// A `case` label. For `default`, `expr` is null.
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
  /// The statement's expression, its condition or its returned value. An `asm` or a skipped statement has a placeholder
  /// here, which its sites and messages refer to.
  const Expr* expr = nullptr;
  /// The third part of a `for` header.
  const Expr* increment = nullptr;
  const Stmt* init = nullptr;
  const Stmt* body = nullptr;
  const Stmt* otherwise = nullptr;
  std::vector<const Stmt*> children;
  std::vector<const Variable*> variables;
  /// The assignments anywhere inside this statement, as a range of indices into `Program::assignments`.
  std::uint32_t firstAssignment = 0;
  std::uint32_t endAssignment = 0;
  /// For an `if` or an expression statement, the tokens of `expr` together with any brackets around it.
  TokenSpan written;
  /// False for a `do` loop.
  bool testsFirst = true;
  /// The count in a loop's `#pragma unroll`, or null if none is given.
  const Expr* unrollCount = nullptr;
  /// It is a loop with no other loop, barrier or exit inside, which nvcc may unroll without being asked.
  bool plainLoop = false;
  /// It holds a `break`, `continue` or `return`.
  bool exits = false;
  /// It launches a kernel, perhaps through other functions.
  bool launches = false;
  const Asm* assembly = nullptr;
  const Problem* problem = nullptr;
};

}  // namespace bankscope::script
