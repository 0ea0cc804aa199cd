#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "script/lex/literals.h"
#include "script/lex/operators.h"
#include "script/preprocess/token_stream.h"
#include "trace/diagnostic.h"

// The syntax tree. Each kind of node is one struct with a `kind`, and the comments on the kinds say which fields they
// use. `Program` owns all nodes.

namespace bankscope::script {

struct Enumeration;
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
  /// `*left`. `text` is "->" where that operator is written.
  Dereference,
  AddressOf,
  Increment,
  Binary,
  Logical,
  Assign,
  /// `left ? right : third`
  Conditional,
  Comma,
  /// A cast of `left` to the type `right`. `text` is its keyword, if it has one.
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
  /// The enum that `symbol` declares.
  EnumType,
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
  /// For a `ReferenceTo`: it is written `&&`.
  bool rvalue = false;
  /// For a name: angle brackets follow it, even if they are empty.
  bool hasAngles = false;
  /// It stands in round brackets of its own, which matters to `decltype` and to the lookup of a function. For a
  /// `List`: it follows a declared name directly, with no `=`.
  bool bracketed = false;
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
  bool isMutableReference() const;
  /// Whether this type is `auto`, or is built on it, as `const auto*` is.
  bool isDeduced() const { return core().kind == ExprKind::Auto; }
  /// Whether it may be an lvalue, although the evaluator gives its value unless a place is asked for.
  bool givesPlaceOnlyIfAsked() const {
    return kind == ExprKind::Conditional || kind == ExprKind::Assign || kind == ExprKind::Comma ||
           (kind == ExprKind::Increment && !postfix);
  }
  /// This type without its pointers, references, extents and `volatile`.
  const Expr& core() const {
    const Expr* inner = this;
    while (inner->kind >= ExprKind::PointerTo && inner->kind <= ExprKind::Volatile) inner = inner->left;
    return *inner;
  }
  /// Whether `test` holds for this expression or for any inside it.
  bool anyPart(const std::function<bool(const Expr&)>& test) const;
  /// Whether it names a template's parameter, or anything else that is declared inside a template.
  bool isDependent() const;
  /// Whether this type is valid only if some expression in it is, as `decltype(x.size())` is. The evaluator accepts
  /// more than C++ does, so it cannot tell whether such a type rules a template out.
  bool testsExpression() const;
};

inline bool sameSpelling(const TokenStream& stream, TokenSpan a, TokenSpan b) {
  return std::ranges::equal(stream.in(a), stream.in(b), {}, &Token::text, &Token::text);
}

/// A declared variable. Parameters, data members and enumerators are variables too.
struct Variable {
  /// Empty for an unnamed parameter and for an anonymous struct or union.
  std::string_view name;
  std::uint32_t nameToken = 0;
  const Expr* type = nullptr;
  /// This is a `List` for both `{...}` and `(...)`.
  const Expr* initializer = nullptr;
  /// Several alignments are joined by `Comma` nodes.
  const Expr* alignment = nullptr;
  const Symbol* symbol = nullptr;
  /// For an enumerator, its enum.
  const Enumeration* enumeration = nullptr;
  bool shared = false;
  bool external = false;
  bool constant = false;
  /// It is `__device__` or `__constant__`, so the whole grid shares it.
  bool deviceMemory = false;
  /// Of those, it is `__constant__`, so no kernel writes it.
  bool inConstantMemory = false;
  bool isConstexpr = false;
  bool isStatic = false;
  bool isMutable = false;
  /// Some statement assigns to it as a whole, or takes its address.
  bool isAssigned = false;
  bool addressTaken = false;
  /// The initializer as the script has it, even if -D replaces it.
  TokenSpan writtenValue;
  /// How often the variable is named, and the member that follows at each use like `v.x`. If the counts are equal, it
  /// is never used whole.
  std::size_t uses = 0;
  std::vector<std::string_view> usedMembers;
};

struct Enumeration {
  std::string_view name;
  /// The type after the colon, or null if none is given.
  const Expr* underlying = nullptr;
  bool scoped = false;
  const Scope* scope = nullptr;
  std::vector<const Variable*> enumerators;
};

struct TemplateParameter {
  Symbol* symbol = nullptr;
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
  /// `Inherited` is a name that `using Base::name;` brings into a struct.
  enum class Kind : std::uint8_t { Variable, Field, Alias, TypeParameter, Record, Function, Namespace, Inherited };

  Kind kind = Kind::Variable;
  std::string_view name;
  std::uint32_t token = 0;
  /// The kind of frame that holds its value, and its slot there.
  const FrameDescriptor* descriptor = nullptr;
  std::uint32_t slot = 0;
  /// It is evaluated on its first use. That holds for aliases and for all that is declared outside functions, so an
  /// unused declaration costs nothing and cannot fail.
  bool lazy = false;
  /// One of its overloads or specializations could not be read, so no choice among the others is certain.
  bool partlyLost = false;
  /// For a member function: a `using` declaration adds the base's overloads to it.
  bool withInherited = false;
  /// For a member: it is private or protected.
  bool hidden = false;
  /// `Expr::testsExpression` holds for an alias's definition, or for a specialization's pattern.
  bool testsExpression = false;
  Variable* variable = nullptr;
  /// For an alias or an inherited name, what it stands for.
  const Expr* definition = nullptr;
  Record* record = nullptr;
  Enumeration* enumeration = nullptr;
  /// For an alias template or a variable template, the frame that holds its template parameters.
  const FrameDescriptor* templateDescriptor = nullptr;
  /// A variable template lists its specializations. Each of those has the template arguments that it applies to as its
  /// `pattern`.
  std::vector<const Symbol*> specializations;
  std::vector<const Expr*> pattern;
  std::vector<const Function*> overloads;
  /// The symbols that have copied these overloads, through `using`. They get the definitions that follow.
  std::vector<Symbol*> importers;
  /// For each overload that a `using` declaration brought in, the `Expr::id` from which on it is visible here.
  std::vector<std::pair<const Function*, std::uint32_t>> imported;
  /// For a namespace, struct or enum, the scope that `name::` looks in.
  Scope* members = nullptr;

  void standFor(Variable& declared) {
    variable = &declared;
    declared.symbol = this;
  }
  /// The `Expr::id` from which on one of its overloads is visible under this name.
  std::uint32_t visibilityOf(const Function& overload) const;
  bool namesType() const { return kind == Kind::Alias || kind == Kind::TypeParameter || kind == Kind::Record; }
};

/// The names declared in one block, struct or namespace.
struct Scope {
  Scope* outer = nullptr;
  FrameDescriptor* descriptor = nullptr;
  std::unordered_map<std::string_view, Symbol*> names;
  /// The scopes of a base class and of anonymous members, whose names count as this one's.
  std::vector<const Scope*> borrowed;
  /// The namespaces of `using namespace`.
  std::vector<const Scope*> nominated;
  /// The names that statements which could not be read declare here. They still hide those further out.
  std::unordered_set<std::string_view> lostNames;
  /// Set if this is a struct's own scope.
  Record* record = nullptr;
  /// It is a block of statements, and not the file, a namespace or a struct.
  bool local = false;

  /// Looks a name up in this scope and those that it borrows or nominates. Returns null if it is not there.
  Symbol* member(std::string_view name) const;
  /// Looks a name up in this scope and then in those around it. If several namespaces offer it at once, the first is
  /// returned and the rest are added to `others`.
  Symbol* lookUp(std::string_view name, std::vector<Symbol*>* others = nullptr) const;
  void borrow(const Scope& other);
  void nominate(const Scope& other);
  bool encloses(const Scope& inner) const;

 private:
  Symbol* declared(std::string_view name) const;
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
  TokenSpan writtenPattern;
  /// The uses of names inside it that it does not declare itself. A base may turn out to declare them.
  std::vector<Expr*> outerNames;
  /// The base depends on a template's parameter, so its names are not visible without `this->` or the like.
  bool dependentBase = false;
  /// Its pattern has a part for which `Expr::testsExpression` holds.
  bool testsExpression = false;
  bool isUnion = false;
  /// The largest alignment that packing allows its members, or 0 if there is no limit.
  std::uint32_t packing = 0;
  /// It has a copy or move constructor of its own, and an `operator=` of its own for its own type.
  bool copiesItself = false;
  bool assignsItself = false;
  /// It has constructors or conversion operators that could not be read.
  bool lostConstructor = false;
  bool lostConversion = false;
  /// Some member could not be read, so a name that is not found may still exist.
  bool lostMember = false;
  /// It has nothing that a struct of C could not have, as far as its layout is concerned.
  bool plain = true;
  /// It has a destructor that does something.
  bool destroysItself = false;
  bool isDefined = false;
  bool isOfPrelude = false;
  /// False if the struct is only declared, or if its members' offsets cannot be worked out, as with a bit-field.
  bool readable = false;
};

struct MemberInitializer {
  std::string_view member;
  const Expr* value = nullptr;
};

/// The `&` or `&&` after a member function's parameters.
enum class RefQualifier : std::uint8_t { None, Lvalue, Rvalue };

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
  /// It is called on an object, so it is a member that is neither static nor a constructor.
  bool isMethod = false;
  /// The qualifiers of that object.
  bool isConst = false;
  bool isVolatile = false;
  RefQualifier reference = RefQualifier::None;
  bool isExplicit = false;
  /// It is declared `= default` or `= delete`.
  bool isDefaultedOrDeleted = false;
  /// It is a lambda that may change its copies.
  bool isMutable = false;
  /// Its parameters end in C's `...`.
  bool isVariadic = false;
  /// Its signature has a part for which `Expr::testsExpression` holds.
  bool testsExpression = false;
  /// Expressions from this `Expr::id` on stand below its declaration.
  std::uint32_t visibleFrom = 0;
  /// The lambdas that stand directly in its body.
  std::vector<const Expr*> lambdas;

  const FrameDescriptor& descriptor() const { return *scope->descriptor; }
  bool isTemplate() const { return !descriptor().parameters.empty(); }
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
