#include "script/setup/index_expression.h"

#include <algorithm>

#include <fmt/format.h>

namespace bankscope::script {
namespace {

bool isUndeclaredElement(const Expr& expr) {
  return expr.kind == ExprKind::Subscript && expr.left->kind == ExprKind::Name && expr.left->symbol == nullptr;
}

const Stmt& innermostOf(const Stmt* line) { return *(line->kind == StmtKind::If ? line->body : line); }

std::optional<IndexExpression> partsOf(const Parsed& parsed, const Stmt& line) {
  const Stmt& inner = innermostOf(&line);
  const bool broken = inner.kind == StmtKind::Skipped && inner.problem->code == DiagnosticCode::Syntax;
  if ((inner.kind != StmtKind::Expression && !broken) || line.otherwise != nullptr || line.init != nullptr)
    return std::nullopt;
  IndexExpression found{.line = &line, .condition = &inner != &line ? line.expr : nullptr};
  if (broken) return found;
  found.assignment = inner.expr->kind == ExprKind::Assign ? inner.expr : nullptr;
  found.access = found.assignment != nullptr ? inner.expr->left : inner.expr;
  // An array that is given data lies in global memory, so its element is the index.
  const auto givesItData = [&](const SettingUse& use) {
    return use.name.is("data") && !use.arguments.empty() && use.arguments.front().is(found.access->left->text);
  };
  const bool isElement =
      isUndeclaredElement(*found.access) && std::ranges::none_of(parsed.source.settings, givesItData);
  found.index = isElement ? found.access->right : found.access;
  const bool isBarrier = inner.expr->kind == ExprKind::Call && inner.expr->left->text.starts_with("__sync");
  return (found.assignment != nullptr && !isElement) || isBarrier ? std::nullopt : std::optional(found);
}

std::string laneName(const Threads& threads, const ThreadMask& among) {
  const int first = among.first();
  const int others = among.count() - 1;
  return fmt::format("lane {}{}{}", first % warpLanes,
                     threads.all().warpCount() > 1 ? fmt::format(" of warp {}", first / warpLanes) : "",
                     others > 0 ? fmt::format(" (and {} more)", others) : "");
}

/// Reports the indices that no array can have, and makes them unknown. Returns false if there are any.
bool checkIndices(Machine& machine, Value& index, const Expr& at, std::int64_t elementBytes) {
  const Threads& threads = machine.threads;
  const auto highest = static_cast<std::uint64_t>(addressLimit / elementBytes - widestAccess);
  ThreadMask wrong;
  (threads.active - index.unknownAmong(threads.active) - threads.assumed).forEach([&](int thread) {
    if (index.at(thread) > highest) wrong.add(thread);
  });
  if (wrong.none()) return true;
  const std::int64_t value = index.signedAt(wrong.first());
  const std::string lane = laneName(threads, wrong);
  if (value < 0 || !wrapHint(value).empty()) {
    machine.reporter.report(DiagnosticCode::OutOfBounds, at.span,
                            value < 0
                                ? fmt::format("the index of {} is {}, and an index cannot be negative", lane, value)
                                : fmt::format("the index of {} is {}{}", lane, value, wrapHint(value)));
  } else {
    machine.reporter.report(
        DiagnosticCode::Capacity, at.span,
        fmt::format("the index of {} is {}, which lies beyond any GPU's shared memory", lane, value));
  }
  blend(machine.threads, index, Value::unknownOf(index.type, faultReason), wrong);
  return false;
}

}  // namespace

std::optional<IndexExpression> findIndexExpression(const Parsed& parsed) {
  const Program& program = parsed.program;
  const auto script = parsed.source.stream.in(parsed.source.script);
  if (contains(script, "__shared__")) return std::nullopt;
  const auto last =
      std::ranges::find_if(program.body, [](const Stmt* stmt) { return stmt->kind != StmtKind::Declaration; });
  if (program.body.end() - last > 1) return std::nullopt;

  const std::optional<IndexExpression> parts = last != program.body.end() ? partsOf(parsed, **last) : IndexExpression{};
  if (!parts || (parts->line != nullptr && parts->access == nullptr)) return parts;
  const IndexExpression& found = *parts;
  // If another undeclared array is indexed, or this one twice as in `tile[tx][ty]`, the script is a fragment.
  const auto isOther = [&](const Expr& expr) {
    const bool inAccess =
        found.access != nullptr && isUndeclaredElement(*found.access) && found.access->span.holds(expr.span.begin);
    return isUndeclaredElement(expr) && !inAccess && parsed.source.script.holds(expr.span.begin);
  };
  return std::ranges::any_of(program.exprs, isOther) ? std::nullopt : std::optional(found);
}

int widthOf(const ExpressionOutline& outline) {
  if (matricesOf(outline.op) > 0) return 16;
  const int alignment = outline.elementBytes & -outline.elementBytes;
  return isLoadOrStore(outline.op) ? std::min<int>(alignment, widestAccess) : outline.elementBytes;
}

std::vector<Op> opsOf(const IndexExpression& expression, const ExpressionOutline& outline) {
  const bool updates = expression.assignment != nullptr && expression.assignment->op != Operator::None;
  return outline.op == Op::Store && updates ? std::vector{Op::Load, Op::Store} : std::vector{outline.op};
}

ExpressionOutline outlineOf(const Parsed& parsed, const IndexExpression& expression, const Settings& settings) {
  const TokenStream& stream = parsed.source.stream;
  const auto end = static_cast<std::uint32_t>(stream.files.front().text.size());
  ExpressionOutline outline{.whole = {0, end, end}, .index = {0, end, end}, .op = settings.op};
  if (expression.assignment != nullptr && groupOf(outline.op) == OpGroup::Load) outline.op = Op::Store;
  if (settings.element != nullptr) {
    outline.element = settings.elementName;
    outline.elementBytes = static_cast<int>(settings.element->size);
  } else if (matricesOf(outline.op) > 0) {
    outline.element = "uint4";
    outline.elementBytes = 16;
  }
  if (const auto why = whyUnavailable(outline.op, widthOf(outline), settings.arch))
    parsed.error(DiagnosticCode::Setting, *why, settings.opRange);
  if (expression.line == nullptr) return outline;

  const Stmt& inner = innermostOf(expression.line);
  TokenSpan index = inner.kind == StmtKind::Skipped ? inner.span : inner.written;
  outline.whole = stream.rangeOf(TokenSpan{expression.line->span.begin, index.end});
  if (expression.access != expression.index)
    index = {expression.access->left->span.end + 1, expression.access->span.end - 1};
  outline.index = stream.rangeOf(index);
  if (expression.condition != nullptr) outline.condition = stream.rangeOf(expression.line->written);
  return outline;
}

void runIndexExpression(const Parsed& parsed, const IndexExpression& expression, const ExpressionOutline& outline) {
  Machine& machine = parsed.machine;
  Threads& threads = machine.threads;
  const Expr* access = expression.access;
  const Type& element = machine.types.add({.kind = TypeKind::Inexact,
                                           .name = outline.element,
                                           .size = static_cast<std::uint64_t>(outline.elementBytes),
                                           .alignment = static_cast<std::uint32_t>(widthOf(outline))});
  const Value array = machine.memory.allocator.declareImplicit(
      access != expression.index ? access->left->text : "a", &element, access != nullptr ? access->span : TokenSpan{});
  if (access == nullptr) return;
  parsed.evaluator.runFragment(std::span(parsed.program.body).first(parsed.program.body.size() - 1));

  Assumption assumption;
  if (expression.condition != nullptr) {
    const Value condition = parsed.evaluator.valueOf(*expression.condition);
    const ConditionMasks masks = machine.alu.masksOf(condition);
    threads.active = masks.yes | masks.unsure;
    threads.assumed = threads.doubted = masks.unsure;
    assumption = Assumption::about(machine, masks.unsure, condition.unknown, *expression.condition);
  }
  threads.active = threads.active.inLanes(addressedLanes(outline.op));
  Value index = parsed.evaluator.integerIndex(parsed.evaluator.valueOf(*expression.index), *expression.index);
  const bool inBounds = checkIndices(machine, index, *expression.index, outline.elementBytes);
  const Value place = machine.alu.advanced(array, index, outline.elementBytes);

  // The stored values are not modelled, so all stores are marked as repeats and none is reported as a race.
  Access shape{.bytes = widthOf(outline), .repeats = &threads.active};
  for (const Op op : opsOf(expression, outline)) {
    shape.op = op;
    if (matricesOf(op) > 0) {
      machine.memory.issuer.issue(place, shape, *access);
    } else {
      machine.memory.issuer.issueWhole(place, shape, *access);
    }
    if (!inBounds) machine.recorder.site(machine.recorder.siteFor(*access, 0, op, shape.bytes)).faulty = true;
  }
  assumption.end(machine);
}

}  // namespace bankscope::script
