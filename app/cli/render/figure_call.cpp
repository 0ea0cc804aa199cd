#include "cli/render/figure_call.h"

#include <fmt/format.h>

#include "cli/reading.h"
#include "gpu/saved.h"

namespace bankscope::cli {

tl::expected<FigureContent, std::string> gatherFor(const FigureCall& call, FigureSource source,
                                                   const std::stop_token& stop) {
  const auto unreadable = [](const std::string& path, const std::string& why) {
    return tl::unexpected(fmt::format("{}: {}", path, why));
  };
  // Under the script's own name, it finds the same includes.
  if (call.afterText) source.after = SourceFile{source.analysis->trace.files.front().name, *call.afterText};
  if (call.after) {
    const auto after = readScript(*call.after);
    if (!after) return unreadable(*call.after, after.error().message);
    source.after = after->script;
  }
  if (call.measured) {
    const auto file = readText(*call.measured);
    if (!file) return unreadable(*call.measured, file.error().message);
    auto measurements = savedMeasurementsIn(file->text);
    if (!measurements) return unreadable(*call.measured, measurements.error());
    source.measurements = std::move(*measurements);
  }
  auto content = gatherFigure(source, call.subject, stop);
  if (content && call.measured && !content->showsMeasurements()) {
    return tl::unexpected(
        fmt::format("'{}' holds no measurement of the requests that this figure plots", *call.measured));
  }
  return content;
}

}  // namespace bankscope::cli
