#include "script/preprocess/setting_lines.h"

#include <fmt/format.h>

#include "script/lex/lexer.h"

namespace bankscope::script {
namespace {

/// The index of the bracket that closes the first token; the size if none does.
std::size_t closingIndex(std::span<const Token> tokens) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    depth += static_cast<int>(tokens[at].is("(")) - static_cast<int>(tokens[at].is(")"));
    if (depth == 0) return at;
  }
  return tokens.size();
}

}  // namespace

void readSettingsLine(std::span<const Token> line, std::size_t first, Preprocessed& result) {
  const SourceRange directive = result.stream.rangeOf(line);
  for (std::span<const Token> rest = line.subspan(first); !rest.empty();) {
    const Token& name = rest.front();
    rest = rest.subspan(1);
    if (name.is(",") || name.is(";")) continue;
    const std::size_t close = closingIndex(rest);
    if (!name.isIdentifier() || rest.empty() || !rest.front().is("(") || close == rest.size()) {
      const bool unclosed = name.isIdentifier() && !rest.empty() && rest.front().is("(");
      result.diagnostics.push_back({Severity::Error, DiagnosticCode::Setting,
                                    unclosed ? fmt::format("expected ')' to end the setting '{}'", name.text)
                                             : "expected a setting with its value in brackets, such as block(32, 8)",
                                    locationOf(name.range)});
      return;
    }
    const std::span<const Token> arguments = rest.subspan(1, close - 1);
    result.settings.push_back({.name = name, .arguments = {arguments.begin(), arguments.end()}});
    if (directive.file == 0) {
      result.settingOutlines.push_back({.name = std::string(name.text),
                                        .range = {0, name.range.begin, rest[close].range.end},
                                        .arguments = {0, rest.front().range.end, rest[close].range.begin},
                                        .directive = directive});
    }
    rest = rest.subspan(close + 1);
  }
}

SettingUse settingFromFlag(const Setting& setting, TokenStream& stream) {
  return {.name = {.text = stream.keep(setting.name), .range = {flagFile}, .kind = TokenKind::Identifier},
          .arguments = tokenize(stream.keep(setting.arguments), flagFile)};
}

}  // namespace bankscope::script
