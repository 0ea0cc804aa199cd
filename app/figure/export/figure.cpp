#include "figure/export/figure.h"

#include <QMimeData>
#include <QPainter>
#include <cmath>

#include <fmt/format.h>

#include "figure/export/compose.h"
#include "figure/export/file_formats.h"
#include "figure/export/gif.h"
#include "figure/export/output_file.h"
#include "model/pausing.h"

namespace bankscope {
namespace {

constexpr double widestMargin = 12;

/// A figure for print gets its margin from the page around it.
double marginFor(const FigurePage& page) {
  return page.width ? std::clamp(std::floor(page.width->pixels() / 100), 2.0, widestMargin) : widestMargin;
}

}  // namespace

Figure::Figure(FigureContent content, FigureStyle style, const FigurePage& page)
    : content_(std::move(content)), style_(std::move(style)), page_(page) {
  const double margin = marginFor(page);
  const std::optional<double> width = widthInFile(page);
  contentWidth_ = width ? *width - 2 * margin : usualWidth(content_, style_);
  if (page.format == Format::Gif) {
    animate(margin);
    return;
  }
  const Picture whole = composeFigure(content_, style_, contentWidth_);
  crop_ = drawnPartOf(whole).adjusted(-margin, -margin, margin, margin);
  if (width) {
    crop_.moveLeft(std::round(crop_.center().x() - *width / 2));
    crop_.setWidth(*width);
  }
  picture_ = onPage(whole);
}

void Figure::animate(double margin) {
  animation_ = framesOf(content_, style_, contentWidth_, page_.frameSeconds);
  crop_ = QRectF({}, animation_.front().picture.size).adjusted(-margin, -margin, margin, margin);
  for (Frame& frame : animation_) frame.picture = onPage(std::move(frame.picture));
  picture_ = animation_.back().picture;
  picture_.altText = printable(fmt::format("Animation from {} to {}. Its last frame: ", content_.steps.front().label,
                                           content_.steps.back().label)) +
                     picture_.altText;
}

Picture Figure::onPage(Picture composed) const {
  Picture picture = framed(std::move(composed), crop_);
  if (page_.transparent) return picture;
  // Paint a little past the picture's edge, since the size of a page is rounded up.
  const QRectF ground({}, picture.size + QSizeF(2, 2));
  picture.draw = [ground, colour = themeOf(style_.theme).card, draw = picture.draw](QPainter& painter) {
    painter.fillRect(ground, colour);
    draw(painter);
  };
  return picture;
}

tl::expected<QByteArray, std::string> Figure::fileOf(const Picture& picture, Format format) const {
  if (format == Format::Gif) {
    std::vector comments{picture.altText.toStdString()};
    if (embedsScript()) comments.push_back(gifComment(*content_.embedded));
    return gifOf(animation_, page_.scale, comments);
  }
  FigurePage page = page_;
  page.format = format;
  return encoded(picture, page, style_.script == ScriptShown::None ? std::nullopt : content_.embedded);
}

tl::expected<void, std::string> Figure::write(const Picture& picture, const std::filesystem::path& path) const {
  return fileOf(picture, page_.format).and_then([&](const QByteArray& file) {
    return writeOutput(path, file.toStdString());
  });
}

bool Figure::hasFrames() const {
  const auto showsWavefronts = [](Panel panel) { return viewOf(panel) && panel != Panel::Timeline; };
  return animation_.empty() && std::ranges::any_of(content_.panels, showsWavefronts) &&
         style_.answerMode != AnswerMode::Worksheet;
}

tl::expected<int, std::string> Figure::writeFrames(const std::filesystem::path& folder) const {
  if (!hasFrames() && shows(content_.panels, Panel::Timeline))
    return tl::unexpected<std::string>("a timeline has no frames");
  if (!hasFrames()) return tl::unexpected<std::string>("plots and worksheets have no frames");
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return tl::unexpected(fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
  const int frames =
      std::max(content_.sides.front().scene.cost.wavefronts, content_.sides.back().scene.cost.wavefronts);
  for (int served = 1; served <= frames; ++served) {
    mayPause();
    const std::string name =
        fmt::format("wavefront-{:0{}}.{}", served, frames < 100 ? 2 : 3, nameIn(formatNames, page_.format));
    const auto written = write(onPage(composeFigure(content_, style_, contentWidth_, served)), folder / name);
    if (!written) return tl::unexpected(written.error());
  }
  return frames;
}

tl::expected<std::unique_ptr<QMimeData>, std::string> Figure::mimeData() const {
  return fileOf(picture_, Format::Png).map([this](const QByteArray& png) {
    auto data = std::make_unique<QMimeData>();
    data->setData("image/png", png);
    data->setData("image/svg+xml", *fileOf(picture_, Format::Svg));
    data->setImageData(QImage::fromData(png, "png"));
    return data;
  });
}

}  // namespace bankscope
