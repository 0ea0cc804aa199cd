#pragma once

#include <QByteArray>

#include "figure/export/embedded_script.h"
#include "figure/export/options.h"
#include "figure/picture.h"

namespace bankscope {

/// The page's width in pixels, as nearly as its format can have it: a PDF is measured in whole points.
std::optional<double> widthInFile(const FigurePage& page);

/// Of a PNG.
QSize dotsOf(const Picture& picture, const FigurePage& page);

/// A file of the page's format, always of the same bytes but for a PDF's date. A PDF carries nothing.
tl::expected<QByteArray, std::string> encoded(const Picture& picture, const FigurePage& page,
                                              const std::optional<EmbeddedScript>& embedded);

}  // namespace bankscope
