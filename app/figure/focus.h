#pragma once

#include <QString>
#include <optional>

#include "figure/scene.h"

namespace bankscope {

/// What is hovered or selected. It means the same in every view, which lights up all that belongs to it.
struct Focus {
  LaneMask lanes = 0;
  /// Alone, it stands for all the lanes that want it.
  std::optional<int> bank;
  /// The first byte of an element. Alone, it stands for all the lanes on it.
  std::optional<Address> element;

  bool empty() const { return lanes == 0 && !bank && !element; }
  bool operator==(const Focus&) const = default;
};

/// The lanes that a focus lights up.
LaneMask lanesIn(const Scene& scene, const Focus& focus);

/// Lines of plain text, with index, byte, word and bank. Escape it before it goes to anything that takes rich text.
/// It tells of wavefronts only where the answer is told.
QString tooltipFor(const Scene& scene, const Focus& focus, AnswerMode answerMode = AnswerMode::Shown);

}  // namespace bankscope
