#include "script/machine/kernel_arguments.h"

#include <fmt/format.h>

#include "script/unseen/library_names.h"

namespace bankscope::script {
namespace {

/// An `arg` setting can name the members of a struct parameter only if the struct has at most this many scalars.
constexpr std::uint64_t mostArgumentScalars = 256;

}  // namespace

const Value* KernelArguments::supplied(std::string_view name) const {
  const auto found = supplied_.find(name);
  return found == supplied_.end() ? nullptr : &found->second;
}

const Value* KernelArguments::take(std::string_view name) {
  const Value* value = supplied(name);
  if (value != nullptr && !m_.isHost()) used_.emplace(name);
  return value;
}

Value KernelArguments::create(const Variable& parameter, std::uint32_t place, const Type* type, const Value* launched) {
  if (type->kind == TypeKind::Reference) type = type->target;
  const Buffer whole{.name = std::string(parameter.name), .place = place};
  const TokenSpan span = TokenSpan::of(parameter.nameToken);
  const Value object = m_.memory.locals.create(type, Space::Stack, m_.reasons.because(Cause::GlobalMemory, span));
  if (!type->isAggregate()) m_.memory.poke(object, 0, scalar(whole, type, span, launched));
  if (type->kind == TypeKind::Record && type->unknown == 0 && type->scalars <= mostArgumentScalars)
    fillMembers(object, whole, span);
  return object;
}

Value KernelArguments::scalar(Buffer part, const Type* type, TokenSpan span, const Value* launched) {
  Value value;
  if (type->isPointer()) {
    value = pointer(std::move(part), type, span, launched);
    value.alike = true;
    return value;
  }
  if (const Value* given = type->isArithmetic() ? take(part.name) : nullptr; given != nullptr && !m_.isHost())
    launched = given;
  if (!ignoresValues_ && launched != nullptr && launched->type != nullptr && launched->isUniform() &&
      type->isArithmetic()) {
    value = m_.alu.convert(*launched, type);
    value.form = m_.threads.freshSymbolic();
  } else {
    const Cause cause = type->isArithmetic() ? Cause::Argument : Cause::Unmodelled;
    value = Value::unknownOf(type, type->unknown != 0 ? type->unknown : m_.reasons.add({cause, part.name, span}));
  }
  value.alike = true;
  if (type->isIntegral() && !m_.isHost()) {
    integers_.push_back({part.name, value.isUniform() ? std::optional(value.signedAt(0)) : std::nullopt});
  }
  return value;
}

Value KernelArguments::pointer(Buffer part, const Type* type, TokenSpan span, const Value* launched) {
  part.type = scalarTypeOf(*type->target);
  part.isConst = type->pointee.isConst;
  if (m_.isHost() || ignoresValues_) return Value::unknownOf(type, m_.reasons.add({Cause::Pointer, part.name, span}));
  pointers_.insert(part.name);
  const auto isNull = [&](const Value& value) {
    return value.type != nullptr && (value.type->isIntegral() || value.type == m_.types.nullPointerType) &&
           value.isUniform() && value.bits == 0;
  };
  const auto given = supplied_.find(part.name);
  const bool isSetNull = given != supplied_.end() && isNull(given->second);
  if (isSetNull) used_.insert(part.name);
  if (isSetNull || (launched != nullptr && isNull(*launched) && !m_.memory.globals.isNamed(part)))
    return {.type = type, .form = m_.threads.freshSymbolic()};
  return m_.memory.globals.pointerTo(part, type, span);
}

void KernelArguments::fillMembers(const Value& place, const Buffer& whole, TokenSpan span) {
  for (const Member& member : place.type->members) {
    Buffer part = whole;
    if (!member.name.empty()) part.name += "." + std::string(member.name);
    part.offset += static_cast<std::uint32_t>(member.offset);
    const Value within = m_.memory.partOf(place, member.type, member.offset);
    if (member.type->kind == TypeKind::Record) fillMembers(within, part, span);
    if (!member.type->isAggregate()) m_.memory.poke(within, 0, scalar(part, member.type, span, nullptr));
  }
}

Value KernelArguments::deviceVariable(const Variable& variable, const Value& place) {
  const Type* type = place.type;
  const Buffer buffer{.name = std::string(variable.name),
                      .type = scalarTypeOf(*type),
                      .bytes = type->unknown == 0 && type->size > 0 ? std::optional(type->size) : std::nullopt,
                      .isConst = place.isConst || variable.inConstantMemory,
                      .isInitialized = variable.initializer != nullptr};
  if (buffer.isInitialized && !m_.memory.globals.isNamed(buffer)) return place;
  // Its declaration may run again, but it exists once.
  const auto [made, isNew] = deviceVariables_.try_emplace({&variable, type});
  if (isNew)
    made->second = Memory::pointee(
        m_.memory.globals.pointerTo(buffer, m_.types.pointerTo(type), TokenSpan::of(variable.nameToken)));
  made->second.qualify(place.qualifiers());
  made->second.alike = true;
  return made->second;
}

const Value* KernelArguments::undeclaredArray(const Expr& name) {
  if (const auto found = undeclaredArrays_.find(name.text); found != undeclaredArrays_.end()) return &found->second;
  const DataSetting* setting = dataForUndeclared(m_.memory.globals.memory().settings(), name, m_.reporter.stream());
  if (setting == nullptr || m_.isHost()) return nullptr;
  const std::optional<ScalarType> element = setting->suggestedType();
  if (!element) {
    throw Fatal(
        setting->diagnostic(Severity::Error, fmt::format("nothing declares '{0}', so raw bytes need a type, as in "
                                                         "data({0}, int, ...)",
                                                         name.text)),
        m_.reporter.stream().rangeOf(name.span));
  }
  const Value pointer = m_.memory.globals.pointerTo({.name = std::string(name.text), .type = element},
                                                    m_.types.pointerTo(typeFor(m_.types, *element)), name.span);
  return &(undeclaredArrays_[name.text] = pointer);
}

const DataSetting* dataForUndeclared(std::span<const DataSetting> settings, const Expr& name,
                                     const TokenStream& stream) {
  const DataSetting* found = nullptr;
  const bool takesDefault = stream.tokens[name.span.end].is("[") && !suggestsSharedMemory(name.text);
  for (const DataSetting& each : settings) {
    if (each.name == name.text || (each.isDefault() && takesDefault && (found == nullptr || found->isDefault())))
      found = &each;
  }
  return found;
}

}  // namespace bankscope::script
