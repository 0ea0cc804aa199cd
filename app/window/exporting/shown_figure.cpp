#include "window/exporting/shown_figure.h"

#include <QMimeData>

#include "window/chrome/plain_text.h"
#include "window/platform/host.h"

namespace bankscope {

FigureSubject subjectOf(const Session& session) {
  const Analysis& analysis = *session.analysis();
  RequestChoice choice{.reading = session.readingKind()};
  if (session.request()) {
    choice = shortestChoiceOf(analysis, choice.reading, *session.request());
  } else if (session.site()) {
    choice.site = siteNumberOf(analysis, choice.reading, *session.site());
  }
  return {.panels = {panelOf(session.view())}, .request = choice};
}

FigureSource figureSourceOf(const Session& session) {
  const bool canCompile = session.isMachineCodeFile() || session.slowReader();
  if (session.reading().trace.reader != Reader::MachineCode || !canCompile)
    return {.analysis = session.quick(), .analyzer = session.analyzer()};
  return {.analysis = session.analysis(),
          .analyzer = session.exactAnalyzer(),
          .sourceAnalyzer = session.analyzer(),
          .isMachineCodeFile = session.isMachineCodeFile()};
}

tl::expected<void, std::string> putOnClipboard(const Figure& figure) {
  return figure.mimeData().and_then(platform::copyPicture);
}

void copyFigure(Session& session) {
  if (!session.analysis()) return;
  const auto copied =
      gatherFigure(figureSourceOf(session), subjectOf(session)).and_then([&](const FigureContent& content) {
        return putOnClipboard(Figure(content, {.theme = session.theme().kind}, {.scale = 2}));
      });
  const bool hasScript = !session.isMachineCodeFile() && platform::host().copiesPicturesWhole;
  emit session.notice(copied ? QString(hasScript ? "Picture copied, with its script inside." : "Picture copied.")
                             : "Nothing copied: " + qtText(copied.error()) + ".");
}

}  // namespace bankscope
