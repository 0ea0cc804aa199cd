#include "script/machine/kernel_arguments.h"

#include <fmt/format.h>

namespace bankscope::script {
namespace {

/// An `arg` setting can name the members of a struct parameter only if the struct has at most this many scalars.
constexpr std::uint64_t mostArgumentScalars = 256;

}  // namespace

const Value* KernelArguments::supplied(std::string_view name) const {
  const auto found = supplied_.find(name);
  return found == supplied_.end() ? nullptr : &found->second;
}

Value KernelArguments::create(const Variable& parameter, const Type* type, const Value* launched) {
  if (type->kind == TypeKind::Reference) type = type->target;
  const std::string name(parameter.name);
  const ReasonId reason = m_.reasons.because(Cause::GlobalMemory, TokenSpan::of(parameter.nameToken));
  const Value place = m_.memory.locals.create(type, Space::Stack, reason);
  if (!type->isAggregate()) m_.memory.poke(place, 0, scalar(name, type, parameter, launched));
  if (type->kind == TypeKind::Record && type->unknown == 0 && type->scalars <= mostArgumentScalars)
    fillMembers(place, name, parameter);
  return place;
}

Value KernelArguments::scalar(const std::string& name, const Type* type, const Variable& parameter,
                              const Value* launched) {
  if (const Value* given = supplied(name); given != nullptr && !m_.isHost()) launched = given;
  Value value;
  if (!ignoresValues_ && launched != nullptr && launched->type != nullptr && launched->isUniform() &&
      type->isArithmetic()) {
    value = m_.alu.convert(*launched, type);
    value.form = m_.threads.freshSymbolic();
  } else {
    const TokenSpan span = TokenSpan::of(parameter.nameToken);
    const bool curable = type->isArithmetic();
    value = Value::unknownOf(
        type, type->unknown != 0
                  ? type->unknown
                  : m_.reasons.add({curable ? Cause::Argument : Cause::Untracked,
                                    curable ? name : fmt::format("where the pointer '{}' leads", name), span}));
  }
  value.alike = true;
  if (type->isIntegral() && !m_.isHost()) {
    integers_.push_back({name, value.isUniform() ? std::optional(value.signedAt(0)) : std::nullopt});
  }
  return value;
}

void KernelArguments::fillMembers(const Value& place, const std::string& path, const Variable& parameter) {
  for (const Member& member : place.type->members) {
    const std::string name = member.name.empty() ? path : path + "." + std::string(member.name);
    const Value part = m_.memory.partOf(place, member.type, member.offset);
    if (member.type->kind == TypeKind::Record) fillMembers(part, name, parameter);
    if (!member.type->isAggregate()) m_.memory.poke(part, 0, scalar(name, member.type, parameter, nullptr));
  }
}

}  // namespace bankscope::script
