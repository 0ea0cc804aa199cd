#include "script/syntax/parser.h"

#include <fmt/format.h>

namespace bankscope::script {

Scoped<int> Parser::deeper() {
  if (depth_ >= limits::nesting) {
    throw Fatal(DiagnosticCode::Limit, fmt::format("brackets and statements nest more than {} deep", limits::nesting),
                source_.stream.rangeOf(in_.peek()));
  }
  return {depth_, depth_ + 1};
}

Expr* Parser::node(ExprKind kind, std::uint32_t begin, const Expr* left, const Expr* right) {
  const auto id = static_cast<std::uint32_t>(program_.exprs.size());
  return &program_.exprs.emplace_back(
      Expr{.kind = kind, .id = id, .span = in_.since(begin), .left = left, .right = right});
}

Stmt* Parser::node(StmtKind kind) {
  return &program_.stmts.emplace_back(Stmt{.kind = kind, .span = in_.since(in_.at())});
}

Scope* Parser::newScope() {
  return &program_.scopes.emplace_back(Scope{.outer = scope_, .descriptor = scope_->descriptor});
}

Scope* Parser::newFrameScope() {
  Scope* scope = newScope();
  scope->descriptor = &program_.descriptors.emplace_back(FrameDescriptor{.outer = scope_->descriptor});
  return scope;
}

Scoped<Scope*> Parser::localScope() {
  Scope* scope = newScope();
  scope->local = true;
  return {scope_, scope};
}

Symbol* Parser::declare(Scope& scope, Symbol::Kind kind, std::string_view name, std::uint32_t token) {
  Symbol& symbol = program_.symbols.emplace_back(Symbol{
      .kind = kind, .name = name, .token = token, .descriptor = scope.descriptor, .slot = scope.descriptor->slots++});
  symbol.partlyLost = scope.lostNames.contains(name);
  symbol.hidden = record_ != nullptr && hidesMembers_;
  if (!name.empty()) scope.names[name] = &symbol;
  return &symbol;
}

Expr* Parser::operation(Operator op, std::uint32_t begin, const Expr* left, const Expr* right) {
  Expr* result = node(op >= Operator::LogicalAnd ? ExprKind::Logical : ExprKind::Binary, begin, left, right);
  result->op = op;
  return result;
}

Variable* Parser::impliedVariable(std::string_view name, std::uint32_t token, const Expr* type,
                                  const Expr* initializer) {
  Variable& made = program_.variables.emplace_back(
      Variable{.name = name, .nameToken = token, .type = type, .initializer = initializer});
  declareTemplated(Symbol::Kind::Variable, name, token)->standFor(made);
  return &made;
}

const Expr* Parser::useOf(Variable& variable) {
  Expr* use = node(ExprKind::Name, variable.nameToken);
  use->symbol = variable.symbol;
  ++variable.uses;
  return use;
}

const Expr* Parser::anyReference(std::uint32_t begin) {
  Expr* type = node(ExprKind::ReferenceTo, begin, node(ExprKind::Auto, begin));
  type->rvalue = true;
  return type;
}

}  // namespace bankscope::script
