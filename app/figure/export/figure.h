#pragma once

#include <filesystem>

#include "figure/export/animation.h"
#include "figure/export/content.h"
#include "figure/export/options.h"

class QMimeData;

namespace bankscope {

/// A finished figure: cropped to its content, with a margin, and ready to be written.
class Figure {
 public:
  /// The content has steps if, and only if, the page is a GIF.
  Figure(FigureContent content, FigureStyle style, const FigurePage& page);

  /// The figure with its background. Its unit is a pixel of 1/96 inch. Of a GIF, this is the last frame.
  const Picture& picture() const { return picture_; }
  /// This is empty unless the figure is a GIF.
  const std::vector<Frame>& animation() const { return animation_; }
  const FigurePage& page() const { return page_; }
  /// Whether the file will embed the script, so that Bankscope can open it again.
  bool embedsScript() const {
    return content_.embedded && style_.script != ScriptShown::None && page_.format != Format::Pdf;
  }

  tl::expected<QByteArray, std::string> bytes() const { return fileOf(picture_, page_.format); }
  /// Writes the file as `writeOutput` does.
  tl::expected<void, std::string> write(const std::filesystem::path& path) const { return write(picture_, path); }
  /// Returns clipboard data that offers an image, a PNG and an SVG, so that each program can take the format it knows.
  tl::expected<std::unique_ptr<QMimeData>, std::string> mimeData() const;

  /// Plots, timelines and worksheets have no wavefronts to step through, and a GIF holds its frames itself.
  bool hasFrames() const;
  /// Creates the folder and writes wavefront-01, wavefront-02 and so on into it. Each shows one more wavefront served,
  /// in the same layout. Returns the number of frames.
  tl::expected<int, std::string> writeFrames(const std::filesystem::path& folder) const;

 private:
  void animate(double margin);
  Picture onPage(Picture composed) const;
  tl::expected<QByteArray, std::string> fileOf(const Picture& picture, Format format) const;
  tl::expected<void, std::string> write(const Picture& picture, const std::filesystem::path& path) const;

  FigureContent content_;
  FigureStyle style_;
  FigurePage page_;
  double contentWidth_ = 0;
  QRectF crop_;
  Picture picture_;
  std::vector<Frame> animation_;
};

}  // namespace bankscope
