#include "toolchain/launch_script.h"

#include <algorithm>
#include <array>
#include <vector>

#include "script/lex/lexer.h"
#include "toolchain/code_file.h"

namespace bankscope::toolchain {
namespace {

/// Lists what a script includes in quotes. It lists nothing for a script with a kernel of its own.
std::vector<LaunchedFile> quotedIncludesOf(const SourceFile& file) {
  constexpr std::size_t mostBytes = 64 << 10;
  constexpr std::size_t mostIncludes = 20;
  if (file.text.size() > mostBytes) return {};
  const std::vector<script::Token> tokens = script::tokenize(file.text);
  if (script::contains(tokens, "__global__")) return {};
  std::vector<LaunchedFile> files;
  for (std::size_t at = 0; at + 2 < tokens.size() && files.size() < mostIncludes; ++at) {
    const script::Token& quoted = tokens[at + 2];
    if (!tokens[at].startsDirective() || !tokens[at + 1].is("include") || quoted.kind != script::TokenKind::String ||
        !quoted.text.starts_with('"'))
      continue;
    const std::string name(quoted.text.substr(1, quoted.text.size() - 2));
    files.push_back(
        {name, std::filesystem::path(file.name).parent_path() / name, {tokens[at].range.begin, quoted.range.end}});
  }
  return files;
}

bool isOrWouldBeCode(const LaunchedFile& file) {
  if (std::error_code ignored; std::filesystem::exists(file.path, ignored)) return codeKindOf(file.path).has_value();
  constexpr std::array endings{".cubin", ".fatbin", ".ptx", ".sass", ".o", ".a", ".so"};
  return std::ranges::any_of(endings, [&](const char* ending) { return file.name.ends_with(ending); });
}

}  // namespace

std::filesystem::path launchScriptFor(const std::filesystem::path& file) {
  std::filesystem::path path = file;
  if (path.extension() == ".cu") path.replace_extension();
  return path += ".bankscope.cu";
}

std::optional<LaunchedFile> launchedSourceOf(const SourceFile& script) {
  if (!script.name.ends_with(".bankscope.cu")) return std::nullopt;
  for (LaunchedFile& file : quotedIncludesOf(script)) {
    if (launchScriptFor(file.path) == script.name && !isOrWouldBeCode(file)) return std::move(file);
  }
  return std::nullopt;
}

std::optional<LaunchedFile> launchedCodeOf(const SourceFile& script) {
  for (LaunchedFile& file : quotedIncludesOf(script)) {
    if (isOrWouldBeCode(file)) return std::move(file);
  }
  return std::nullopt;
}

}  // namespace bankscope::toolchain
