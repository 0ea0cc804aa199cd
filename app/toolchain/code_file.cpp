#include "toolchain/code_file.h"

#include <fstream>
#include <string>

#include "sass/listing.h"
#include "trace/text.h"

namespace bankscope::toolchain {
namespace {

/// PTX opens with `.version`, after any comments.
bool isPtx(std::string_view text) {
  for (text = trimmed(withoutByteOrderMark(text)); text.starts_with("//") || text.starts_with("/*");) {
    const bool isLineComment = text[1] == '/';
    const std::size_t end = isLineComment ? text.find_first_of("\r\n") : text.find("*/", 2);
    if (end == std::string_view::npos) return false;
    text = trimmed(text.substr(isLineComment ? end : end + 2));
  }
  return text.starts_with(".version");
}

}  // namespace

std::string restoredFromCupy(std::string file) {
  constexpr std::size_t digits = 40;
  if (file.find_first_not_of("0123456789abcdef") != digits || file.compare(digits, 4, "\177ELF") != 0) return file;
  return file.substr(digits) + '\0';
}

std::optional<CodeKind> codeKindOf(const std::filesystem::path& file) {
  // Looking into a pipe would take its bytes from whoever reads it next.
  if (std::error_code error; !std::filesystem::is_regular_file(file, error)) return std::nullopt;
  std::string start(std::size_t{16} << 10, '\0');
  start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  start = restoredFromCupy(std::move(start));

  constexpr std::size_t machineField = 18;
  constexpr char cudaMachine = '\xBE';
  if (start.starts_with("\177ELF") && start.size() > machineField)
    return start[machineField] == cudaMachine ? CodeKind::Cubin : CodeKind::Container;
  constexpr std::string_view fatBinary = "\x50\xED\x55\xBA";
  if (start.starts_with("!<arch>\n") || start.starts_with(fatBinary)) return CodeKind::Container;
  if (sass::isListing(start)) return CodeKind::Listing;
  return isPtx(start) ? std::optional(CodeKind::Ptx) : std::nullopt;
}

}  // namespace bankscope::toolchain
