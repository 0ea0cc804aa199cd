#include "sass/recorder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/phases.h"
#include "model/rounding.h"
#include "trace/numbers.h"

namespace bankscope::sass {
namespace {

/// This is more than any GPU has, and no request has an address past it.
constexpr Address addressLimit = 1 << 20;
constexpr std::size_t mostDiagnostics = 50;

Severity severityOf(DiagnosticCode code) {
  if (code == DiagnosticCode::Unsupported || code == DiagnosticCode::NoSharedAccess) return Severity::Warning;
  return code <= DiagnosticCode::RacesUnchecked ? Severity::Note : Severity::Error;
}

}  // namespace

Recorder::Recorder(const Listing& listing, const Kernel& kernel, const KernelCall& call,
                   std::span<const Instruction> code, const Reasons& reasons)
    : listing_(listing),
      call_(call),
      code_(code),
      reasons_(reasons),
      allocation_(allocationOf(listing, kernel)),
      uses_(code.size()) {
  const std::uint64_t most = allocation_.mayBeDynamic ? listing.arch.capacity.blockBytes : kernel.staticBytes;
  limit_ =
      std::min<std::uint64_t>(call.dynamicBytes ? allocation_.dynamicBase + *call.dynamicBytes : most, addressLimit);
  header_ = {.reader = Reader::MachineCode,
             .compiler = listing.compiler,
             .sources = listing.sources,
             .launch = {.arch = listing.arch,
                        .kernel = call.name,
                        .block = call.block,
                        .grid = call.grid,
                        .blockIndex = call.blockIndex,
                        .staticBytes = kernel.staticBytes,
                        .dynamicBytes = call.dynamicBytes.value_or(0),
                        .registers = kernel.registers}};
}

Site& Recorder::siteOf(const Instruction& instruction, Op op, int bytes) {
  std::optional<SiteId>& site = uses_[indexOf(instruction)].site;
  if (!site) {
    const ListedInstruction& listed = *instruction.listed;
    site = builder_.addSite({.location = listed.location,
                             .text = listed.text,
                             .op = op,
                             .bytes = bytes,
                             .estimate = instruction.has("CAST") || precedesSpin(instruction) ||
                                         (isWideCopy(op, bytes) && !instruction.has("BYPASS")),
                             .pc = listed.pc});
    if (const std::optional<std::string> why = whyUnavailable(op, bytes, listing_.arch)) {
      stop(DiagnosticCode::Unsupported, &instruction, fmt::format("{} cannot be costed: {}", quoted(listed), *why));
    }
  }
  return builder_.sites()[*site];
}

bool Recorder::precedesSpin(const Instruction& load) const {
  if (!load.mnemonic.starts_with("LDS") && load.role != Role::GenericLoad) return false;
  // The loop holds only the load, the arithmetic and the swap.
  const std::span<const Instruction> rest = code_.subspan(indexOf(load) + 1);
  for (const Instruction& next : rest.first(std::min<std::size_t>(rest.size(), 24))) {
    if (next.role != Role::Compute) return next.has("CAST") && next.role != Role::Unknown;
  }
  return false;
}

Request Recorder::prepare(const Instruction& instruction, const Warp& warp, Op op, int bytes, const Truths& lanes,
                          const Words& address) {
  Request request{.op = op, .bytes = bytes};
  const LaneMask active = ~lanes.off & addressedLanes(op);
  isCostable_ = false;
  if (active == 0) return request;

  // An address has 24 bits. From 9.0, those above them number the block within its cluster.
  const std::uint32_t first = firstSharedAddress(listing_.arch);
  request.active = active & address.known;
  for (int lane = 0; lane < warpLanes; ++lane) {
    const auto offset = static_cast<Address>(static_cast<std::int32_t>((address.of[lane] - first) << 8) >> 8);
    request.address[lane] = hasLane(request.active, lane) ? offset : 0;
  }

  Site& site = siteOf(instruction, op, bytes);
  const LaneMask doubtful = active & ~lanes.on;
  isAssumed_ = doubtful != 0 || (active & warp.assumed) != 0;
  site.assumed |= isAssumed_;
  checkBounds(instruction, warp, request, isAssumed_ ? 0 : request.active);
  if (!address.knows(active)) {
    needs(address.causes);
    unknownAddressCauses_ |= address.causes;
    if (isFirst(DiagnosticCode::UnknownValue, instruction)) {
      report(DiagnosticCode::UnknownValue, &instruction,
             fmt::format("the address of {} depends on {}", quoted(*instruction.listed),
                         reasons_.explanationOf(address.causes)));
    }
  } else if (doubtful != 0) {
    needs(lanes.causes);
    if (isFirst(DiagnosticCode::Assumed, instruction)) {
      report(DiagnosticCode::Assumed, &instruction,
             fmt::format("every thread is assumed to run {}, whose predicate depends on {}",
                         quoted(*instruction.listed), reasons_.explanationOf(lanes.causes)));
    }
  }
  if (address.knows(active)) reportPremises(instruction, address.causes | (doubtful == 0 ? lanes.causes : 0));
  isCostable_ = request.active == active && !lacksMatrixLanes(request) && !isStopped_;
  site.unknownRequests += isCostable_ ? 0 : 1;
  return request;
}

void Recorder::checkBounds(const Instruction& instruction, const Warp& warp, Request& request, LaneMask certain) {
  // The compiler may widen a load over the padding after the last array.
  const Address limit = request.op == Op::Load ? roundedUp(limit_, request.bytes) : limit_;
  Use& use = uses_[indexOf(instruction)];
  for (const int lane : LanesOf(request.active)) {
    const Address address = request.address[lane];
    const bool isOutside = std::uint64_t{address} + request.bytes > limit;
    if (!isOutside && (address & (request.bytes - 1)) == 0) {
      use.begin = std::min(use.begin, address);
      use.end = std::max(use.end, address + request.bytes);
      continue;
    }
    builder_.sites()[*use.site].faulty = true;
    const DiagnosticCode code = isOutside ? DiagnosticCode::OutOfBounds : DiagnosticCode::Misaligned;
    if (hasLane(certain, lane) && isFirst(code, instruction)) {
      const std::string access =
          fmt::format("{} moves {} at byte {}", threadName(call_.block, warp.number * warpLanes + lane),
                      counted(request.bytes, "byte"), static_cast<std::int32_t>(address));
      report(code, &instruction,
             isOutside ? fmt::format("{} is out of bounds: {}, and the block has {}", quoted(*instruction.listed),
                                     access, counted(limit_, "byte"))
                       : fmt::format("{} is misaligned: {}, which is not a multiple of {}", quoted(*instruction.listed),
                                     access, request.bytes));
    }
    if (address >= addressLimit) {
      request.switchOff(lane);
    } else {
      request.address[lane] = address & -request.bytes;
    }
  }
}

void Recorder::record(const Instruction& instruction, const Warp& warp, const Request& request, LaneMask repeats) {
  if (!isCostable_) return;
  const SiteId site = *uses_[indexOf(instruction)].site;
  builder_.addRequest({.site = site,
                       .pattern = builder_.intern(request),
                       .repeats = repeats,
                       .warp = static_cast<std::uint16_t>(warp.number),
                       .assumed = isAssumed_,
                       .isVolatile = request.op == Op::Load && builder_.sites()[site].estimate});
  checkLimits(instruction);
}

void Recorder::recordCopySync(const Instruction& instruction, const Warp& warp, CopySync::Kind kind,
                              std::uint32_t groupsLeft) {
  const CopySync sync{.kind = kind,
                      .groupsLeft = groupsLeft,
                      .warp = static_cast<std::uint16_t>(warp.number),
                      .location = instruction.listed->location};
  if (builder_.addCopySync(sync)) checkLimits(instruction);
}

void Recorder::checkLimits(const Instruction& instruction) {
  if (++requests_ > limits::requests) {
    stop(DiagnosticCode::Limit, &instruction,
         fmt::format("the block issues more than {} million requests; if this loop does end, give it a smaller bound{}",
                     limits::requests / 1'000'000, call_.adviceOnLimit));
  } else if (builder_.patternCount() > limits::distinctRequests) {
    stop(DiagnosticCode::Limit, &instruction,
         fmt::format("the block issues more than {} different requests", grouped(limits::distinctRequests)));
  }
}

void Recorder::giveUpOnRaces(const Instruction& instruction, std::string_view because) {
  if (!std::exchange(header_.hasAllBarriers, false)) return;
  report(DiagnosticCode::RacesUnchecked, &instruction, fmt::format("races were not looked for, since {}", because));
}

void Recorder::reportAssumption(const Instruction& branch, Causes causes, std::span<const std::uint32_t> accesses) {
  header_.complete = false;
  needs(causes);
  if (!std::exchange(uses_[indexOf(branch)].isAssumed, true)) {
    for (const std::uint32_t access : accesses) uses_[access].isAssumed = true;
  }
  if (!isFirst(DiagnosticCode::Assumed, branch)) return;
  report(DiagnosticCode::Assumed, &branch,
         fmt::format(
             "every thread is assumed to run what the branch at {:#x} guards, and only once, since it depends on {}",
             branch.listed->pc, reasons_.explanationOf(causes)));
}

void Recorder::reportPremises(const Instruction& instruction, Causes marks) {
  const Causes fresh = marks & cause::premises & ~reportedPremises_;
  if (fresh == 0) return;
  reportedPremises_ |= fresh;
  const auto say = [&](Causes premise, std::string message) {
    if ((fresh & premise) != 0) report(DiagnosticCode::Assumed, &instruction, std::move(message));
  };
  say(cause::defaultGrid,
      fmt::format("the count rests on gridDim, which is taken as {}; give it with grid(...)", shapeText(call_.grid)));
  say(cause::initialiser,
      "the count rests on the initial value of a __constant__ variable, which the host could replace");
  say(cause::buffer,
      "the count rests on a pointer being aligned, not null and apart from the others; for a null one, give nullptr "
      "with arg(...)");
}

void Recorder::reportEstimatedCopy(const Instruction& copy, Causes causes) {
  const std::optional<SiteId> site = uses_[indexOf(copy)].site;
  if (!site || !isCostable_) return;
  builder_.sites()[*site].estimate = true;
  needs(causes);
  if (causes == 0 || !isFirst(DiagnosticCode::NotCosted, copy)) return;
  report(DiagnosticCode::Assumed, &copy,
         fmt::format("the cost of this copy is an estimate, since its global address depends on {}",
                     reasons_.explanationOf(causes)));
}

void Recorder::stop(const Diagnostic& error, const Instruction* at) {
  if (isStopped_) return;
  stop(error.code, at, error.message);
  if (error.location.file) header_.diagnostics.back().location = error.location;
}

void Recorder::stop(DiagnosticCode code, const Instruction* at, std::string message) {
  if (std::exchange(isStopped_, true)) return;
  header_.complete = false;
  report(code, at, std::move(message));
}

bool Recorder::isFirst(DiagnosticCode code, const Instruction& instruction) {
  const std::uint32_t bit = 1U << static_cast<int>(code);
  std::uint32_t& reported = uses_[indexOf(instruction)].reported;
  if ((std::exchange(reported, reported | bit) & bit) != 0) return false;
  const Location& location = instruction.listed->location;
  const Location place = listing_.sources.inScript(location).value_or(location);
  const bool hasRoom = header_.diagnostics.size() < mostDiagnostics || severityOf(code) == Severity::Error;
  return hasRoom && reported_.emplace(code, Location{.file = place.file, .line = place.line}).second;
}

void Recorder::report(DiagnosticCode code, const Instruction* at, std::string message) {
  header_.diagnostics.push_back(
      {severityOf(code), code, std::move(message), at != nullptr ? at->listed->location : Location()});
}

void Recorder::addArrays() {
  Address touched = 0;
  for (const Use& use : uses_) touched = std::max(touched, use.end);
  Launch& launch = header_.launch;
  if (!call_.dynamicBytes && allocation_.mayBeDynamic && touched > allocation_.dynamicBase) {
    launch.dynamicBytes = touched - allocation_.dynamicBase;
    report(DiagnosticCode::Assumed, nullptr,
           fmt::format("the size of the dynamic shared memory is not given, so it is taken as the {} bytes that are "
                       "touched; give it with dynamic_smem(...)",
                       launch.dynamicBytes));
  }
  header_.arrays =
      arraysOf(allocation_, std::min<std::uint64_t>(launch.dynamicBytes, addressLimit), call_.declaredArrays);
  for (const Use& use : uses_) {
    if (!use.site) continue;
    Site& site = builder_.sites()[*use.site];
    site.array = arrayHolding(header_.arrays, use.begin, use.end, site.bytes);
    site.assumed |= use.isAssumed;
  }
  guessElements(header_.arrays, builder_.sites());
}

void Recorder::addUncosted() {
  std::set<std::string_view> names;
  const Instruction* first = nullptr;
  for (const Instruction& instruction : code_) {
    const std::int64_t times = uses_[indexOf(instruction)].uncostedTimes;
    if (times == 0) continue;
    header_.uncosted.push_back({instruction.listed->location, instruction.listed->text, instruction.listed->pc, times});
    names.insert(instruction.mnemonic.substr(0, instruction.mnemonic.find('.')));
    if (first == nullptr) first = &instruction;
  }
  if (first == nullptr) return;
  report(DiagnosticCode::NotCosted, first,
         fmt::format("{} to shared memory in a way for which no rule is known, and {} in no count: {}",
                     header_.uncosted.size() == 1 ? "1 instruction gets"
                                                  : counted(std::ssize(header_.uncosted), "instruction") + " get",
                     header_.uncosted.size() == 1 ? "is" : "are", fmt::join(names, ", ")));
}

KernelRun Recorder::finish(const GlobalMemory& memory) && {
  addArrays();
  addUncosted();
  const std::uint64_t bytes = header_.launch.sharedBytes();
  if (const int most = listing_.arch.capacity.blockBytes; std::cmp_greater(bytes, most)) {
    report(DiagnosticCode::Capacity, nullptr,
           fmt::format("the block needs {} bytes of shared memory, and on {} it can have {}", bytes,
                       smName(listing_.arch.capability), most));
  }
  if (builder_.sites().empty() && header_.diagnostics.empty()) {
    report(DiagnosticCode::NoSharedAccess, nullptr, "as compiled, this block makes no access to shared memory");
  }
  builder_.sortSites([&](SiteId site) { return builder_.sites()[site].pc; });
  memory.finish(header_);
  KernelRun run{.trace = std::move(builder_).finish(std::move(header_)),
                .missingParameters = reasons_.parametersIn(needed_),
                .missingData = reasons_.buffersIn(needed_)};
  std::vector<int>& places = run.missingParameters;
  places.erase(std::ranges::unique(places).begin(), places.end());
  for (std::size_t number = 0; number < call_.data.size(); ++number) {
    if (!memory.isMatched(call_.data[number])) run.unmatchedData.push_back(number);
  }
  return run;
}

}  // namespace bankscope::sass
