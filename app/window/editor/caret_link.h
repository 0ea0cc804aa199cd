#pragma once

#include <QObject>
#include <optional>

#include "window/session.h"

namespace bankscope {

class CodeEditor;

/// Keeps the caret and the chosen site together: whichever the user moves, the other follows. An edit by a control
/// moves neither.
class CaretLink : public QObject {
 public:
  CaretLink(CodeEditor& editor, Session& session);

  /// Moves the caret to a byte offset and chooses the site there, as a click would.
  void goTo(std::uint32_t position);
  /// Brings the caret to the chosen site, unless it is there.
  void followChoice();

  /// Moves the caret without choosing the site there.
  void placeCaret(std::uint32_t position);

 private:
  void followCaret();
  /// The session carries only the site over to another reading. If the caret is at another call of it, this chooses
  /// that call and returns true.
  bool keepCall();

  CodeEditor& editor_;
  Session& session_;
  ReadingKind reading_;
  /// Where the program last put the caret. Scintilla reports a move only when it next paints, and without this the move
  /// would be taken for the user's.
  std::optional<std::uint32_t> placedCaret_ = 0;
  /// True until the text is edited or the user moves the caret.
  bool untouched_ = true;
};

}  // namespace bankscope
