#pragma once

#include <QString>
#include <optional>

#include "figure/scene.h"

namespace bankscope {

/// What is hovered or selected. It means the same in every view, and each highlights whatever belongs to it.
struct Focus {
  LaneMask lanes = 0;
  /// If only this is set, the focus is all the lanes that access the bank.
  std::optional<int> bank;
  /// The first byte of an element. If `lanes` is 0, the focus is all the lanes that access the element.
  std::optional<Address> element;

  bool empty() const { return lanes == 0 && !bank && !element; }
  bool operator==(const Focus&) const = default;
};

/// Returns the lanes that a focus highlights.
LaneMask lanesIn(const Scene& scene, const Focus& focus);

/// Returns lines of plain text that give the index, byte, word and bank. Escape them before passing them to anything
/// that takes rich text. Wavefronts are mentioned only if the mode shows the answer.
QString tooltipFor(const Scene& scene, const Focus& focus, AnswerMode answerMode = AnswerMode::Shown);

}  // namespace bankscope
