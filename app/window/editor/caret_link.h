#pragma once

#include <QObject>
#include <optional>

#include "window/session.h"

namespace bankscope {

class ScriptEditor;

/// Keeps the caret and the chosen site together: whichever the user moves, the other follows. An edit by a control
/// moves neither.
class CaretLink : public QObject {
 public:
  CaretLink(ScriptEditor& editor, Session& session);

  /// Puts the caret there, as a click would.
  void goTo(std::uint32_t position);
  /// Brings the caret to the chosen site, unless it is there.
  void followChoice();

 private:
  /// Without choosing what is there.
  void placeCaret(std::uint32_t position);
  void followCaret();

  ScriptEditor& editor_;
  Session& session_;
  /// Where the program last left the caret. Scintilla reports a move only when it next paints, by when it would look
  /// like the user's doing.
  std::optional<std::uint32_t> placedCaret_;
};

}  // namespace bankscope
