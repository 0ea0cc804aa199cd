#pragma once

#include "script/syntax/cursor.h"
#include "script/syntax/program.h"

namespace bankscope::script {

/// Parses CUDA C++ by recursive descent. Names are bound to symbols as they are read, since only that tells a
/// declaration from an expression: `a * b;` declares `b` if `a` is a type.
///
/// How to read it: start at `parseScript` in parse_file.cpp, and follow `statement`, `declaration` and `expression`.
/// The methods are listed below by file. Most read one rule of the grammar, which stands in a comment above them:
/// quotes mark a token, capitals a class of tokens, and `?`, `*`, `+` and `|` mean what they do in a regular
/// expression. Methods named `starts...` or `peek...` only look ahead.
///
/// The input is often a paste without its headers, so an unknown name is not an error. A statement that cannot be
/// parsed throws `ParseFailure` and becomes a `Skipped` node, which matters only if the kernel depends on it.
class Parser {
 public:
  Parser(const Preprocessed& source, Program& program, TokenSpan piece, Scope& scope)
      : source_(source), program_(program), in_(source.stream, piece), scope_(&scope) {}

  /// Parses a whole file, and returns the statements that stand outside functions.
  std::vector<const Stmt*> file();
  /// Parses expressions or types with commas between them.
  std::vector<const Expr*> list();

 private:
  /// Where only a type can stand, a `<` after an unknown name must open template arguments. Elsewhere it may be a
  /// comparison.
  enum class NameContext : std::uint8_t { Any, Type };

  /// The result of looking ahead at a qualified name such as `a::b<int>::c`, without consuming it.
  struct NameLookahead {
    struct Part {
      std::uint32_t token = 0;
      Symbol* symbol = nullptr;
      bool hasArguments = false;
    };
    enum class Kind : std::uint8_t { Type, Value, Unknown };

    std::vector<Part> parts;
    std::uint32_t end = 0;
    Kind kind = Kind::Unknown;
  };

  struct Specifiers {
    Expr* type = nullptr;
    const Expr* alignment = nullptr;
    bool constant = false;
    bool isConstexpr = false;
    bool isVolatile = false;
    bool isStatic = false;
    bool isTypedef = false;
    bool isFriend = false;
    bool external = false;
    bool shared = false;
    bool deviceMemory = false;
    bool inConstantMemory = false;
    bool kernel = false;
    bool packed = false;
    bool isMutable = false;
    bool isExplicit = false;
    /// A macro from a missing header stands among them, so they may mean more than they say.
    bool decorated = false;
  };

  struct Declarator {
    const Expr* type = nullptr;
    std::string_view name;
    std::uint32_t token = 0;
    /// For `Outer::name`, the scope of `Outer`.
    Scope* owner = nullptr;
    /// The template arguments after the name of a specialization.
    std::vector<const Expr*> pattern;
  };

  /// A member function's body is parsed only after its struct, since it may use members that are declared below it.
  struct LaterBody {
    Function* function;
    std::uint32_t token;
  };

  // parser.cpp
  /// Counts one more level of nesting for as long as the result lives, and throws `Fatal` past the limit.
  Scoped<int> deeper();
  Expr* node(ExprKind kind, std::uint32_t begin, const Expr* left = nullptr, const Expr* right = nullptr);
  Stmt* node(StmtKind kind);
  Expr* operation(Operator op, std::uint32_t begin, const Expr* left, const Expr* right);
  Scope* newScope();
  /// Makes a scope with a frame descriptor of its own, as a function, a struct or a template needs.
  Scope* newFrameScope();
  Scoped<Scope*> localScope();
  Symbol* declare(Scope& scope, Symbol::Kind kind, std::string_view name, std::uint32_t token);
  /// Declares a variable that the text only implies, as a range-based `for` and a structured binding do.
  Variable* impliedVariable(std::string_view name, std::uint32_t token, const Expr* type, const Expr* initializer);
  const Expr* useOf(Variable& variable);
  /// Makes the type `auto&&`.
  const Expr* anyReference(std::uint32_t begin);
  bool isInPrelude() const {
    return !source_.script.holds(in_.at()) && source_.stream.rangeOf(in_.peek()).file == builtinFile;
  }
  bool insideFunction() const { return function_ != nullptr; }

  // parse_file.cpp
  void items(std::vector<const Stmt*>& body);
  void item(std::vector<const Stmt*>& body);
  void namespaceDefinition(std::vector<const Stmt*>& body);
  void bindLateNames();

  // parse_recovery.cpp
  void strayBrace(const std::vector<const Stmt*>& body);
  Stmt* skipped(std::uint32_t begin, const ParseFailure& failure);
  bool isSurelyWrong(TokenSpan statement, std::uint32_t failure) const;
  bool isPlain(const Token& token) const;
  void loseDeclaration(TokenSpan statement);
  void loseOperator(const Token& mark, Record* record);
  void loseName(Scope& scope, std::string_view word);

  // parse_names.cpp
  NameLookahead peekName(std::uint32_t at, NameContext context) const;
  std::optional<std::uint32_t> afterTemplateArguments(std::uint32_t open, const Symbol* symbol,
                                                      NameContext context) const;
  Expr* name(NameContext context);
  Expr* firstNamePart(const NameLookahead::Part& part, std::uint32_t begin, bool qualified);
  Symbol* withOverloadsOfOtherNamespaces(Symbol& found);
  void noteOuterName(Expr& use);
  std::vector<const Expr*> templateArguments();
  const Expr* typeOrExpression();
  const Expr* definitionOf(std::string_view word);
  bool isUndeclared(const Token& token) const;

  // parse_lookahead.cpp
  bool startsType(std::uint32_t at) const;
  std::uint32_t afterSimpleType(std::uint32_t at) const;
  NameLookahead peekDeclaredName(std::uint32_t at) const;
  bool startsDeclaration() const;
  bool declaresWithUnknownType(std::uint32_t afterName) const;
  bool startsCast() const;
  bool startsParameters() const;
  bool startsTable() const;
  bool startsTypeArgument(std::uint32_t at) const;
  bool startsBindings() const;

  // parse_expressions.cpp
  const Expr* expression();
  const Expr* assignment();
  const Expr* binary(int lowest);
  std::optional<Operator> binaryOperator() const;
  const Expr* unary();
  const Expr* sizeQuery(ExprKind kind);
  const Expr* postfix();
  const Expr* member(const Expr* object, std::uint32_t begin);
  const Expr* call(const Expr* callee, std::uint32_t begin);
  const Expr* listItem();
  std::vector<const Expr*> arguments(std::string_view close);
  void noteChange(const Expr* target, Operator op, const Expr* operand);

  // parse_primaries.cpp
  const Expr* primary();
  const Expr* wordPrimary();
  Expr* literal();
  Expr* integerLiteral(std::uint64_t value, std::string_view type, std::uint32_t begin);
  const Expr* bracketed();
  const Expr* namedCast();
  const Expr* initializerList();
  const Expr* table();

  // parse_lambdas.cpp
  const Expr* lambda();
  std::vector<const Variable*> captures(std::uint32_t open);
  void findCopies(Function& lambda, std::uint32_t firstExpr);

  // parse_types.cpp
  Specifiers specifiers();
  bool qualifier(Specifiers& found);
  bool attribute(Specifiers& found);
  void attributeItem(Specifiers& found);
  void alignmentArgument(Specifiers& found);
  bool unknownDecoration(Specifiers& found);
  Expr* baseType();
  Expr* keywordType();
  const Expr* typeName();
  Declarator declarator(const Expr* type, Specifiers& found);
  const Expr* pointers(const Expr* type, Specifiers& found);
  void declaredName(Declarator& result);
  std::string_view operatorName();
  const Expr* extents(const Expr* type);

  // parse_declarations.cpp
  Stmt* declaration();
  std::vector<const Variable*> bindings(Specifiers& found);
  void typeAlias(const Specifiers& found, const Declarator& declared);
  void declareAlias(std::string_view word, std::uint32_t token, const Expr* definition);
  void usingDeclaration();
  void inheritName(bool isType);
  void bringIn(std::string_view name, Symbol& target);
  static void importOverloads(Symbol& into, Symbol& from, std::uint32_t visibleFrom = 0);
  Symbol* declareTemplated(Symbol::Kind kind, std::string_view name, std::uint32_t token);
  Variable* variable(const Specifiers& found, const Declarator& declared);
  void refuseUnmodelled(const Specifiers& found, const Variable& variable, std::size_t firstExpr);
  void initializer(Variable& variable);
  void endStatement();

  // parse_templates.cpp
  bool explicitInstantiation();
  void templateHeaders();
  void enterTemplateOf(const NameLookahead::Part& owner);
  void refuseMemberOfSpecialization(const NameLookahead& declared) const;
  void templateHeader();
  static void takeDefaultArguments(std::vector<TemplateParameter>& parameters, const FrameDescriptor& earlier);
  TemplateParameter templateParameter();

  // parse_functions.cpp
  Function* function(const Specifiers& found, const Declarator& declared, std::uint32_t begin);
  void addOverload(Scope& home, Function& function);
  void noteOperator(const Function& function);
  void takeFromPrototype(Function& function, std::span<const Function* const> earlier);
  void parameters(Function& function);
  void afterParameters(Function& function);
  void functionBody(Function& function);
  void skipBodyForLater(Function& function);

  // parse_records.cpp
  Expr* recordType();
  Record* recordNamed(Symbol*& symbol, std::string_view name, std::uint32_t token);
  void baseClause(Record& record);
  void recordBody(Record& record, bool isClass);
  void recordMember(Record& record);
  bool declaresNoField(TokenSpan member) const;
  static void noteSpecialMembers(Record& record);
  bool specialMember(Record& record);
  bool constructorOutside();

  // parse_enums.cpp
  Expr* enumType();
  void enumerators(Symbol& enumeration);

  // parse_statements.cpp
  const Stmt* statement();
  Stmt* bareStatement();
  Stmt* afterPrefix();
  Stmt* keywordStatement();
  Stmt* simpleStatement();
  Stmt* block();
  const Stmt* nestedStatement();
  void condition(Stmt& owner);
  Stmt* ifStatement();
  Stmt* switchStatement();
  Stmt* jump(StmtKind kind);
  Stmt* asmStatement();

  // parse_loops.cpp
  Stmt* loop();
  const Stmt* forHeader(Stmt& owner);
  const Stmt* rangeHeader(Stmt& owner);
  Stmt* unrolledLoop();

  const Preprocessed& source_;
  Program& program_;
  Cursor in_;
  Scope* scope_;
  Function* function_ = nullptr;
  Record* record_ = nullptr;
  /// The scope of a template header that no declaration has claimed yet.
  Scope* template_ = nullptr;
  std::vector<LaterBody> laterBodies_;
  /// Names that were not declared where they were used. `bindLateNames` tries them again at the end.
  std::vector<Expr*> unboundNames_;
  /// The labels that some `goto` names.
  std::unordered_set<std::string_view> labels_;
  /// For each scope, the namespace without a name inside it.
  std::unordered_map<const Scope*, Scope*> unnamedNamespaces_;
  int depth_ = 0;
  /// Set inside template arguments, where a `>` ends the expression.
  bool inAngles_ = false;
  /// Set below `private:` and `protected:`.
  bool hidesMembers_ = false;
  /// The token of the `A` in `template <class T> int A<T>::f()`, once `enterTemplateOf` has accepted it.
  std::optional<std::uint32_t> enteredOwner_;
  /// Whether the text has a `__global__`, and so may be a file that nvcc compiles.
  bool hasKernel_ = false;
  /// These count launches, things that keep a loop from being a `plainLoop`, and exits. Comparing a count before and
  /// after a statement tells whether it holds any.
  std::size_t launches_ = 0;
  std::size_t loopBreakers_ = 0;
  std::size_t exits_ = 0;
};

}  // namespace bankscope::script
