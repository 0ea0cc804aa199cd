#pragma once

#include <QByteArray>
#include <span>

#include "figure/handout/sheets.h"
#include "figure/picture.h"

namespace bankscope {

/// Lays the sheets out on whole pages, each sheet from a new one. `answerMode` is `Worksheet` or `AnswerKey`. The key
/// of a class starts with a table of every sheet's counts.
std::vector<Picture> pagesOf(std::span<const Sheet> sheets, AnswerMode answerMode, const HandoutOptions& options);

/// Returns those pages as a PDF.
QByteArray handoutPdf(std::span<const Sheet> sheets, AnswerMode answerMode, const HandoutOptions& options);

}  // namespace bankscope
