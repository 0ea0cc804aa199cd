#pragma once

#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "figure/export/subject.h"

class QImage;

namespace bankscope {

/// What an exported PNG or SVG holds besides its picture, so that it opens again.
struct EmbeddedScript {
  /// Byte for byte, with the command line's settings written into it.
  std::string script;
  FigureSubject subject;

  /// For a window to open on: the first of its views.
  ViewKind view() const;
  bool operator==(const EmbeddedScript&) const = default;
};

/// Whether a file's bytes are a PNG, an SVG or a PDF, and so are no script themselves.
bool isPicture(std::string_view bytes);

/// Or why it carries nothing, as a diagnostic's message. Needs no application object.
tl::expected<EmbeddedScript, std::string> embeddedScriptIn(std::string_view bytes);

/// Makes the image carry it once it is saved as a PNG.
void embed(const EmbeddedScript& embedded, QImage& image);

/// The element that makes an SVG carry it.
QString svgMetadata(const EmbeddedScript& embedded);

}  // namespace bankscope
