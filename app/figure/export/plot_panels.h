#pragma once

#include "figure/export/content.h"

namespace bankscope {

/// A plot has little in it, and looks empty if it is any wider.
inline constexpr double usualPlotWidth = 720;

/// Works out a plot's values. `request` may be absent only for a sweep.
tl::expected<PlotPanel, std::string> plotPanelOf(Panel panel, const FigureSource& source, const FigureSubject& subject,
                                                 std::optional<RequestId> request, const std::stop_token& stop);

}  // namespace bankscope
