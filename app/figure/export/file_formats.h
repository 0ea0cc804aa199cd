#pragma once

#include <QByteArray>
#include <QPageSize>
#include <span>

#include "figure/export/embedded_script.h"
#include "figure/export/options.h"
#include "figure/picture.h"

namespace bankscope {

/// Returns the page's width in pixels, rounded to what its format allows: a PDF is measured in whole points.
std::optional<double> widthInFile(const FigurePage& page);

/// Returns the size of the picture as a PNG or GIF, in dots.
QSize dotsOf(const Picture& picture, const FigurePage& page);

/// Encodes the picture in the page's format, which is not GIF. The bytes are the same on every run, except for a PDF's
/// date. A PDF never embeds the script.
tl::expected<QByteArray, std::string> encoded(const Picture& picture, const FigurePage& page,
                                              const std::optional<EmbeddedScript>& embedded);

/// Puts each picture at the top left of a page of its own.
QByteArray pdfOf(std::span<const Picture> pages, const QPageSize& paper, const QString& title);

}  // namespace bankscope
