#pragma once

#include <string_view>

#include "figure/theme.h"

class QWidget;

namespace bankscope {

/// The changed lines alone, each with its number and a sign beside its colour.
QWidget* makeDiffView(std::string_view before, std::string_view after, const Theme& theme);

}  // namespace bankscope
