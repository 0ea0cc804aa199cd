#include "io/files.h"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include <fmt/format.h>

#include "io/link.h"
#include "trace/text.h"

namespace bankscope::io {
namespace {

tl::unexpected<ReadFailure> failure(const std::string& name, std::string message,
                                    DiagnosticCode code = DiagnosticCode::Io) {
  return tl::make_unexpected(ReadFailure{name, std::move(message), code});
}

tl::expected<SourceFile, ReadFailure> readStream(const std::string& name, std::istream& stream) {
  SourceFile file{.name = name};
  std::string chunk(std::size_t{1} << 16, '\0');
  while (stream.read(chunk.data(), std::ssize(chunk)) || stream.gcount() > 0) {
    file.text.append(chunk, 0, stream.gcount());
    if (file.text.size() > fileBytesLimit) {
      return failure(name, fmt::format("the file is larger than the limit of {} MiB", fileBytesLimit >> 20),
                     DiagnosticCode::Limit);
    }
  }
  if (stream.bad()) return failure(name, "cannot read the file to its end");
  return file;
}

tl::expected<SourceFile, ReadFailure> readBytes(const std::string& path, std::istream* standardInput) {
  if (standardInput != nullptr && path == "-") return readStream("<stdin>", *standardInput);
  if (std::error_code error; std::filesystem::is_directory(path, error)) {
    return failure(path, "this is a folder, not a file");
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) return failure(path, "cannot read the file: " + std::generic_category().message(errno));
  return readStream(path, stream);
}

tl::expected<SourceFile, ReadFailure> asText(SourceFile file) {
  if (auto why = whyNotText(file.text)) return failure(file.name, std::move(*why));
  return file;
}

tl::expected<ScriptFile, ReadFailure> linkedScript(const std::string& address) {
  const std::string name = "<link>";
  const auto link = linkIn(address);
  if (!link) return failure(name, link.error());
  if (!link->script) return failure(name, "the link holds no script");
  const FigureSubject subject{.panels = {panelOf(link->view.value_or(ViewKind::Wavefronts))}, .request = link->request};
  return ScriptFile{{name, *link->script}, EmbeddedScript{*link->script, subject}};
}

}  // namespace

tl::expected<ScriptFile, ReadFailure> readScript(const std::string& path, std::istream* standardInput) {
  if (isLink(path)) return linkedScript(path);
  auto file = readBytes(path, standardInput);
  if (!file) return tl::make_unexpected(file.error());
  if (!isPicture(file->text)) {
    return asText(std::move(*file)).map([](SourceFile script) { return ScriptFile{std::move(script)}; });
  }
  const auto embedded = embeddedScriptIn(file->text);
  if (!embedded) return failure(file->name, embedded.error());
  return ScriptFile{{file->name, embedded->script}, *embedded};
}

tl::expected<SourceFile, ReadFailure> readText(const std::string& path, std::istream* standardInput) {
  return readBytes(path, standardInput).and_then(asText);
}

}  // namespace bankscope::io
