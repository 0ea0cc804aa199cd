#pragma once

#include <QByteArray>
#include <QColor>
#include <QImage>

#include "figure/export/content.h"

class QMimeData;

namespace bankscope {

/// A finished figure: cropped to its content, with a margin, and ready to be written.
class Figure {
 public:
  Figure(const FigureContent& content, const FigureStyle& style, const FigurePage& page);

  /// In pixels of 1/96 inch.
  QSizeF size() const { return picture_.size; }
  /// Of a PNG.
  QSize dots() const;
  const QString& altText() const { return picture_.altText; }
  /// Whether a file of the page's format opens again.
  bool carriesScript() const { return style_.script != ScriptShown::None && page_.format != Format::Pdf; }

  /// With so many dots to a pixel.
  QImage image(double scale) const;
  /// The file. The same figure always gives the same bytes, but for a PDF's date.
  tl::expected<QByteArray, std::string> bytes() const { return bytes(page_.format); }
  /// Whole, or not at all.
  tl::expected<void, std::string> write(const QString& path) const;
  /// For the clipboard: an image, a PNG and an SVG, for each program to take what it knows.
  tl::expected<std::unique_ptr<QMimeData>, std::string> mimeData() const;
  /// Makes the folder, and in it wavefront-01 and so on: the figure as each is served, with nothing moving between
  /// them. Returns how many.
  tl::expected<int, std::string> writeFrames(const QString& folder) const;

 private:
  tl::expected<QByteArray, std::string> bytes(Format format) const;
  void paint(QPainter& painter) const;
  tl::expected<QByteArray, std::string> png() const;
  QByteArray svg() const;
  QByteArray pdf() const;

  FigureContent content_;
  FigureStyle style_;
  FigurePage page_;
  double contentWidth_;
  QRectF crop_;
  Picture picture_;
};

}  // namespace bankscope
