#include <algorithm>
#include <ranges>

#include "script/eval/evaluator.h"

namespace bankscope::script {
namespace {

constexpr std::size_t mostLaunches = 1000;
/// Of a struct that a kernel takes, the members can be named in `arg` if it is no larger than this.
constexpr std::uint64_t mostArgumentScalars = 256;

}  // namespace

std::vector<HostLaunch> Evaluator::findLaunches() {
  if (std::ranges::any_of(program_.body, &Stmt::launches)) {
    for (const Stmt* stmt : program_.body) attempt([&] { execute(*stmt); });
    resetFile();
  }
  // Callers stand below what they call, and know more.
  for (const Function& function : std::views::reverse(program_.functions)) {
    if (!function.launches || function.isKernel || function.layout().outer != file_.layout) continue;
    attempt([&] { runKernel(function, {}, {}); });
  }
  return std::move(launches_);
}

std::optional<Dim3> Evaluator::dimensionsOf(const Expr& expr) {
  const Type* type = m_.types.builtin("dim3");
  const Value shape = construct(type, std::array{argumentFrom(expr)}, expr);
  std::array<std::uint32_t, 3> parts{};
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const auto bits = m_.alu.commonBits(m_.memory.peek(shape, 4 * at, m_.types.unsignedType, expr));
    if (!bits) return std::nullopt;
    parts[at] = static_cast<std::uint32_t>(*bits);
  }
  return Dim3{parts[0], parts[1], parts[2]};
}

Value Evaluator::recordLaunch(const Expr& expr) {
  const auto& shape = expr.right->items;
  if (m_.threads.active.none() || shape.size() < 2 || launches_.size() >= mostLaunches) return m_.nothing();
  if (!isHost()) {
    m_.reporter.unsupported(expr.span, "a launch from device code");
    return m_.nothing();
  }
  HostLaunch launch{.kernel = expr.left->text,
                    .templateArguments = templateArguments(*expr.left),
                    .grid = dimensionsOf(*shape[0]),
                    .block = dimensionsOf(*shape[1]),
                    .dynamicBytes = 0,
                    .span = shape[1]->span};
  ReasonId ignored = 0;
  if (shape.size() > 2) launch.dynamicBytes = constantOf(*shape[2], ignored);
  for (const Expr* item : expr.items) {
    const Value value = valueOf(*item);
    const auto bits = value.type->isArithmetic() ? m_.alu.commonBits(value) : std::nullopt;
    Argument& argument = launch.arguments.emplace_back(
        Argument{bits ? Value::constant(value.type, *bits) : Value::unknownOf(value.type, Reporter::untracked), item});
    // What the host does not know is left for the kernel to ask for, in its own words.
    const Type* core = value.type->isPointer() ? value.type->target : value.type;
    if (core->kind == TypeKind::Unknown) argument.value = {};
  }
  for (Value& argument : launch.templateArguments) {
    if (argument.unknown != 0 || argument.type->kind == TypeKind::Unknown) argument = {};
  }
  launches_.push_back(std::move(launch));
  return m_.nothing();
}

Value Evaluator::scalarArgument(const std::string& name, const Type* type, const Variable& parameter,
                                const Value* launched) {
  if (const auto given = arguments_.find(name); given != arguments_.end() && !isHost()) launched = &given->second;
  Value value;
  if (launched != nullptr && launched->type != nullptr && launched->isUniform() && type->isArithmetic()) {
    value = m_.alu.convert(*launched, type);
    value.form = m_.threads.newVariable();
  } else {
    const TokenSpan span{parameter.nameToken, parameter.nameToken + 1};
    const bool curable = type->isArithmetic();
    value = Value::unknownOf(
        type, type->unknown != 0 ? type->unknown
                                 : m_.reporter.add({curable ? Cause::Argument : Cause::Untracked,
                                                    curable ? name : "where the pointer '" + name + "' leads", span}));
  }
  value.alike = true;
  if (type->isIntegral() && !isHost()) {
    integerArguments_.push_back({name, value.isUniform() ? std::optional(value.signedAt(0)) : std::nullopt});
  }
  return value;
}

void Evaluator::supplyMembers(const Value& place, const std::string& path, const Variable& parameter) {
  for (const Member& member : place.type->members) {
    const std::string name = member.name.empty() ? path : path + "." + std::string(member.name);
    const Value part = partOf(place, member.type, member.offset);
    if (member.type->kind == TypeKind::Record) supplyMembers(part, name, parameter);
    if (!member.type->isAggregate()) m_.memory.poke(part, 0, scalarArgument(name, member.type, parameter, nullptr));
  }
}

Value Evaluator::kernelArgument(const Variable& parameter, const Value* launched) {
  const Type* type = decayed(typeOf(*parameter.type));
  if (type->kind == TypeKind::Reference) type = type->target;
  const std::string name(parameter.name);
  const ReasonId reason = m_.reporter.because(Cause::GlobalMemory, {parameter.nameToken, parameter.nameToken + 1});
  const Value place = m_.memory.locals.create(type, Space::Stack, reason);
  if (!type->isAggregate()) m_.memory.poke(place, 0, scalarArgument(name, type, parameter, launched));
  if (type->kind == TypeKind::Record && type->unknown == 0 && type->scalars <= mostArgumentScalars)
    supplyMembers(place, name, parameter);
  return place;
}

void Evaluator::runKernel(const Function& kernel, std::span<const Value> templateArguments,
                          std::span<const Argument> launched) {
  // Lambdas and structs inside it keep pointing to its frame.
  Frame& frame = instances_[{reinterpret_cast<std::uintptr_t>(&kernel)}];
  frame.reset(kernel.layout(), &file_);
  const Scoped inside(frame_, &frame);
  const Scoped carving(kernelLayout_, frame.layout);
  bindTemplate(frame, templateArguments);
  deduceFrom(kernel, launched, frame);
  completeTemplate(frame);
  for (std::size_t at = 0; at < kernel.parameters.size(); ++at) {
    const Variable& parameter = *kernel.parameters[at];
    frame.slots[parameter.symbol->slot] =
        kernelArgument(parameter, at < launched.size() ? &launched[at].value : nullptr);
  }
  Call call{.isKernel = true};
  runBody(kernel, call);
}

void Evaluator::runFragment(std::span<const Stmt* const> body) {
  for (const Stmt* stmt : body) {
    if (m_.threads.active.any()) execute(*stmt);
  }
  outermost_.returning.doubt.end(m_);
}

}  // namespace bankscope::script
