#include <algorithm>

#include "script/syntax/parser.h"

namespace bankscope::script {

// lambda = "[" captures "]" template-parameters? parameters? specifiers ("->" type)? block
const Expr* Parser::lambda() {
  const std::uint32_t begin = in_.at();
  const Token& next = in_.token(in_.afterBrackets(begin));
  if (!next.is("(") && !next.is("{") && !next.is("<") && !next.isIdentifier()) in_.failExpecting("an expression");
  const auto around = localScope();
  std::vector<const Variable*> initialized = captures(begin);
  Function& made = program_.functions.emplace_back(
      Function{.name = "lambda", .nameToken = begin, .scope = newFrameScope(), .captures = std::move(initialized)});
  const auto firstExpr = static_cast<std::uint32_t>(program_.exprs.size());
  {
    const Scoped inside(scope_, made.scope);
    const Scoped outside(inAngles_, false);
    const Scoped<Record*> outsideRecord(record_, nullptr);
    const Scoped<Scope*> unclaimed(template_, nullptr);
    if (in_.sees("<")) templateHeader();
    Specifiers before;
    while (qualifier(before)) {
    }
    if (in_.sees("(")) parameters(made);
    afterParameters(made);
    made.isMutable |= before.isMutable;
    functionBody(made);
  }
  findCopies(made, firstExpr);
  Expr* result = node(ExprKind::Lambda, begin);
  result->lambda = &made;
  made.span = result->span;
  if (insideFunction()) function_->lambdas.push_back(result);
  return result;
}

// captures = ("=" | "&" | "this" | "&"? NAME ("=" assignment)? | ",")*
// Returns the variables that they declare. Those that stand alone are left to `findCopies`.
std::vector<const Variable*> Parser::captures(std::uint32_t open) {
  const Scoped outside(inAngles_, false);
  const Scoped<Scope*> unclaimed(template_, nullptr);
  std::vector<Variable> declared;
  in_.moveTo(open + 1);
  for (bool more = !in_.sees("]"); more; more = in_.accept(",")) {
    const bool byReference = in_.accept("&");
    const std::uint32_t token = in_.at();
    const bool named = in_.peek().isIdentifier();
    if (named || in_.sees("=")) in_.take();
    if (named && in_.accept("=")) {
      const Expr* type = node(ExprKind::Auto, token);
      declared.push_back({.nameToken = token,
                          .type = byReference ? node(ExprKind::ReferenceTo, token, type) : type,
                          .initializer = assignment()});
    }
  }
  if (!in_.accept("]")) in_.refuse("a capture of this form");
  // No capture sees the variables that the others declare.
  std::vector<const Variable*> variables;
  variables.reserve(declared.size());
  for (const Variable& each : declared)
    variables.push_back(impliedVariable(in_.token(each.nameToken).text, each.nameToken, each.type, each.initializer));
  return variables;
}

/// Finds the variables that a lambda captures by value, among the names in its expressions from `firstExpr` on.
void Parser::findCopies(Function& lambda, std::uint32_t firstExpr) {
  const auto list = splitAtCommas(source_.stream.in({lambda.nameToken + 1, in_.afterBrackets(lambda.nameToken) - 1}));
  const auto lists = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(list, [&](auto each) { return std::ranges::equal(each, words, {}, &Token::text); });
  };
  for (std::size_t id = firstExpr; id < program_.exprs.size(); ++id) {
    const Symbol* symbol = program_.exprs[id].symbol;
    if (symbol == nullptr || symbol->kind != Symbol::Kind::Variable || symbol->variable == nullptr ||
        symbol->token >= lambda.nameToken || symbol->variable->shared || symbol->variable->isStatic)
      continue;
    // The loose statements of a fragment are a function's body too, so a lambda there captures the file's variables.
    const bool isLoose = symbol->descriptor == program_.fileScope->descriptor && !symbol->variable->deviceMemory &&
                         !symbol->variable->constant && !hasKernel_;
    const bool copied = lists({symbol->name}) || (lists({"="}) && !lists({"&", symbol->name}));
    if (copied && (!symbol->lazy || isLoose) && std::ranges::find(lambda.copies, symbol) == lambda.copies.end())
      lambda.copies.push_back(symbol);
  }
}

}  // namespace bankscope::script
