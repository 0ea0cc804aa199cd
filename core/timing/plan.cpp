#include "timing/plan.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "pipeline/kernel_call.h"
#include "timing/buffers.h"
#include "trace/bytes.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

/// With fewer waves of blocks, the start and the end of a launch would be much of its time.
constexpr std::uint32_t waves = 16;

Diagnostic refusal(std::string message) { return {.code = DiagnosticCode::Setting, .message = std::move(message)}; }

std::optional<Diagnostic> whyArgumentIsMissing(const PlannedCall& call, const sass::KernelRun& run) {
  if (run.missingParameters.empty()) return std::nullopt;
  const auto place = static_cast<std::size_t>(run.missingParameters.front());
  std::vector<std::string> names;
  for (const PlannedCall::Unset& unset : call.unset) {
    if (unset.place == place && unset.scalar.kind != DeclaredScalar::Kind::Real) names.push_back(unset.scalar.name);
  }
  if (names.size() > 1) {
    return refusal(
        fmt::format("where the kernel reads and writes depends on some of {}; give those values with arg(...)",
                    fmt::join(names, ", ")));
  }
  const std::string& own = call.call.arguments[place].name;
  if (names.empty()) names.push_back(own.empty() ? std::to_string(place) : own);
  return refusal(fmt::format(
      "where the kernel reads and writes depends on the argument '{0}'; give it a value with arg({0}, ...)", names[0]));
}

std::uint64_t bitsOfOne(const DeclaredScalar& scalar) {
  const bool isReal = scalar.kind == DeclaredScalar::Kind::Real || scalar.kind == DeclaredScalar::Kind::Untracked;
  return bitsOf(std::int64_t{1}, {isReal ? ScalarType::Kind::Float : ScalarType::Kind::Signed, scalar.bytes});
}

/// No address depends on the numbers that are still unset. They become 1, since 0 would often blank the output.
void setParameters(const PlannedCall& call, GridPlan& plan) {
  KernelJob& kernel = plan.job.kernels.front();
  for (const sass::Argument& argument : call.call.arguments) {
    std::string& bytes = kernel.parameters.emplace_back();
    for (const std::optional<std::uint8_t> byte : argument.bytes) bytes += static_cast<char>(byte.value_or(0));
  }
  std::vector<std::string> names;
  for (const auto& [place, scalar] : call.unset) {
    const auto isThere = [&](const PointerSlot& slot) { return slot.place == place && slot.offset == scalar.offset; };
    if (scalar.bytes > 8 || std::ranges::any_of(kernel.pointers, isThere)) continue;
    // Eight bytes of no known type may be a pointer, which had better be null than 1.
    const bool mayBePointer = scalar.bytes == 8 && scalar.name == std::to_string(place);
    if (mayBePointer) continue;
    const std::uint64_t one = bitsOfOne(scalar);
    std::memcpy(&kernel.parameters[place][scalar.offset], &one, scalar.bytes);
    names.push_back(scalar.name);
  }
  if (names.empty()) return;
  plan.launch.notes.push_back(
      fmt::format("No value is given for {}, so 1 is passed; give one with arg(...).", fmt::join(names, ", ")));
}

void noteSharedCycles(const GridSurvey& survey, const Device& device, GridLaunch& launch) {
  const Trace& trace = survey.run.trace;
  const auto isUnknown = [](const Site& site) { return site.unknownRequests > 0; };
  if (survey.stoppedBecause || std::ranges::any_of(trace.sites, isUnknown)) return;
  const Counts counts = reportOn(trace).totals.all();
  const double blocks = std::max(1.0, static_cast<double>(survey.busyBlocks) / device.multiprocessors);
  launch.sharedCycles = blocks * static_cast<double>(counts.cycles);
  if (std::ranges::any_of(trace.sites, &Site::assumed))
    launch.notes.emplace_back("The share of shared memory rests on a guess at branches that depend on the data.");
  if (counts.sectors > counts.distinctSectors)
    launch.notes.emplace_back("Copies also fetch some sectors twice. What that costs is not in the share.");
}

void addCode(GridPlan& plan, KernelJob kernel, const sass::Listing& listing) {
  kernel.code = static_cast<int>(plan.parts.size());
  kernel.symbol = listing.kernels.front().symbol;
  plan.parts.push_back(listing.cubin);
  plan.job.kernels.push_back(std::move(kernel));
}

}  // namespace

std::optional<Diagnostic> whyNotRunnable(const Analysis& exact) {
  if (exact.outline.form != Form::SourceFile && exact.outcome() != Outcome::Broken)
    return refusal("only a whole kernel can be timed, and this script has no __global__ function");
  // A kernel that is too long to analyse can still be timed.
  for (const Diagnostic& each : exact.leading().report.diagnostics) {
    if (outcomeOf(each) == Outcome::Broken && (!exact.call || each.code != DiagnosticCode::Limit)) return each;
  }
  if (!exact.listing->cubin) return refusal("a listing cannot be run; give the cubin, the PTX or the source");
  if (exact.call->isBlockGuessed) return refusal("nothing gives the kernel's block; give it with block(...)");
  return std::nullopt;
}

tl::expected<GridPlan, Diagnostic> planGrid(const Analysis& exact, const Device& device, const std::stop_token& stop) {
  sass::KernelCall call = exact.call->call;
  GridPlan plan{.launch = {.kernel = call.name, .block = call.block}, .job = {.device = device.index}};
  if (!call.isGridGiven) {
    call.grid = {.x = waves * device.multiprocessors * std::max(exact.compiled.report.occupancy.blocks, 1)};
    plan.launch.notes.push_back(fmt::format("No grid is given, so {} fill the GPU {} times; give one with grid(...).",
                                            counted(call.grid.x, "block"), waves));
  }
  plan.launch.grid = call.grid;

  const GridSurvey survey = surveyGrid(*exact.listing, call, stop);
  if (const std::optional<Diagnostic> missing = whyArgumentIsMissing(*exact.call, survey.run))
    return tl::unexpected(*missing);
  if (!survey.run.addressData.empty()) {
    return tl::unexpected(refusal(
        fmt::format("where the kernel reads and writes depends on what '{0}' holds; give that with data({0}, ...)",
                    survey.run.addressData.front().name)));
  }
  addCode(plan,
          {.grid = {call.grid.x, call.grid.y, call.grid.z},
           .block = {call.block.x, call.block.y, call.block.z},
           .dynamicBytes = static_cast<std::uint32_t>(survey.dynamicBytes)},
          *exact.listing);
  if (const auto added = addBuffers(plan, *exact.call, survey, stop); !added) return tl::unexpected(added.error());
  setParameters(*exact.call, plan);
  noteSharedCycles(survey, device, plan.launch);
  return plan;
}

void addVersion(GridPlan& plan, const Analysis& original, const Analysis& version) {
  KernelJob kernel = plan.job.kernels.front();
  kernel.dynamicBytes += version.launch().dynamicBytes - original.launch().dynamicBytes;
  addCode(plan, std::move(kernel), *version.listing);
}

}  // namespace bankscope
