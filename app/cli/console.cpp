#include "cli/console.h"

#include <ostream>

#include "figure/export/output_file.h"
#include "io/terminal_text.h"

namespace bankscope::cli {

ExitStatus Console::fail(std::string_view message, ExitStatus status) const {
  err << "bankscope: error: " << io::printable(message) << '\n';
  return status;
}

void Console::warn(std::string_view message) const { err << "bankscope: warning: " << io::printable(message) << '\n'; }

void Console::note(std::string_view message) const { err << "bankscope: note: " << io::printable(message) << '\n'; }

ExitStatus Console::write(const std::string& path, std::string_view bytes) const {
  if (path == "-") {
    out << bytes;
    return ExitStatus::Done;
  }
  const auto written = writeOutput(path, bytes, IdlePipe::Wait);
  return written ? ExitStatus::Done : fail(written.error());
}

}  // namespace bankscope::cli
