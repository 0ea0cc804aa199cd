#pragma once

#include "figure/export/content.h"

namespace bankscope {

/// Plots hold little, and look lost in more.
inline constexpr double usualPlotWidth = 720;

/// Works out a plot's values. Only a sweep does without a request.
tl::expected<PlotPanel, std::string> plotPanelOf(Panel panel, const FigureSource& source, const FigureSubject& subject,
                                                 std::optional<RequestId> request, const std::stop_token& stop);

}  // namespace bankscope
