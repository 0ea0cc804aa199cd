#include "script/handover/declared_kernel.h"

#include <algorithm>

#include "script/setup/kernel_names.h"
#include "script/setup/kernels.h"
#include "script/setup/launch_choice.h"
#include "script/values/scalar_bits.h"

namespace bankscope::script {
namespace {

/// Spells a template argument as a demangler does, or returns nothing where that is not certain.
std::string spellingOf(const Value& argument) {
  if (argument.type == nullptr) return "";
  if (argument.role == Role::Type) return argument.type->isArithmetic() ? argument.type->name : "";
  return argument.isUniform() && argument.type->isIntegral() ? std::to_string(argument.signedAt(0)) : "";
}

void addScalars(const Type& type, const std::string& name, std::uint64_t offset, DeclaredParameter& parameter) {
  constexpr std::size_t mostScalars = 256;
  std::vector<DeclaredScalar>& scalars = parameter.scalars;
  if (scalars.size() + parameter.buffers.size() >= mostScalars) return;
  for (const Member& member : type.members) {
    addScalars(*member.type, member.name.empty() ? name : fmt::format("{}.{}", name, member.name),
               offset + member.offset, parameter);
  }
  if (type.isPointer()) {
    parameter.buffers.push_back({.name = name,
                                 .offset = static_cast<std::uint32_t>(offset),
                                 .type = scalarTypeOf(*type.target),
                                 .isConst = type.pointee.isConst});
  }
  if (!type.isArithmetic()) return;
  using Kind = DeclaredScalar::Kind;
  Kind kind = type.kind == TypeKind::Real ? Kind::Real : Kind::Untracked;
  if (type.isIntegral()) kind = type.kind == TypeKind::Bool ? Kind::Bool : Kind::Integer;
  scalars.push_back({name, kind, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(type.size)});
}

std::optional<GivenNumber> numberPassed(const Value& passed, const Type& parameter) {
  if (passed.type == nullptr) return std::nullopt;
  if (parameter.isArithmetic() && passed.isUniform()) return numberOf(passed);
  // The only integer that converts to a pointer is 0.
  const bool isNull = passed.type->isIntegral() || passed.type->name == "nullptr_t";
  return parameter.kind == TypeKind::Pointer && isNull ? std::optional(GivenNumber{}) : std::nullopt;
}

}  // namespace

GivenNumber numberOf(const Value& value) {
  return {.isReal = value.type->kind == TypeKind::Real,
          .bytes = static_cast<std::uint32_t>(value.type->size),
          .integer = value.signedAt(0),
          .real = realFrom(value.bits, *value.type)};
}

const Function* kernelMeant(const Parsed& parsed, const ScriptForm& form, const Settings& settings) {
  std::vector<const Function*> kernels = form.kernels;
  std::erase_if(kernels, [](const Function* each) { return !each->isKernel || each->specializes; });
  if (settings.kernelText.empty()) {
    if (const Function* first = firstWithSharedMemory(parsed, kernels)) return first;
    return kernels.empty() || form.hasLostKernel ? nullptr : kernels.front();
  }
  const KernelName wanted = KernelName::of(settings.kernelText);
  kernels = kernelsNamed(parsed, kernels, wanted);
  // The name may be that of a kernel which only nvcc can see.
  std::erase_if(kernels, [&](const Function* each) {
    return !("::" + qualifiedNameOf(parsed.program, *each)).ends_with("::" + wanted.qualified) ||
           (wanted.parameters && wanted.parameters->size() != each->parameters.size());
  });
  return kernels.size() == 1 ? kernels.front() : nullptr;
}

DeclaredKernel describeKernel(const Parsed& parsed, const ScriptForm& form, const Function& kernel,
                              const Settings& settings, const std::optional<HostLaunch>& launch) {
  const std::span<const TemplateParameter> generic = kernel.descriptor().parameters;
  const std::size_t named =
      KernelName::of(settings.kernelText).templateArguments.value_or(std::vector<std::string>()).size();
  DeclaredKernel declared{.name = {.qualified = qualifiedNameOf(parsed.program, kernel)},
                          .generic = nameWithParameters(parsed, form.kernels, kernel),
                          .isFullyNamed = std::ranges::all_of(
                              generic.subspan(std::min(named, generic.size())),
                              [](const TemplateParameter& each) { return each.defaultArgument != nullptr; }),
                          .isLaunched = launch.has_value(),
                          .heading = inFiles(parsed.source.stream.rangeOf(TokenSpan::of(kernel.nameToken)))};
  for (const Variable* parameter : kernel.parameters) declared.parameters.push_back({std::string(parameter->name)});
  if (distinctNameOf(parsed, form.kernels, kernel).parameters)
    declared.name.parameters = resolvedParametersOf(parsed, kernel);
  if (!generic.empty()) declared.name.templateArguments.emplace(generic.size());
  // With arguments that only nvcc understands, the defaults and the host's launch would describe another instance.
  if (settings.templateArguments.size() < named || settings.templateArguments.size() > generic.size()) return declared;

  const std::span<const Argument> launched = argumentsOf(launch);
  parsed.evaluator.attempt([&] {
    const KernelSignature signature = parsed.evaluator.signatureOf(kernel, settings.templateArguments, launched);
    for (std::size_t at = 0; at < generic.size(); ++at)
      (*declared.name.templateArguments)[at] = spellingOf(signature.templateArguments[at]);
    for (std::size_t at = 0; at < kernel.parameters.size(); ++at) {
      const Type& type = *signature.parameters[at];
      DeclaredParameter& parameter = declared.parameters[at];
      if (type.unknown != 0) continue;
      parameter.bytes = type.size;
      addScalars(type, parameter.name, 0, parameter);
      if (at < launched.size()) parameter.launched = numberPassed(launched[at].value, type);
    }
  });
  return declared;
}

}  // namespace bankscope::script
