#pragma once

#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "figure/export/subject.h"

class QImage;

namespace bankscope {

/// The script and the subject that an exported PNG, SVG or GIF stores beside its picture, so that Bankscope can open it
/// again.
struct EmbeddedScript {
  /// The script's exact bytes, with the command line's settings written into it.
  std::string script;
  FigureSubject subject;

  /// The view that a window should open with, which is the first one in the figure.
  ViewKind view() const;
  bool operator==(const EmbeddedScript&) const = default;
};

/// Whether the bytes are a PNG, SVG, PDF or GIF file, and therefore not a script.
bool isPicture(std::string_view bytes);

/// Reads the script that a picture embeds. The error is worded as a diagnostic's message. This needs no QApplication.
tl::expected<EmbeddedScript, std::string> embeddedScriptIn(std::string_view bytes);

/// Adds the script to the image as text, which is kept when the image is saved as a PNG.
void embed(const EmbeddedScript& embedded, QImage& image);

/// Returns the <metadata> element that embeds the script in an SVG.
QString svgMetadata(const EmbeddedScript& embedded);

/// Returns the comment that embeds the script in a GIF.
std::string gifComment(const EmbeddedScript& embedded);

}  // namespace bankscope
