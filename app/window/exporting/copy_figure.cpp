#include "window/exporting/copy_figure.h"

#include <QApplication>
#include <QClipboard>
#include <QMimeData>

#include "window/chrome/plain_text.h"
#include "window/exporting/shown_subject.h"

namespace bankscope {

tl::expected<void, std::string> putOnClipboard(const Figure& figure) {
  return figure.mimeData().map(
      [](std::unique_ptr<QMimeData> data) { QApplication::clipboard()->setMimeData(data.release()); });
}

void copyFigure(Session& session) {
  if (!session.analysis()) return;
  const auto copied = gatherFigure({.analysis = session.analysis(), .analyzer = session.analyzer()}, subjectOf(session))
                          .and_then([&](const FigureContent& content) {
                            return putOnClipboard(Figure(content, {.theme = session.theme().kind}, {.scale = 2}));
                          });
  emit session.notice(copied ? QStringLiteral("Picture copied, with its script inside.")
                             : "Nothing copied: " + qtText(copied.error()) + ".");
}

}  // namespace bankscope
