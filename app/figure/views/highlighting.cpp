#include "figure/views/highlighting.h"

#include <ranges>

namespace bankscope::views {
namespace {

/// Returns the banks that these lanes access, if they all access the same ones.
std::optional<BankRun> commonBanks(const Scene& scene, LaneMask lanes) {
  if (lanes == 0) return std::nullopt;
  const BankRun banks = banksAt(scene, scene.request.address[lowestLane(lanes)]);
  if ((lanes & ~lanesInBank(scene, banks.first)) != 0) return std::nullopt;
  return banks;
}

std::optional<BankRun> banksIn(const Scene& scene, const Focus& focus) {
  if (focus.element) return banksAt(scene, *focus.element);
  if (const auto banks = commonBanks(scene, lanesIn(scene, focus) & servedLanes(scene.request))) return banks;
  if (focus.bank && *focus.bank < scene.arch.banks) return BankRun{*focus.bank};
  return std::nullopt;
}

}  // namespace

Highlighting::Highlighting(const Scene& scene, AnswerMode answerMode, const ViewState& state)
    : coloured_(showsAnswer(answerMode)),
      served_(servedLanes(scene.request)),
      conflicting_(conflictingLanes(scene.schedule)) {
  if (state.served) {
    faded_ = allLanes;
    for (const Wavefront* wavefront : wavefrontsOf(scene.schedule) | std::views::take(std::max(*state.served, 0))) {
      stressed_ = wavefront->lanes();
      faded_ &= ~stressed_;
    }
  } else if (coloured_) {
    stressed_ = scene.explanation.citedLanes;
    if (const std::optional<int> bank = scene.explanation.citedBank) marked_ = banksIn(scene, {.bank = bank});
  }
  if (state.focus.empty()) return;

  marked_ = banksIn(scene, state.focus);
  ringed_ = lanesIn(scene, state.focus);
  stressed_ = ringed_ & served_;
  if (stressed_ != 0) faded_ |= ~(stressed_ | (marked_ ? lanesInBank(scene, marked_->first) : 0));
  // A whole column needs no ring around each of its cells.
  if (state.focus.lanes == 0 && !state.focus.element) ringed_ = 0;
}

ChipStyle Highlighting::of(LaneMask lanes, bool conflict) const {
  ChipStyle chipStyle{.faded = (lanes & ~faded_) == 0, .ringed = (lanes & ringed_) != 0};
  if ((lanes & served_) == 0) {
    chipStyle.tone = Tone::Off;
  } else if (coloured_) {
    chipStyle.tone = conflict ? Tone::Conflict : Tone::Needed;
  }
  return chipStyle;
}

}  // namespace bankscope::views
