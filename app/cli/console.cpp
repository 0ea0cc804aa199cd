#include "cli/console.h"

#include <QFile>
#include <ostream>

#include "cli/terminal_text.h"
#include "figure/export/atomic_file.h"

namespace bankscope::cli {

ExitStatus Console::fail(std::string_view message, ExitStatus status) const {
  err << "bankscope: error: " << printable(message) << '\n';
  return status;
}

void Console::note(std::string_view message) const { err << "bankscope: note: " << printable(message) << '\n'; }

ExitStatus Console::write(const std::string& path, std::string_view bytes) const {
  if (path == "-") {
    out << bytes;
    return ExitStatus::Done;
  }
  const auto written = writeAtomically(QFile::decodeName(path.c_str()), bytes);
  return written ? ExitStatus::Done : fail(written.error());
}

}  // namespace bankscope::cli
