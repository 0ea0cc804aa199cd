#include "toolchain/source_build.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "pipeline/kernel_choice.h"

namespace bankscope::toolchain {
namespace {

/// The kernel that a script means. A template exists in the cubin only if something uses it, so some must be asked for.
struct WantedKernel {
  /// There is none if neither a setting nor the source reader has one.
  std::optional<KernelName> name;
  /// How to ask nvcc for the instance, or empty if that cannot be done.
  std::string instance;
  /// Only nvcc can tell which symbol `instance` is, as for `scan<Item, 2 * N>`, or nothing else will have used it.
  bool mustBeMarked = false;
};

WantedKernel wantedKernelOf(const Handover& handover) {
  WantedKernel wanted;
  if (!handover.kernelSetting.empty()) wanted.name = KernelName::of(handover.kernelSetting);
  const std::optional<DeclaredKernel>& declared = handover.kernel;
  if (!wanted.name && declared) wanted.name = {.qualified = declared->name.qualified};
  if (!wanted.name) return wanted;

  KernelName& name = *wanted.name;
  if (declared) name.qualified = declared->name.qualified;
  const bool isTemplate = declared && declared->name.templateArguments;
  if (declared && declared->name.parameters && !isTemplate) name.parameters = declared->name.parameters;
  if (isTemplate && !name.templateArguments && !declared->isLaunched && declared->isFullyNamed)
    name.templateArguments.emplace();
  if (name.templateArguments && (!declared || declared->isFullyNamed)) {
    wanted.instance = name.instance();
    // A signature already spells the instance as its symbol does.
    wanted.mustBeMarked = !name.parameters;
  } else if (isTemplate) {
    const std::vector<std::string> given = name.templateArguments.value_or(std::vector<std::string>());
    name = declared->name;
    // An empty argument would agree with any instance, so one that the source reader cannot work out keeps its
    // spelling.
    for (std::size_t at = 0; at < std::min(given.size(), name.templateArguments->size()); ++at) {
      if ((*name.templateArguments)[at].empty()) (*name.templateArguments)[at] = given[at];
    }
    if (std::ranges::none_of(*name.templateArguments, &std::string::empty)) wanted.instance = name.instance();
  }
  return wanted;
}

/// CUB's headers add a kernel of their own to every file.
std::vector<std::string> ownKernelsOf(const Cubin& cubin) {
  std::vector<std::string> kernels = cubin.kernels;
  std::erase_if(kernels, [](const std::string& each) { return each.find("11EmptyKernel") != std::string::npos; });
  std::ranges::sort(kernels);
  return kernels;
}

std::vector<std::string> candidatesIn(const Cubin& cubin, const WantedKernel& wanted) {
  if (!cubin.marked.empty()) return {cubin.marked};
  std::vector<std::string> kernels = ownKernelsOf(cubin);
  if (!wanted.name) return kernels;
  std::vector<std::string> candidates;
  for (const std::size_t at : kernelsNamed(kernels, *wanted.name)) candidates.push_back(kernels[at]);
  return candidates;
}

tl::unexpected<BuildFailure> refuseKernel(const Cubin& cubin, std::span<const std::string> candidates,
                                          const WantedKernel& wanted, Handover& handover) {
  const std::optional<DeclaredKernel>& declared = handover.kernel;
  const Location place =
      handover.kernelSetting.empty() && declared ? Location::of(declared->heading) : handover.kernelLocation;
  const auto error = [&](std::string message) { return refuseSetting(handover, std::move(message), place); };
  if (declared && declared->name.templateArguments)
    handover.outline.missing.push_back({MissingOutline::Kind::TemplateArguments, declared->generic, declared->heading});
  if (!candidates.empty())
    return error(fmt::format("choose one of these kernels with kernel(...): {}", someOf(shortestNamesOf(candidates))));
  if (declared && declared->name.templateArguments)
    return error(fmt::format("nvcc needs the template's arguments; give them with kernel({})", declared->generic));
  const std::vector<std::string> names = shortestNamesOf(ownKernelsOf(cubin));
  if (declared) {
    return error(fmt::format("nvcc built no kernel '{0}'; if it is a template, name an instance with kernel({0}<...>)",
                             declared->name.plain()));
  }
  if (wanted.name) {
    return error(fmt::format("there is no kernel '{}'; nvcc built {}", wanted.name->instance(),
                             names.empty() ? "none" : someOf(names)));
  }
  return error("nvcc built no kernel; write a __global__ function, or name a template's instance with kernel(...)");
}

/// Adds the kernels that the source reader has not seen, and those that a plain name does not tell apart.
void addKernelsTo(Outline& outline, const Cubin& cubin) {
  if (outline.form != Form::SourceFile) return;
  const std::vector<std::string> kernels = ownKernelsOf(cubin);
  const std::vector<std::string> names = shortestNamesOf(kernels);
  const auto plainOf = [](const std::string& name) { return std::string(KernelName::of(name).plain()); };
  std::map<std::string, int> listed;
  for (const std::string& name : outline.kernels) ++listed[plainOf(name)];
  std::map<std::string, int> built;
  for (const std::string& symbol : kernels) built[plainOf(symbol)] += KernelName::of(symbol).templateArguments ? 0 : 1;
  const auto lacksSome = [&](const std::string& name) {
    return listed[plainOf(name)] < std::max(built[plainOf(name)], 1);
  };
  std::erase_if(outline.kernels, lacksSome);
  for (std::size_t at = 0; at < kernels.size(); ++at) {
    if (lacksSome(kernels[at])) outline.kernels.push_back(names[at]);
  }
}

}  // namespace

Result<MachineCode> machineCodeOf(const Toolkit& toolkit, NvccJob job, Handover& handover) {
  const WantedKernel wanted = wantedKernelOf(handover);
  if (wanted.mustBeMarked) job.instance = wanted.instance;
  Result<Cubin> cubin = compiled(toolkit, job);
  if (cubin && job.instance != wanted.instance && candidatesIn(*cubin, wanted).empty()) {
    job.instance = wanted.instance;
    cubin = compiled(toolkit, job);
  }
  if (!cubin) return tl::unexpected(cubin.error());
  addKernelsTo(handover.outline, *cubin);
  const std::vector<std::string> candidates = candidatesIn(*cubin, wanted);
  if (candidates.size() != 1) return refuseKernel(*cubin, candidates, wanted, handover);

  Result<sass::Listing> listing = listingOf(toolkit, *cubin, candidates.front());
  if (!listing) return tl::unexpected(listing.error());
  restoreFileNames(listing->sources, job);
  const bool isWrapped = handover.outline.form != Form::SourceFile;
  return MachineCode{.listing = std::move(*listing),
                     .name = isWrapped ? "" : std::string(KernelName::of(candidates.front()).plain())};
}

}  // namespace bankscope::toolchain
