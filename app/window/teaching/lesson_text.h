#pragma once

#include <QTextBrowser>
#include <filesystem>

#include "window/session.h"

namespace bankscope {

/// Sets a lesson's Markdown in the window's theme, with its pictures. HTML in it stays text.
class LessonText : public QTextBrowser {
 public:
  LessonText(const Session& session, const QString& accessibleName);

  /// Pictures come from `folder` or below it, and from nowhere else. The scroll position stays.
  void present(QString markdown, std::filesystem::path folder);
  void setTextPixels(int pixels);

  QVariant loadResource(int type, const QUrl& name) override;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void typeset();

  const Session& session_;
  QString markdown_;
  std::filesystem::path folder_;
  int pixels_ = 14;
  QSize typesetSize_;
};

}  // namespace bankscope
