#include <algorithm>
#include <array>

#include "script/syntax/parser.h"

namespace bankscope::script {
namespace {

/// The operator in `+=` and the like, or `Operator::None` for plain `=`. Returns none for any other token.
std::optional<Operator> assignmentSpelled(const Token& token) {
  if (token.kind != TokenKind::Punctuator || !token.text.ends_with('=')) return std::nullopt;
  if (token.is("=")) return Operator::None;
  if (binaryOperatorSpelled(token.text)) return std::nullopt;
  return binaryOperatorSpelled(token.text.substr(0, token.text.size() - 1));
}

std::optional<ExprKind> prefixSpelled(std::string_view text) {
  using Prefix = std::pair<std::string_view, ExprKind>;
  constexpr auto prefixes = std::to_array<Prefix>({{"-", ExprKind::Negate},
                                                   {"+", ExprKind::Promote},
                                                   {"!", ExprKind::Not},
                                                   {"~", ExprKind::Complement},
                                                   {"*", ExprKind::Dereference},
                                                   {"&", ExprKind::AddressOf},
                                                   {"++", ExprKind::Increment},
                                                   {"--", ExprKind::Increment}});
  const auto* found = std::ranges::find(prefixes, text, &Prefix::first);
  return found == prefixes.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

// expression = assignment ("," assignment)*
const Expr* Parser::expression() {
  const std::uint32_t begin = in_.at();
  const Expr* result = assignment();
  while (in_.accept(",")) {
    const Expr* right = assignment();
    result = node(ExprKind::Comma, begin, result, right);
  }
  return result;
}

// assignment = binary ("?" expression ":" assignment | ASSIGNMENT-OPERATOR assignment)?
const Expr* Parser::assignment() {
  const auto level = deeper();
  const std::uint32_t begin = in_.at();
  const Expr* left = binary(1);
  if (in_.accept("?")) {
    if (in_.sees(":")) in_.refuse("'?:' without a middle operand");
    const Expr* ifTrue = expression();
    in_.expect(":");
    const Expr* ifFalse = assignment();
    Expr* result = node(ExprKind::Conditional, begin, left, ifTrue);
    result->third = ifFalse;
    return result;
  }
  const std::optional<Operator> op = assignmentSpelled(in_.peek());
  if (!op) return left;
  in_.take();
  const Expr* right = assignment();
  // `i = i + 2` is noted as `i += 2`, so that the compiler model sees how the variable changes.
  const bool restates = *op == Operator::None && right->kind == ExprKind::Binary && left->kind == ExprKind::Name &&
                        right->left->symbol == left->symbol;
  noteChange(left, restates ? right->op : *op, restates ? right->right : right);
  Expr* result = node(ExprKind::Assign, begin, left, right);
  result->op = *op;
  return result;
}

/// Adds to `Program::assignments` if the target is a plain variable.
void Parser::noteChange(const Expr* target, Operator op, const Expr* operand) {
  if (target->symbol != nullptr && target->symbol->kind == Symbol::Kind::Variable) {
    program_.assignments.push_back({target->symbol, op, operand});
    if (target->symbol->variable != nullptr) target->symbol->variable->isAssigned = true;
  }
}

std::optional<Operator> Parser::binaryOperator() const {
  const Token& token = in_.peek();
  if (token.is(">")) {
    if (inAngles_ || (in_.sees(">", 1) && in_.sees(">", 2))) return std::nullopt;
    return token.joinsNext ? Operator::ShiftRight : Operator::Greater;
  }
  return binaryOperatorSpelled(token.text);
}

// binary = unary (OPERATOR unary)*
const Expr* Parser::binary(int lowest) {
  const std::uint32_t begin = in_.at();
  const Expr* left = unary();
  for (std::optional<Operator> op = binaryOperator(); op && precedenceOf(*op) >= lowest; op = binaryOperator()) {
    if (in_.take().joinsNext) in_.take();
    const Expr* right = binary(precedenceOf(*op) + 1);
    left = operation(*op, begin, left, right);
  }
  return left;
}

// unary = PREFIX unary | "(" type ")" unary | size-query | postfix
const Expr* Parser::unary() {
  const std::uint32_t begin = in_.at();
  if (const std::optional<ExprKind> kind = prefixSpelled(in_.peek().text)) {
    const auto level = deeper();
    const Operator op = in_.take().is("--") ? Operator::Subtract : Operator::Add;
    const Expr* operand = unary();
    if (*kind == ExprKind::Increment) noteChange(operand, op, nullptr);
    if (*kind == ExprKind::AddressOf) {
      noteChange(operand, Operator::None, nullptr);
      if (operand->symbol != nullptr && operand->symbol->variable != nullptr)
        operand->symbol->variable->addressTaken = true;
    }
    Expr* result = node(*kind, begin, operand);
    result->op = op;
    return result;
  }
  if (in_.sees("(") && startsCast()) {
    const auto level = deeper();
    in_.take();
    const Expr* type = typeName();
    in_.expect(")");
    if (in_.sees("{") && !startsTable()) in_.refuse("a compound literal");
    const Expr* operand = unary();
    return node(ExprKind::Cast, begin, operand, type);
  }
  if (in_.sees("sizeof")) return sizeQuery(ExprKind::Sizeof);
  if (in_.sees("alignof") || in_.sees("__alignof__") || in_.sees("__alignof")) return sizeQuery(ExprKind::Alignof);
  return postfix();
}

// size-query = ("sizeof" | "alignof") ("(" type ")" | unary)
const Expr* Parser::sizeQuery(ExprKind kind) {
  const auto level = deeper();
  const std::uint32_t begin = in_.at();
  in_.take();
  if (in_.sees("...")) in_.refuse("a parameter pack");
  const std::uint32_t after = afterSimpleType(in_.at() + 1);
  if (in_.sees("(") && startsType(in_.at() + 1) && in_.token(after).is("(") && in_.token(after + 1).is(")") &&
      in_.token(after + 2).is(")"))
    in_.refuse("a function's type");
  const bool ofType = in_.sees("(") && startsCast() && in_.accept("(");
  const Expr* operand = ofType ? typeName() : unary();
  if (ofType) in_.expect(")");
  return node(kind, begin, operand);
}

// postfix = primary ("[" expression "]" | call | member | "++" | "--")*
const Expr* Parser::postfix() {
  const std::uint32_t begin = in_.at();
  for (const Expr* result = primary();;) {
    if (in_.accept("[")) {
      const Scoped outside(inAngles_, false);
      const Expr* index = expression();
      in_.expect("]");
      result = node(ExprKind::Subscript, begin, result, index);
    } else if (in_.sees("(") || (in_.sees("<<") && in_.sees("<", 1))) {
      result = call(result, begin);
    } else if (in_.sees(".") || in_.sees("->")) {
      result = member(result, begin);
    } else if (in_.sees("++") || in_.sees("--")) {
      const Operator op = in_.take().is("++") ? Operator::Add : Operator::Subtract;
      noteChange(result, op, nullptr);
      Expr* increment = node(ExprKind::Increment, begin, result);
      increment->op = op;
      increment->postfix = true;
      result = increment;
    } else {
      return result;
    }
  }
}

// member = ("." | "->") "template"? NAME template-arguments?
const Expr* Parser::member(const Expr* object, std::uint32_t begin) {
  if (in_.take().is("->")) {
    Expr* pointee = node(ExprKind::Dereference, begin, object);
    pointee->text = "->";
    object = pointee;
  }
  const bool isTemplate = in_.accept("template");
  if (in_.sees("~") || in_.sees("*")) in_.refuse("a destructor's call or a pointer to a member");
  if (!in_.peek().isIdentifier()) in_.failExpecting("a member's name");
  const std::string_view word = in_.sees("operator") ? operatorName() : in_.take().text;
  const auto end = in_.sees("<") ? in_.afterAngles(in_.at(), isTemplate) : std::nullopt;
  std::vector<const Expr*> chosen;
  const bool hasAngles = end && in_.token(*end).is("(");
  if (hasAngles) chosen = templateArguments();
  if (in_.sees("::")) in_.refuse("a member that is named with its class");
  if (object->symbol != nullptr && object->symbol->variable != nullptr)
    object->symbol->variable->usedMembers.push_back(word);
  Expr* result = node(ExprKind::Member, begin, object);
  result->text = word;
  result->items = std::move(chosen);
  result->hasAngles = hasAngles;
  return result;
}

// call = ("<<<" arguments ">>>")? "(" arguments ")"
const Expr* Parser::call(const Expr* callee, std::uint32_t begin) {
  Expr* shape = nullptr;
  if (in_.accept("<<")) {
    in_.take();
    shape = node(ExprKind::List, in_.at());
    shape->items = arguments(">");
    in_.expect(">");
    in_.expect(">");
  }
  in_.expect("(");
  std::vector<const Expr*> given = arguments(")");
  const bool launches =
      callee->symbol != nullptr && std::ranges::any_of(callee->symbol->overloads, &Function::launches);
  if (shape != nullptr || launches) ++launches_;
  // The host overwrites this device variable, so its initializer no longer tells its value.
  const Symbol* first = given.empty() ? nullptr : given.front()->symbol;
  if (callee->text.starts_with("cudaMemcpyToSymbol") && first != nullptr && first->variable != nullptr &&
      first->variable->deviceMemory)
    first->variable->initializer = nullptr;
  if (callee->text.find("sync") != std::string_view::npos) ++loopBreakers_;
  Expr* result = node(shape != nullptr ? ExprKind::Launch : ExprKind::Call, begin, callee, shape);
  result->items = std::move(given);
  return result;
}

// list-item = ("." NAME "="?)? assignment
const Expr* Parser::listItem() {
  if (!in_.accept(".")) return assignment();
  const std::string_view designator = in_.take().text;
  if (!in_.accept("=") && !in_.sees("{")) in_.refuse("a nested designator");
  const Expr* item = assignment();
  program_.exprs[item->id].designator = designator;
  return item;
}

// arguments = (list-item ("," list-item)*)?
std::vector<const Expr*> Parser::arguments(std::string_view close) {
  const Scoped outside(inAngles_, false);
  std::vector<const Expr*> found;
  while (!in_.accept(close)) {
    if (!found.empty() && !in_.accept(",")) in_.expect(close);
    if (close == "}" && in_.accept(close)) break;
    // An argument may be a type, since the callee may be a macro from a missing header.
    found.push_back(close == ")" ? typeOrExpression() : listItem());
    if (in_.sees("...")) in_.refuse("a parameter pack");
  }
  return found;
}

}  // namespace bankscope::script
