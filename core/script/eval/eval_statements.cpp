#include "script/eval/evaluator.h"

// Statements. Each runs for the active threads, and a jump takes threads out of that mask until its target is reached.

namespace bankscope::script {

void Evaluator::execute(const Stmt& stmt) {
  const auto level = m_.deeper();
  if (stmt.kind == StmtKind::Declaration) {
    position_ = stmt.span;
    for (const Variable* variable : stmt.variables) declare(*variable, Space::Stack);
    return;
  }
  const std::size_t top = m_.memory.locals.top();
  if (stmt.init != nullptr) execute(*stmt.init);
  executeNode(stmt);
  if (stmt.kind != StmtKind::Return || !call_->returnsPlace) m_.memory.locals.releaseTo(top);
}

void Evaluator::executeNode(const Stmt& stmt) {
  if (stmt.kind != StmtKind::Block) position_ = stmt.span;
  switch (stmt.kind) {
    case StmtKind::Block:
      block(stmt);
      break;
    case StmtKind::Expression:
      discard(*stmt.expr);
      break;
    case StmtKind::If:
      ifStatement(stmt);
      break;
    case StmtKind::Loop:
      loop(stmt);
      break;
    case StmtKind::Switch:
      switchStatement(stmt);
      break;
    case StmtKind::Break:
      exits_.breaking->taken |= std::exchange(m_.threads.active, {});
      break;
    case StmtKind::Continue:
      exits_.continuing->taken |= std::exchange(m_.threads.active, {});
      break;
    case StmtKind::Return:
      returnFrom(stmt);
      break;
    case StmtKind::Asm:
      runAsm(stmt);
      break;
    case StmtKind::Skipped:
      skip(stmt);
      break;
    default:
      break;
  }
}

void Evaluator::block(const Stmt& stmt) {
  // The parser makes blocks of its own, as for a range-based `for`. No barrier can be typed into those.
  const bool hasBraces = !stmt.span.empty() && m_.reporter.stream().tokens[stmt.span.begin].is("{");
  if (hasBraces) m_.passPlace(stmt.span.begin + 1);
  for (const Stmt* child : stmt.children) {
    if (m_.threads.active.none()) break;
    execute(*child);
    if (hasBraces && !child->span.empty()) m_.passPlace(child->span.end);
  }
}

/// Evaluates an expression for its effects. A statement such as `tile[i];` counts as a load, although a compiler would
/// drop it, since that is the shortest way to ask about an access.
void Evaluator::discard(const Expr& expr) {
  if (expr.kind == ExprKind::Cast && expr.right->kind == ExprKind::BuiltinType && expr.right->text == "void") {
    discard(*expr.left);
    return;
  }
  const Scoped unused(discarded_, &expr);
  Value value = evaluate(expr);
  // A member function that returns `*this` is called for what it does, as an assignment is.
  const bool changes = expr.kind == ExprKind::Assign || expr.kind == ExprKind::Increment ||
                       (expr.kind == ExprKind::Call && value.type->record != nullptr);
  if (value.isSharedPlace() && !changes) loaded(std::move(value), expr);
}

void Evaluator::runAsm(const Stmt& stmt) {
  const Asm& assembly = *stmt.assembly;
  const auto [code, added] = ptx_.try_emplace(&assembly);
  if (added) code->second = parsePtx(assembly.text);
  std::vector<Value> places;
  std::vector<Value> registers;
  for (const AsmOperand& operand : assembly.operands) {
    const Value& place = places.emplace_back(evaluate(*operand.value));
    const bool isRead = operand.isInput() && !place.type->isAggregate();
    const bool decays = !operand.isOutput() && place.type->kind == TypeKind::Array;
    registers.push_back(isRead || decays ? loaded(place, *operand.value)
                                         : Value::unknownOf(place.type->isAggregate() ? m_.types.sizeType : place.type,
                                                            untrackedReason));
  }
  if (suggestsPoll(assembly.text)) ++polls_;
  if (assembly.clobbersMemory) m_.recorder.fence();
  runPtx(m_, code->second, registers, *stmt.expr);
  for (std::size_t at = 0; at < places.size(); ++at) {
    if (assembly.operands[at].isOutput() && !places[at].type->isAggregate())
      assign(places[at], registers[at], *assembly.operands[at].value);
  }
}

}  // namespace bankscope::script
