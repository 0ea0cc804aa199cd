#include "figure/export/figure.h"

#include <QBuffer>
#include <QDir>
#include <QMimeData>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>
#include <cmath>

#include <fmt/format.h>

#include "figure/export/atomic_file.h"
#include "figure/export/compose.h"

namespace bankscope {
namespace {

constexpr qint64 mostDots = 100'000'000;
constexpr double pointsPerPixel = 72 / pixelsPerInch;

/// A figure for print gets its margin from the page around it.
double marginFor(const FigurePage& page) {
  return page.width ? std::clamp(std::floor(page.width->pixels() / 100), 2.0, 12.0) : 12;
}

double pageWidthOf(const FigurePage& page) {
  // A PDF's page is measured in whole points.
  const double pixels = page.width->pixels();
  return page.format == Format::Pdf ? std::round(pixels * pointsPerPixel) / pointsPerPixel : pixels;
}

/// Qt writes a PDF's fonts in the order of a hash table, whose seed differs from run to run.
struct FixedHashOrder {
  FixedHashOrder() { QHashSeed::setDeterministicGlobalSeed(); }
  ~FixedHashOrder() { QHashSeed::resetRandomGlobalSeed(); }
  FixedHashOrder(const FixedHashOrder&) = delete;
  FixedHashOrder& operator=(const FixedHashOrder&) = delete;
};

/// What Qt drew, without its head and its empty groups, and with fonts to fall back on that take the same room.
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

}  // namespace

Figure::Figure(const FigureContent& content, const FigureStyle& style, const FigurePage& page)
    : content_(content),
      style_(style),
      page_(page),
      contentWidth_(page.width ? pageWidthOf(page) - 2 * marginFor(page) : usualWidth(content, style)) {
  const Picture whole = composeFigure(content_, style_, contentWidth_);
  const double margin = marginFor(page);
  crop_ = drawnPartOf(whole).adjusted(-margin, -margin, margin, margin);
  if (page.width) {
    crop_.moveLeft(std::round(crop_.center().x() - pageWidthOf(page) / 2));
    crop_.setWidth(pageWidthOf(page));
  }
  picture_ = framed(whole, crop_);
}

tl::expected<int, std::string> Figure::writeFrames(const QString& folder) const {
  if (!hasView(content_.panels)) {
    return tl::unexpected<std::string>("a plot has no frames: choose a view");
  }
  if (style_.reveal == Reveal::Worksheet) return tl::unexpected<std::string>("a worksheet has no frames");
  if (!QDir().mkpath(folder)) return tl::unexpected(fmt::format("cannot make the folder '{}'", folder.toStdString()));
  const int frames =
      std::max(content_.sides.front().scene.cost.wavefronts, content_.sides.back().scene.cost.wavefronts);
  Figure frame = *this;
  for (int served = 1; served <= frames; ++served) {
    frame.picture_ = framed(composeFigure(content_, style_, contentWidth_, served), crop_);
    const std::string name =
        fmt::format("wavefront-{:0{}}.{}", served, frames < 100 ? 2 : 3, nameIn(formatNames, page_.format));
    if (const auto written = frame.write(QDir(folder).filePath(QString::fromStdString(name))); !written) {
      return tl::unexpected(written.error());
    }
  }
  return frames;
}

tl::expected<void, std::string> Figure::write(const QString& path) const {
  return bytes().and_then([&](const QByteArray& file) { return writeAtomically(path, file.toStdString()); });
}

QSize Figure::dots() const { return (size() * page_.scale).toSize(); }

void Figure::paint(QPainter& painter) const {
  // A little more than all, since a page is rounded up.
  if (!page_.transparent) painter.fillRect(QRectF({}, size() + QSizeF(2, 2)), themeOf(style_.theme).card);
  picture_.draw(painter);
}

QImage Figure::image(double scale) const {
  QImage image((size() * scale).toSize(), QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.scale(scale, scale);
  paint(painter);
  return image;
}

tl::expected<QByteArray, std::string> Figure::png() const {
  if (qint64{dots().width()} * dots().height() > mostDots) {
    return tl::unexpected(
        fmt::format("{} × {} dots are more than the {} million that a PNG may have: lower the width or the scale",
                    dots().width(), dots().height(), mostDots / 1'000'000));
  }
  QImage picture = image(page_.scale).convertToFormat(page_.transparent ? QImage::Format_ARGB32 : QImage::Format_RGB32);
  const auto dotsPerMetre = static_cast<int>(std::lround(Length{1000, Unit::Millimetres}.pixels() * page_.scale));
  picture.setDotsPerMeterX(dotsPerMetre);
  picture.setDotsPerMeterY(dotsPerMetre);
  picture.setText("Description", altText());
  if (style_.script != ScriptShown::None) embed(content_.carried, picture);
  QBuffer buffer;
  if (!picture.save(&buffer, "png"))
    return tl::unexpected<std::string>("there is not enough memory for so large a PNG");
  return buffer.data();
}

QByteArray Figure::svg() const {
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setResolution(static_cast<int>(pixelsPerInch));
  QPainter painter(&generator);
  paint(painter);
  painter.end();

  const Unit unit = page_.width ? page_.width->unit : Unit::Pixels;
  const auto length = [&](double pixels) {
    return Length{std::round(Length{pixels}.in(unit).value * 1000) / 1000, unit}.text();
  };
  const std::string head = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {:g} {:g}" role="img">)"
      "\n<desc>{}</desc>\n",
      length(size().width()), length(size().height()), size().width(), size().height(),
      altText().toHtmlEscaped().toStdString());
  const QString metadata = style_.script == ScriptShown::None ? QString() : svgMetadata(content_.carried) + u'\n';
  return QByteArray::fromStdString(head) + (metadata + svgBodyOf(buffer.data())).toUtf8();
}

QByteArray Figure::pdf() const {
  const FixedHashOrder order;
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setCreator("Bankscope");
  writer.setTitle(altText().section(". ", 0, 0));
  writer.setResolution(static_cast<int>(pixelsPerInch));
  const QSizeF points(std::round(size().width() * pointsPerPixel), std::ceil(size().height() * pointsPerPixel));
  writer.setPageLayout({QPageSize(points, QPageSize::Point, {}, QPageSize::ExactMatch), QPageLayout::Portrait, {}});
  QPainter painter(&writer);
  paint(painter);
  painter.end();
  return buffer.data();
}

tl::expected<QByteArray, std::string> Figure::bytes(Format format) const {
  if (format == Format::Png) return png();
  return format == Format::Svg ? svg() : pdf();
}

tl::expected<std::unique_ptr<QMimeData>, std::string> Figure::mimeData() const {
  return png().map([this](const QByteArray& file) {
    auto data = std::make_unique<QMimeData>();
    data->setData("image/png", file);
    data->setData("image/svg+xml", svg());
    data->setImageData(QImage::fromData(file, "png"));
    return data;
  });
}

}  // namespace bankscope
