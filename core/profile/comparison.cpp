#include "profile/comparison.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "pipeline/kernel_choice.h"
#include "trace/launch_notes.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

std::string plainNameOf(const std::string& kernel) { return std::string(KernelName::of(kernel).plain()); }

/// "LDS.64" for "@P0 LDS.64 R2, [R4]".
std::string_view mnemonicOf(std::string_view instruction) {
  instruction = trimmed(instruction);
  if (instruction.starts_with('@'))
    instruction = trimmed(instruction.substr(std::min(instruction.find(' '), instruction.size())));
  return instruction.substr(0, instruction.find_first_of(" ;"));
}

/// Tensor cores and bulk copies have none.
std::optional<std::size_t> kindOf(std::string_view mnemonic) {
  if (mnemonic.starts_with("LDGSTS")) return copyKind;
  if (mnemonic.starts_with("LD")) return static_cast<std::size_t>(OpGroup::Load);
  if (mnemonic.starts_with("ST")) return static_cast<std::size_t>(OpGroup::Store);
  if (mnemonic.starts_with("ATOM") || mnemonic.starts_with("RED")) return static_cast<std::size_t>(OpGroup::Atomic);
  return std::nullopt;
}

const ProfiledInstruction* instructionAt(const ProfiledLaunch& launch, std::uint32_t pc) {
  const auto found = launch.instructions.find(launch.instructions.begin()->first + pc);
  return found != launch.instructions.end() ? &found->second : nullptr;
}

std::optional<std::string> whyAnotherLaunch(const ProfiledLaunch& launch, const Analysis& analysis) {
  const Launch& ours = analysis.launch();
  const bool isSame = analysis.listing
                          ? !kernelsNamed({&analysis.listing->kernels.front().symbol, 1}, launch.kernel).empty()
                          : plainNameOf(launch.kernel) == plainNameOf(ours.kernel);
  if (!isSame && analysis.outline.form == Form::SourceFile)
    return fmt::format(
        "it is of the kernel {}, and this is {}", KernelName::of(launch.kernel).instance(),
        analysis.listing ? KernelName::of(analysis.listing->kernels.front().symbol).instance() : ours.kernel);
  if (launch.block && *launch.block != ours.block)
    return fmt::format("it is of a block of {} threads, and this one has {}", shapeText(*launch.block),
                       shapeText(ours.block));
  if (launch.capability && *launch.capability != ours.arch.capability)
    return fmt::format("it is of {}, and this is {}", smName(*launch.capability), smName(ours.arch.capability));
  return std::nullopt;
}

std::optional<std::string> whyAnotherBuild(const ProfiledLaunch& launch, const Analysis& analysis) {
  const Launch& ours = analysis.launch();
  const auto bytes = launch.metrics.find("launch__shared_mem_per_block_static");
  const bool knowsBytes =
      analysis.isExact() || (analysis.outline.form == Form::SourceFile && analysis.written.report.complete);
  // The profiler's figure is rounded up to the alignment of what follows.
  if (knowsBytes && bytes != launch.metrics.end() &&
      std::abs(bytes->second.value - static_cast<double>(ours.staticBytes)) > bytes->second.tolerance + 15) {
    return fmt::format("its kernel has {} of static shared memory, and this one {}",
                       counted(std::llround(bytes->second.value), "byte"),
                       grouped(static_cast<std::int64_t>(ours.staticBytes)));
  }
  if (!analysis.listing) return std::nullopt;
  for (const sass::ListedInstruction& listed : analysis.listing->kernels.front().code) {
    const ProfiledInstruction* theirs = launch.instructions.empty() ? nullptr : instructionAt(launch, listed.pc);
    // The driver patches the modifiers of some instructions when it loads them.
    const auto opcodeOf = [](std::string_view text) { return mnemonicOf(text).substr(0, mnemonicOf(text).find('.')); };
    if (theirs != nullptr && opcodeOf(theirs->text) != opcodeOf(listed.text))
      return fmt::format("it has {} at {:#06x}, where this build has {}", mnemonicOf(theirs->text), listed.pc,
                         mnemonicOf(listed.text));
  }
  // A GPU gives a thread at least 16 registers.
  const std::optional<std::int64_t> registers = launch.count("launch__registers_per_thread");
  if (!registers || !ours.registers || std::max<std::int64_t>(*registers, 16) == std::max(*ours.registers, 16))
    return std::nullopt;
  return fmt::format("its kernel has {} registers, and this one {}", *registers, *ours.registers);
}

tl::expected<std::int64_t, std::string> blocksOf(const ProfiledLaunch& launch, const Launch& ours) {
  if (launch.grid) return static_cast<std::int64_t>(launch.grid->volume());
  if (const std::optional<std::int64_t> blocks = launch.count("launch__grid_size")) return *blocks;
  if (launch.instructions.empty()) return static_cast<std::int64_t>(ours.grid.volume());
  // Every warp runs the first instruction once.
  const std::int64_t warps = launch.instructions.begin()->second.executed;
  if (ours.isBlockGuessed)
    return tl::unexpected<std::string>("a source page does not tell the block; give it with block(...)");
  if (warps > 0 && warps % ours.warps() == 0) return warps / ours.warps();
  return tl::unexpected(
      fmt::format("the report is of another launch: its {} are no whole number of blocks of {} threads",
                  counted(warps, "warp"), shapeText(ours.block)));
}

/// The sum of those of these metrics that the report has.
std::optional<std::int64_t> sumOf(const ProfiledLaunch& launch, std::string_view family,
                                  std::span<const std::string_view> ops) {
  std::optional<std::int64_t> sum;
  for (const std::string_view op : ops) {
    if (const std::optional<std::int64_t> count = launch.count(fmt::format("{}{}.sum", family, op)))
      sum = sum.value_or(0) + *count;
  }
  return sum;
}

void takeMetrics(const ProfiledLaunch& launch, ProfileComparison& comparison) {
  using Ops = std::array<std::string_view, 2>;
  constexpr std::array all{Ops{"ld", "ldsm"}, Ops{"st", "stsm"}, Ops{"atom"}, Ops{"ldgsts"}};
  for (std::size_t at = 0; at < all.size(); ++at) {
    KindComparison& kind = comparison.kinds[at];
    // The counters take matrices for plain loads and stores.
    const auto plain = std::span(all[at]).first(1);
    const auto counter = sumOf(launch, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_", plain);
    kind.conflicts =
        at == copyKind ? std::nullopt : sumOf(launch, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_", plain);
    kind.requests = sumOf(launch, "smsp__sass_inst_executed_op_shared_", plain);
    comparison.isFromCounters |= counter || kind.conflicts;
    if (counter || !kind.wavefronts)
      kind.wavefronts =
          counter ? counter : sumOf(launch, "smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_", all[at]);
  }
  KindComparison& total = comparison.kinds[allKinds];
  if (comparison.isFromCounters) {
    // A total that is worked out from addresses would not be the sum of these.
    total.wavefronts.reset();
  } else if (!total.wavefronts) {
    total.wavefronts = launch.count("memory_l1_wavefronts_shared");
  }
  if (std::ranges::any_of(comparison.kinds, &KindComparison::isProfiled)) return;
  total.wavefronts = launch.count("l1tex__data_pipe_lsu_wavefronts_mem_shared.sum");
  total.conflicts = launch.count("l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum");
  comparison.isFromCounters = true;
}

void takeInstructions(const ProfiledLaunch& launch, const Analysis& analysis, ProfileComparison& comparison) {
  if (launch.instructions.empty()) return;
  for (KindComparison& kind : comparison.kinds) kind.wavefronts = 0;
  for (const auto& [address, instruction] : launch.instructions) {
    const std::optional<std::size_t> kind = kindOf(mnemonicOf(instruction.text));
    if (kind) *comparison.kinds[*kind].wavefronts += instruction.wavefronts;
    (kind ? *comparison.kinds[allKinds].wavefronts : comparison.uncosted) += instruction.wavefronts;
  }
  if (!analysis.isExact()) return;
  const std::vector<Site>& sites = analysis.compiled.trace.sites;
  for (const Site& site : sites) {
    // An instruction that reaches several arrays has a site for each, and one figure in the report.
    const bool isWhole = site.pc && std::ranges::count(sites, site.pc, &Site::pc) == 1;
    const ProfiledInstruction* theirs = isWhole ? instructionAt(launch, *site.pc) : nullptr;
    comparison.sites.push_back(theirs != nullptr ? std::optional(theirs->wavefronts) : std::nullopt);
  }
}

void predict(const Reading& compiled, ProfileComparison& comparison) {
  const std::vector<SiteReport>& reports = compiled.report.sites;
  for (SiteId id = 0; id < reports.size(); ++id) {
    const Op op = compiled.trace.sites[id].op;
    const Counts& counts = reports[id].counts;
    for (const std::size_t at : {op == Op::CpAsync ? copyKind : static_cast<std::size_t>(groupOf(op)), allKinds}) {
      KindComparison& kind = comparison.kinds[at];
      const std::int64_t blocks = comparison.blocks;
      kind.predicted += {blocks * counts.requests, blocks * counts.wavefronts, blocks * counts.conflicts};
      kind.plainRequests += isLoadOrStore(op) ? blocks * counts.requests : 0;
      if (counts.conflicts > (kind.worst ? reports[*kind.worst].counts.conflicts : 0)) kind.worst = id;
    }
  }
}

}  // namespace

tl::expected<std::size_t, std::string> launchFor(const Profile& profile, const Outline& outline,
                                                 const std::string& kernel) {
  std::vector<std::string> ours = kernel.empty() ? outline.kernels : std::vector{kernel};
  std::ranges::transform(ours, ours.begin(), plainNameOf);
  // The source reader cannot list the kernels of every file, and a fragment has none.
  const auto isOurs = [&](const ProfiledLaunch& each) {
    return ours.empty() || std::ranges::count(ours, plainNameOf(each.kernel)) > 0;
  };
  const auto isVeryOne = [&](const ProfiledLaunch& each) {
    return !kernel.empty() && !kernelsNamed({&each.kernel, 1}, kernel).empty();
  };
  auto found = std::ranges::find_if(profile, isVeryOne);
  if (found == profile.end()) found = std::ranges::find_if(profile, isOurs);
  if (found != profile.end()) return found - profile.begin();
  std::vector<std::string> theirs;
  for (const ProfiledLaunch& each : profile) {
    if (std::ranges::count(theirs, plainNameOf(each.kernel)) == 0) theirs.push_back(plainNameOf(each.kernel));
  }
  return tl::unexpected(
      fmt::format("the report is of another kernel: it has {}, and not {}", someOf(theirs), someOf(ours)));
}

std::vector<Setting> settingsOf(const ProfiledLaunch& launch) {
  std::vector<Setting> settings{{"kernel", KernelName::of(launch.kernel).instance()}};
  if (launch.capability) settings.push_back({"arch", smName(*launch.capability)});
  if (launch.block) settings.push_back({"block", settingText(*launch.block)});
  if (launch.grid) settings.push_back({"grid", settingText(*launch.grid)});
  const auto dynamic = launch.metrics.find("launch__shared_mem_per_block_dynamic");
  if (dynamic != launch.metrics.end() && dynamic->second.value > 0 && dynamic->second.tolerance == 0)
    settings.push_back({"dynamic_smem", std::to_string(std::llround(dynamic->second.value))});
  return settings;
}

tl::expected<ProfileComparison, std::string> compare(const ProfiledLaunch& launch, const Analysis& analysis) {
  if (const auto why = whyAnotherLaunch(launch, analysis))
    return tl::unexpected("the report is of another launch: " + *why);
  if (const auto why = whyAnotherBuild(launch, analysis)) {
    return tl::unexpected(fmt::format(
        "the report is of another build: {}; open the profiled program or cubin itself, or profile this source again",
        *why));
  }
  const tl::expected<std::int64_t, std::string> blocks = blocksOf(launch, analysis.launch());
  if (!blocks) return tl::unexpected(blocks.error());
  if (static_cast<double>(*blocks) > 1e10)
    return tl::unexpected<std::string>("the report has more than 10,000 million blocks");
  ProfileComparison comparison{.blocks = *blocks};
  takeInstructions(launch, analysis, comparison);
  takeMetrics(launch, comparison);
  if (std::ranges::none_of(comparison.kinds, &KindComparison::isProfiled)) {
    return tl::unexpected<std::string>(
        "the report has no count of shared memory for this kernel; profile with --set full, and give the .ncu-rep file "
        "or its raw or source page");
  }
  predict(analysis.compiled, comparison);
  return comparison;
}

}  // namespace bankscope
