#include "script/handover/definitions.h"

#include <map>

namespace bankscope::script {
namespace {

void refuseOverride(const Parsed& parsed, std::string_view name, SourceRange range) {
  parsed.error(DiagnosticCode::Setting,
               fmt::format("-D cannot override '{}' for nvcc, because a header or a macro sets it; put it under "
                           "#ifndef {}, or change it here",
                           name, name),
               range);
}

/// Returns false if the script has no such constant.
bool overrideConstants(const Parsed& parsed, std::string_view name, const std::string& value, TextEditor& editor) {
  const TokenStream& stream = parsed.source.stream;
  const auto given = parsed.source.definitions.find(name);
  if (given == parsed.source.definitions.end()) return false;
  bool found = false;
  for (const Variable& variable : parsed.program.variables) {
    // The parser has put the flag's tokens in the place of each initializer that it overrides.
    if (variable.initializer == nullptr || !given->second.holds(variable.initializer->span.begin)) continue;
    found = true;
    const Token& declared = stream.tokens[variable.nameToken];
    if (declared.expansion != 0 || declared.range.file != 0 || variable.writtenValue.empty()) {
      refuseOverride(parsed, name, stream.rangeOf(declared));
    } else {
      editor.replace(stream.rangeOf(variable.writtenValue), value);
    }
  }
  return found;
}

}  // namespace

std::string applyDefinitions(const Parsed& parsed, std::span<const Definition> definitions, TextEditor& editor) {
  for (const SourceRange directive : parsed.source.overriddenDirectives) editor.replace(directive, "");
  std::map<std::string_view, std::string> values;
  for (const auto& [name, value] : definitions) {
    std::ranges::replace_if(values[name] = value, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  }
  std::string macros;
  for (const auto& [name, value] : values) {
    // The empty line ends a value whose last character is a backslash.
    if (!overrideConstants(parsed, name, value, editor)) macros += fmt::format("#define {} {}\n\n", name, value);
  }
  return macros;
}

}  // namespace bankscope::script
