#pragma once

#include <QObject>
#include <optional>
#include <string>

#include "window/session.h"

namespace bankscope {

class ScriptEditor;

/// Keeps the caret and the chosen site together: whichever the user moves, the other follows. An edit by a control
/// moves neither.
class CaretLink : public QObject {
 public:
  /// `file` is the name under which the analysis lists the editor's file. It is empty for the script.
  CaretLink(ScriptEditor& editor, Session& session, std::string file = {});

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

  ScriptEditor& editor_;
  Session& session_;
  std::string file_;
  ReadingKind reading_ = ReadingKind::Written;
  /// Where the program last put the caret. Scintilla reports a move only when it next paints, and without this the move
  /// would be taken for the user's.
  std::optional<std::uint32_t> placedCaret_;
  /// True until the text is edited or the user moves the caret.
  bool untouched_ = true;
};

}  // namespace bankscope
