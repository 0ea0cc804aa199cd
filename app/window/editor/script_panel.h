#pragma once

#include <QFrame>

#include "window/session.h"

class QBoxLayout;
class QLabel;

namespace bankscope {

class CaretLink;
class ScriptChoices;
class ScriptEditor;
class SliderList;

/// The editor, with the first error under it, and the controls that edit its text.
class ScriptPanel : public QFrame {
 public:
  explicit ScriptPanel(Session& session);

  ScriptEditor& editor() const { return *editor_; }
  CaretLink& caret() const { return *caret_; }

  /// While presenting, the text is large and at most a few lines tall, with the sliders beside it.
  void setPresenting(bool presenting);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void showFirstError();
  void arrange();

  Session& session_;
  ScriptEditor* editor_;
  CaretLink* caret_;
  QLabel* error_;
  SliderList* sliders_;
  ScriptChoices* choices_;
  QFrame* rule_;
  QBoxLayout* layout_;
  bool presenting_ = false;
};

}  // namespace bankscope
