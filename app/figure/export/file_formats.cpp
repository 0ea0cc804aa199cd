#include "figure/export/file_formats.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>
#include <QUuid>
#include <cmath>

#include <fmt/format.h>

#include "model/pausing.h"

namespace bankscope {
namespace {

constexpr qint64 mostDots = 100'000'000;
constexpr double pointsPerPixel = 72 / pixelsPerInch;

/// Qt writes a PDF's fonts in the order of a hash table, whose seed differs from run to run.
struct FixedHashOrder {
  FixedHashOrder() { QHashSeed::setDeterministicGlobalSeed(); }
  ~FixedHashOrder() { QHashSeed::resetRandomGlobalSeed(); }
  FixedHashOrder(const FixedHashOrder&) = delete;
  FixedHashOrder& operator=(const FixedHashOrder&) = delete;
};

/// Takes the SVG that Qt generated, removes its header and its empty groups, and adds fallback fonts of the same width.
QString svgBodyOf(const QByteArray& generated) {
  static const QRegularExpression emptyGroup(QStringLiteral(R"(<g [^<>]*>\s*</g>\s*)"));
  QString body = QString::fromUtf8(generated.mid(generated.indexOf("<defs>")));
  body.remove(emptyGroup);
  // Users' text cannot match these, since its quotes are escaped.
  static const QRegularExpression groupFont(QStringLiteral(R"((<g [^<>]*?)\s*font-family="[^<>]*>)"));
  body.replace(groupFont, QStringLiteral("\\1>"));
  body.replace(R"(font-family="DejaVu Sans")", R"(font-family="DejaVu Sans, Verdana, sans-serif")");
  body.replace(R"(font-family="DejaVu Sans Mono")", R"(font-family="DejaVu Sans Mono, Menlo, Consolas, monospace")");
  return body;
}

tl::expected<QByteArray, std::string> pngOf(const Picture& picture, const FigurePage& page,
                                            const std::optional<EmbeddedScript>& embedded) {
  const QSize dots = dotsOf(picture, page);
  if (qint64{dots.width()} * dots.height() > mostDots) {
    return tl::unexpected(
        fmt::format("{} × {} dots are more than the {} million that a PNG may have: lower the width or the scale",
                    dots.width(), dots.height(), mostDots / 1'000'000));
  }
  QImage image =
      rasterized(picture, page.scale).convertToFormat(page.transparent ? QImage::Format_ARGB32 : QImage::Format_RGB32);
  const auto dotsPerMetre = static_cast<int>(std::lround(Length{1000, Unit::Millimetres}.pixels() * page.scale));
  image.setDotsPerMeterX(dotsPerMetre);
  image.setDotsPerMeterY(dotsPerMetre);
  image.setText("Description", picture.altText);
  if (embedded) embed(*embedded, image);
  QBuffer buffer;
  if (!image.save(&buffer, "png")) return tl::unexpected<std::string>("there is not enough memory for so large a PNG");
  return buffer.data();
}

QByteArray svgOf(const Picture& picture, const FigurePage& page, const std::optional<EmbeddedScript>& embedded) {
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setResolution(static_cast<int>(pixelsPerInch));
  QPainter painter(&generator);
  picture.draw(painter);
  painter.end();

  const Unit unit = page.width ? page.width->unit : Unit::Pixels;
  const auto length = [&](double pixels) {
    return Length{std::round(Length{pixels}.in(unit).value * 1000) / 1000, unit}.text();
  };
  const std::string head = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {:g} {:g}" role="img">)"
      "\n<desc>{}</desc>\n",
      length(picture.size.width()), length(picture.size.height()), picture.size.width(), picture.size.height(),
      picture.altText.toHtmlEscaped().toStdString());
  const QString metadata = embedded ? svgMetadata(*embedded) + u'\n' : QString();
  return QByteArray::fromStdString(head) + (metadata + svgBodyOf(buffer.data())).toUtf8();
}

QByteArray pdfOfFigure(const Picture& picture) {
  const QSizeF points(std::round(picture.size.width() * pointsPerPixel),
                      std::ceil(picture.size.height() * pointsPerPixel));
  return pdfOf({&picture, 1}, QPageSize(points, QPageSize::Point, {}, QPageSize::ExactMatch),
               picture.altText.section(". ", 0, 0));
}

}  // namespace

QByteArray pdfOf(std::span<const Picture> pages, const QPageSize& paper, const QString& title) {
  const FixedHashOrder order;
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setCreator("Bankscope");
  writer.setTitle(title);
#if QT_VERSION >= QT_VERSION_CHECK(6, 8, 0)
  // The id would otherwise be random, and one command is to give the same file every time.
  writer.setDocumentId(QUuid::createUuidV5({}, title));
#endif
  writer.setResolution(static_cast<int>(pixelsPerInch));
  writer.setPageLayout({paper, QPageLayout::Portrait, {}});
  QPainter painter(&writer);
  for (const Picture& page : pages) {
    if (&page != pages.data()) writer.newPage();
    page.draw(painter);
    mayPause();
  }
  painter.end();
  return buffer.data();
}

std::optional<double> widthInFile(const FigurePage& page) {
  if (!page.width) return std::nullopt;
  const double pixels = page.width->pixels();
  return page.format == Format::Pdf ? std::round(pixels * pointsPerPixel) / pointsPerPixel : pixels;
}

QSize dotsOf(const Picture& picture, const FigurePage& page) { return (picture.size * page.scale).toSize(); }

tl::expected<QByteArray, std::string> encoded(const Picture& picture, const FigurePage& page,
                                              const std::optional<EmbeddedScript>& embedded) {
  if (page.format == Format::Png) return pngOf(picture, page, embedded);
  return page.format == Format::Svg ? svgOf(picture, page, embedded) : pdfOfFigure(picture);
}

}  // namespace bankscope
