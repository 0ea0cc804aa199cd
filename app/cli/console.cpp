#include "cli/console.h"

#include <QFile>
#include <algorithm>
#include <ostream>

#include "figure/export/atomic_file.h"

namespace bankscope::cli {

ExitStatus Console::fail(std::string_view message, ExitStatus status) const {
  err << "bankscope: error: " << message << '\n';
  return status;
}

ExitStatus Console::write(const std::string& path, std::string_view bytes) const {
  if (path == "-") {
    out << bytes;
    return ExitStatus::Done;
  }
  const auto written = writeAtomically(QFile::decodeName(path.c_str()), bytes);
  return written ? ExitStatus::Done : fail(printable(written.error()));
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7F; }, '?');
  return result;
}

std::size_t widthOf(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace bankscope::cli
