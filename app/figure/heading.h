#pragma once

#include <QString>

#include "figure/scene.h"
#include "figure/theme.h"

class QPainter;

namespace bankscope {

/// The words above a view, as plain text. Either may be empty.
struct Heading {
  QString title;
  QString sentence;

  bool operator==(const Heading&) const = default;
};

/// Returns the verdict and its reason, or the question if the mode hides the answer.
Heading headingOf(const Scene& scene, AnswerMode answerMode);

/// What the request is: "load, 4 bytes a lane · one phase · sm_90".
QString captionOf(const Scene& scene, AnswerMode answerMode);

/// The sentence is wrapped. Room is kept for at least `sentenceLines` lines, so that a view below does not jump when it
/// changes.
double headingHeight(const Heading& heading, double width, double scale = 1, int sentenceLines = 0);

/// Draws with the top left corner at (0, 0).
void drawHeading(QPainter& painter, const Theme& theme, const Heading& heading, double width, double scale = 1);

}  // namespace bankscope
