#pragma once

#include "script/syntax/cursor.h"
#include "script/syntax/program.h"

namespace bankscope::script {

/// Recursive descent with lookahead. Names are bound as they are read, which is also how a declaration is told from
/// an expression. Its parts stand in the parse_*.cpp files.
class Parser {
 public:
  Parser(const Preprocessed& source, Program& program, TokenSpan piece, Scope& scope)
      : source_(source), program_(program), in_(source.stream, piece), scope_(&scope) {}

  /// Returns the statements outside functions.
  std::vector<const Stmt*> file();
  std::vector<const Expr*> list();

 private:
  /// Where a type is expected, a `<` after an unknown name opens template arguments.
  enum class NameContext : std::uint8_t { Any, Type };

  /// What a name would be, if it were read.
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
    bool kernel = false;
    bool packed = false;
  };

  struct Declarator {
    const Expr* type = nullptr;
    std::string_view name;
    std::uint32_t token = 0;
    /// The struct or namespace in `Outer::name`.
    Scope* owner = nullptr;
    std::vector<const Expr*> pattern;
  };

  /// A member function's body, which may use members that follow it.
  struct LaterBody {
    Function* function;
    std::uint32_t token;
  };

  // parser.cpp
  /// Counts one more level of nesting for its lifetime.
  Scoped<int> deeper();
  Expr* node(ExprKind kind, std::uint32_t begin, const Expr* left = nullptr, const Expr* right = nullptr);
  Stmt* node(StmtKind kind);
  Expr* operation(Operator op, std::uint32_t begin, const Expr* left, const Expr* right);
  Scope* newScope();
  /// With a layout of its own, as a function, a struct and a template have.
  Scope* newFrameScope();
  Scoped<Scope*> localScope();
  Symbol* declare(Scope& scope, Symbol::Kind kind, std::string_view name, std::uint32_t token);
  /// For what is read as if it were spelled out: a range-based `for`, or a structured binding.
  Variable* impliedVariable(std::string_view name, std::uint32_t token, const Expr* type, const Expr* initializer);
  const Expr* useOf(Variable& variable);
  /// `auto&`
  const Expr* anyReference(std::uint32_t begin);
  bool insideFunction() const { return function_ != nullptr; }

  // parse_file.cpp
  void items(std::vector<const Stmt*>& body);
  void item(std::vector<const Stmt*>& body);
  void namespaceDefinition(std::vector<const Stmt*>& body);
  void bindLateNames();

  // parse_recovery.cpp
  void strayBrace(const std::vector<const Stmt*>& body);
  Stmt* skipped(std::uint32_t begin, const ParseFailure& failure);

  // parse_names.cpp
  NameLookahead peekName(std::uint32_t at, NameContext context) const;
  std::optional<std::uint32_t> afterTemplateArguments(std::uint32_t open, const Symbol* symbol,
                                                      NameContext context) const;
  Expr* name(NameContext context);
  Expr* firstNamePart(const NameLookahead::Part& part, std::uint32_t begin, bool qualified);
  std::vector<const Expr*> templateArguments();
  const Expr* typeOrExpression();
  const Expr* definitionOf(std::string_view word);
  bool isUndeclared(const Token& token) const;

  // parse_lookahead.cpp
  bool startsType(std::uint32_t at) const;
  bool startsDeclaration() const;
  bool declaresWithUnknownType(std::uint32_t afterName) const;
  bool startsCast() const;
  bool startsParameters() const;
  bool startsTable() const;
  bool startsTypeArgument() const;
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
  const Expr* lambda();

  // parse_types.cpp
  Specifiers specifiers();
  bool qualifier(Specifiers& found);
  bool attribute(Specifiers& found);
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
  void templateHeader();
  TemplateParameter templateParameter();
  void usingDeclaration();
  void bringIn(std::string_view name, Symbol& target);
  Symbol* declareTemplated(Symbol::Kind kind, std::string_view name, std::uint32_t token);
  Variable* variable(const Specifiers& found, const Declarator& declared);
  void initializer(Variable& variable);
  void endStatement();

  // parse_functions.cpp
  Function* function(const Specifiers& found, const Declarator& declared, std::uint32_t begin);
  void takeDefaults(Function& function, std::span<const Function* const> earlier);
  void parameters(Function& function);
  void afterParameters(Function& function);
  void functionBody(Function& function);
  void skipBodyForLater(Function& function);

  // parse_records.cpp
  Expr* recordType();
  Record* recordNamed(Symbol*& symbol, std::string_view name, std::uint32_t token);
  void baseClause(Record& record);
  void recordBody(Record& record);
  void recordMember(Record& record);
  bool specialMember(Record& record);
  bool constructorOutside();

  // parse_enums.cpp
  Expr* enumType();
  void enumerators(Scope& scope, const Expr* type);

  // parse_statements.cpp
  const Stmt* statement();
  Stmt* bareStatement();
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
  std::vector<Expr*> unboundNames_;
  /// Those that a `goto` names.
  std::unordered_set<std::string_view> labels_;
  int depth_ = 0;
  /// A `>` ends the expression.
  bool inAngles_ = false;
  /// Running counts, whose change over a statement tells what is in it.
  std::size_t launches_ = 0;
  std::size_t loopBreakers_ = 0;
  std::size_t exits_ = 0;
};

}  // namespace bankscope::script
