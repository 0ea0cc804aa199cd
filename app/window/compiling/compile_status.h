#pragma once

#include <QPushButton>
#include <functional>

#include "window/session.h"

namespace bankscope {

/// One line that says how far the exact count has come, and how it compares with the estimate. It keeps its height in
/// every state. A click goes to what it speaks of: a line, the machine code, or the preferences.
class CompileStatus : public QPushButton {
 public:
  explicit CompileStatus(Session& session);

  QSize sizeHint() const override { return {100, fontMetrics().height()}; }
  QSize minimumSizeHint() const override { return sizeHint(); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  enum class Tone : std::uint8_t { Quiet, Confirms, Differs };

  struct Message {
    QString text;
    QString detail;
    Tone tone = Tone::Quiet;
    std::function<void()> follow;
  };

  Message message();
  Message exactMessage();
  Message failureMessage();
  void openPreferences();
  void refresh();

  Session& session_;
  Message message_;
};

}  // namespace bankscope
