#pragma once

#include "figure/handout/sheets.h"
#include "figure/picture.h"
#include "figure/text.h"

namespace bankscope {

/// Sets plain text in the print theme, wrapped to the width, with `label` in bold in the `indent` before it.
Picture paragraphPicture(const QString& label, const QString& text, TextStyle style, double indent, double width);

/// Says how every question is answered, for the banks of this GPU.
Picture instructionsPicture(const Arch& arch, const HandoutOptions& options, double width);

/// Draws a question with its blanks, which a key fills in. `arch` is the GPU that the instructions speak of.
Picture questionPicture(const std::shared_ptr<const Question>& question, int number, AnswerMode answerMode,
                        const Arch& arch, const HandoutOptions& options, double width);

}  // namespace bankscope
