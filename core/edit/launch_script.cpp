#include "edit/launch_script.h"

#include <fmt/format.h>

#include "edit/tokens.h"

namespace bankscope {

std::string launchScriptText(std::string_view name, std::string_view text, const Outline& outline, const Arch& arch) {
  std::string settings;
  for (const SettingOutline& setting : outline.settings) {
    // A slider belongs with its constant.
    if (setting.name != "slider") settings += fmt::format(" {}", textIn(text, setting.range));
  }
  if (settings.empty()) settings = fmt::format(" arch({})", smName(arch.capability));
  return fmt::format(
      "// The launch for Bankscope: settings such as block(128) or arg(3, 128).\n#pragma bankscope{}\n#include "
      "\"{}\"\n",
      settings, name);
}

std::string launchScriptText(std::string_view name, std::string_view settings) {
  return fmt::format("{}\n#include \"{}\"\n", trimmed(settings), name);
}

std::string withoutSettings(std::string_view text) {
  const Tokens tokens(text);
  std::string rest;
  std::uint32_t kept = 0;
  for (int at = 0; at < tokens.size(); ++at) {
    const bool isPragma = tokens[at].startsDirective() && tokens[at + 1].is("pragma") && tokens[at + 2].is("bankscope");
    const std::uint32_t begin = tokens[at].range.begin;
    if (!isPragma && tokens[at].kind != script::TokenKind::SettingsComment) continue;
    // Code before a comment of settings stays.
    const std::uint32_t start = lineStartAt(text, begin);
    if (start < kept || !trimmed(text.substr(start, begin - start)).empty()) continue;
    rest += text.substr(kept, start - kept);
    kept = nextLineAt(text, begin);
  }
  return rest += text.substr(kept);
}

}  // namespace bankscope
