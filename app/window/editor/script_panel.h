#pragma once

#include <QFrame>

#include "window/session.h"

class QBoxLayout;
class QLabel;

namespace bankscope {

class ScriptEditor;
class SliderList;

/// The editor, with the first error under it, and the controls that edit its text.
class ScriptPanel : public QFrame {
 public:
  explicit ScriptPanel(Session& session);

  ScriptEditor& editor() const { return *editor_; }

  /// Large, with the sliders beside the text, and no taller than a few lines.
  void setPresenting(bool presenting);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void showFirstError();
  void fitToText();

  Session& session_;
  ScriptEditor* editor_;
  QLabel* error_;
  SliderList* sliders_;
  QWidget* choices_;
  QFrame* rule_;
  QBoxLayout* layout_;
  bool presenting_ = false;
};

}  // namespace bankscope
