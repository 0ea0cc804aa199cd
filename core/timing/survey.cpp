#include "timing/survey.h"

#include <algorithm>
#include <map>

namespace bankscope {
namespace {

using BlockIndex = std::array<std::uint32_t, 3>;

void widen(Footprint& all, const Footprint& more) {
  all.hasUnknownAddress |= more.hasUnknownAddress;
  if (more.begin == more.end) return;
  const bool isFirst = all.begin == all.end;
  all.begin = isFirst ? more.begin : std::min(all.begin, more.begin);
  all.end = isFirst ? more.end : std::max(all.end, more.end);
}

class Surveyor {
 public:
  Surveyor(const sass::Listing& listing, sass::KernelCall call, const std::stop_token& stop)
      : listing_(listing), call_(std::move(call)), stop_(stop) {
    call_.findsFootprints = true;
  }

  GridSurvey survey() && {
    const BlockIndex last{call_.grid.x - 1, call_.grid.y - 1, call_.grid.z - 1};
    BlockIndex lastBusy{};
    visit(lastBusy);
    for (std::size_t axis = 0; axis < last.size(); ++axis) {
      lastBusy[axis] = lastBusyAlong(axis, last[axis]);
      survey_.busyBlocks *= lastBusy[axis] + 1;
    }
    for (unsigned corner = 0; corner < 8; ++corner)
      visit({lastBusy[0] * (corner & 1), lastBusy[1] * (corner >> 1 & 1), lastBusy[2] * (corner >> 2)});
    visit(last);
    return std::move(survey_);
  }

 private:
  std::uint32_t lastBusyAlong(std::size_t axis, std::uint32_t last) {
    const auto reachedAt = [&](std::uint32_t at) {
      BlockIndex index{};
      index[axis] = at;
      return visit(index);
    };
    if (std::ranges::includes(reachedAt(last), reachedAt(0))) return last;
    // The first block often has a task of its own, so the second shows what a busy block reaches.
    const std::vector<std::size_t> usual = reachedAt(1);
    if (usual.empty()) return 0;
    std::uint32_t busy = 1;
    std::uint32_t idle = std::ranges::includes(reachedAt(last), usual) ? (busy = last) + 1 : last;
    while (idle - busy > 1) {
      const std::uint32_t middle = busy + (idle - busy) / 2;
      (std::ranges::includes(reachedAt(middle), usual) ? busy : idle) = middle;
    }
    return busy;
  }

  /// Returns the buffers that the block reaches, in rising order.
  std::vector<std::size_t> visit(const BlockIndex& index) {
    const auto [entry, isNew] = reached_.try_emplace(index);
    if (!isNew || survey_.stoppedBecause) return entry->second;
    call_.blockIndex = {index[0], index[1], index[2]};
    sass::KernelRun run = sass::runKernel(listing_, listing_.kernels.front(), call_, stop_);
    for (std::size_t buffer = 0; buffer < run.trace.footprints.size(); ++buffer) {
      if (run.trace.footprints[buffer].isReached()) entry->second.push_back(buffer);
    }
    survey_.dynamicBytes = std::max(survey_.dynamicBytes, run.trace.launch.dynamicBytes);
    for (const Diagnostic& each : run.trace.diagnostics) {
      const bool stops = outcomeOf(each) == Outcome::Broken || each.code == DiagnosticCode::Unsupported;
      if (stops && !survey_.stoppedBecause) survey_.stoppedBecause = each.message;
    }
    if (reached_.size() == 1) {
      survey_.run = std::move(run);
    } else {
      add(run);
    }
    return entry->second;
  }

  void add(const sass::KernelRun& run) {
    sass::KernelRun& all = survey_.run;
    for (std::size_t buffer = 0; buffer < run.trace.footprints.size(); ++buffer) {
      widen(all.trace.footprints[buffer], run.trace.footprints[buffer]);
      all.buffers[buffer].isUpdatedAtomically |= run.buffers[buffer].isUpdatedAtomically;
    }
    std::ranges::copy(run.missingParameters, std::back_inserter(all.missingParameters));
    std::ranges::copy(run.addressData, std::back_inserter(all.addressData));
  }

  const sass::Listing& listing_;
  sass::KernelCall call_;
  const std::stop_token& stop_;
  std::map<BlockIndex, std::vector<std::size_t>> reached_;
  GridSurvey survey_;
};

}  // namespace

GridSurvey surveyGrid(const sass::Listing& listing, sass::KernelCall call, const std::stop_token& stop) {
  return Surveyor(listing, std::move(call), stop).survey();
}

}  // namespace bankscope
