#pragma once

#include "figure/export/content.h"
#include "figure/export/options.h"

class QMimeData;

namespace bankscope {

/// A finished figure: cropped to its content, with a margin, and ready to be written.
class Figure {
 public:
  Figure(FigureContent content, FigureStyle style, const FigurePage& page);

  /// With its background, in pixels of 1/96 inch.
  const Picture& picture() const { return picture_; }
  const FigurePage& page() const { return page_; }
  /// Whether a file of the page's format opens again.
  bool embedsScript() const { return style_.script != ScriptShown::None && page_.format != Format::Pdf; }

  tl::expected<QByteArray, std::string> bytes() const { return fileOf(picture_, page_.format); }
  /// Whole, or not at all.
  tl::expected<void, std::string> write(const QString& path) const { return write(picture_, path); }
  /// For the clipboard: an image, a PNG and an SVG, for each program to take what it knows.
  tl::expected<std::unique_ptr<QMimeData>, std::string> mimeData() const;

  /// Plots and worksheets have no wavefronts to step through.
  bool hasFrames() const { return hasView(content_.panels) && style_.answerMode != AnswerMode::Worksheet; }
  /// Makes the folder, and in it wavefront-01 and so on: the figure as each is served, with nothing moving between
  /// them. Returns how many.
  tl::expected<int, std::string> writeFrames(const QString& folder) const;

 private:
  Picture onPage(Picture composed) const;
  tl::expected<QByteArray, std::string> fileOf(const Picture& picture, Format format) const;
  tl::expected<void, std::string> write(const Picture& picture, const QString& path) const;

  FigureContent content_;
  FigureStyle style_;
  FigurePage page_;
  double contentWidth_ = 0;
  QRectF crop_;
  Picture picture_;
};

}  // namespace bankscope
