#include "edit/settings.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "edit/constants.h"
#include "edit/text_edit.h"
#include "trace/launch_notes.h"

namespace bankscope {
namespace {

/// Returns what distinguishes a setting from others of the same name. Only these few can repeat, and their first
/// argument is the key.
std::string_view keyOf(std::string_view name, std::string_view arguments) {
  return name == "arg" || name == "data" || name == "buffer_bytes" || name == "slider"
             ? trimmed(arguments.substr(0, arguments.find_first_of(",=")))
             : "";
}

/// Gathers changes to a script's settings and makes their edits together, since the edits within one `#pragma` line
/// depend on each other.
class SettingsEditor {
 public:
  SettingsEditor(std::string_view text, const Outline& outline) : text_(text), outline_(outline) {}

  void set(const Setting& setting) {
    const std::string_view key = keyOf(setting.name, setting.arguments);
    std::erase_if(added_, [&](const Setting& each) {
      return each.name == setting.name && keyOf(each.name, each.arguments) == key;
    });
    if (!change(setting.name, key, setting.arguments)) added_.push_back(setting);
  }

  void remove(std::string_view name) { change(name, "", std::nullopt); }

  Edits edits(const Edits& others = {}) const {
    std::string additions;
    for (const Setting& setting : added_) additions += fmt::format(" {}({})", setting.name, setting.arguments);
    Edits edits;
    for (std::span<const SettingOutline> rest = outline_.settings; !rest.empty();) {
      const auto count = std::ranges::count(rest, rest.front().directive, &SettingOutline::directive);
      editDirective(rest.first(count), std::exchange(additions, ""), edits);
      rest = rest.subspan(count);
    }
    if (!additions.empty()) edits.push_back(insertingLines(text_, topOf(text_), "#pragma bankscope" + additions));
    append(edits, others);
    return tidied(text_, std::move(edits));
  }

 private:
  bool change(std::string_view name, std::string_view key, const std::optional<std::string>& arguments) {
    bool found = false;
    for (const SettingOutline& setting : outline_.settings) {
      if (setting.name != name || keyOf(name, textIn(text_, setting.arguments)) != key) continue;
      changed_[&setting] = arguments;
      found = true;
    }
    return found;
  }

  bool isRemoved(const SettingOutline& setting) const { return changed_.contains(&setting) && !changed_.at(&setting); }

  /// Removes a directive and its whole line, unless code or a comment shares the line.
  TextEdit removingDirective(std::uint32_t begin, std::uint32_t end) const {
    const SourceRange before{0, lineStartAt(text_, begin), begin};
    const SourceRange after{0, end, lineEndAt(text_, end)};
    if (!isBlank(textIn(text_, before)) || !isBlank(textIn(text_, after))) return {begin, end, ""};
    return {before.begin, nextLineAt(text_, end), ""};
  }

  void editDirective(std::span<const SettingOutline> settings, const std::string& additions, Edits& edits) const {
    const auto kept = std::ranges::find_if(settings, [&](const SettingOutline& each) { return !isRemoved(each); });
    const SourceRange all{0, settings.front().range.begin, settings.back().range.end};
    if (kept == settings.end()) {
      edits.push_back(additions.empty() ? removingDirective(settings.front().directive.begin, all.end)
                                        : replacing(all, additions.substr(1)));
      return;
    }
    edits.push_back({all.begin, kept->range.begin, ""});
    for (auto setting = kept; setting != settings.end(); ++setting) {
      if (isRemoved(*setting)) {
        edits.push_back({std::prev(setting)->range.end, setting->range.end, ""});
      } else if (changed_.contains(&*setting)) {
        edits.push_back(replacing(setting->arguments, *changed_.at(&*setting)));
      }
    }
    edits.push_back(inserting(all.end, additions));
  }

  std::string_view text_;
  const Outline& outline_;
  /// Maps a setting to its new arguments, or to nothing if it is to be removed.
  std::map<const SettingOutline*, std::optional<std::string>> changed_;
  std::vector<Setting> added_;
};

std::string nameOf(const Arch& arch) { return smName(arch.capability) + (arch.specific ? "a" : ""); }

/// Finds what follows the `]` of `a[i]`, which is either empty or ` = 0`. Returns nothing if the expression names no
/// array.
std::optional<SourceRange> assignmentOf(std::string_view text, const ExpressionOutline& expression) {
  const std::string_view after = textIn(text, {0, expression.index.end, expression.whole.end});
  if (!trimmed(after).starts_with(']')) return std::nullopt;
  const std::uint32_t begin = expression.index.end + after.find(']') + 1;
  return SourceRange{0, begin, expression.whole.end - (after.ends_with(';') ? 1 : 0)};
}

/// Changes the operation. `a[i] = 0` already means a store, so a store is written that way and needs no `op` setting.
/// Any other operation removes the assignment.
Edits changeOp(std::string_view text, const ExpressionOutline& expression, Op op, SettingsEditor& editor) {
  const std::optional<SourceRange> assignment = assignmentOf(text, expression);
  const bool assigns = assignment && op == Op::Store;
  if (assigns || op == Op::Load) {
    editor.remove("op");
  } else {
    editor.set({"op", std::string(nameOf(op))});
  }
  if (!assignment || assigns != isBlank(textIn(text, *assignment))) return {};
  return {replacing(*assignment, assigns ? " = 0" : "")};
}

}  // namespace

Edits setSetting(std::string_view text, const Outline& outline, const Setting& setting) {
  return setSettings(text, outline, {&setting, 1});
}

Edits setSettings(std::string_view text, const Outline& outline, std::span<const Setting> settings) {
  SettingsEditor editor(text, outline);
  for (const Setting& setting : settings) editor.set(setting);
  return editor.edits();
}

Setting argumentSetting(std::string_view name, std::string_view value) {
  return {"arg", fmt::format("{}, {}", name, value)};
}

std::string quotedPath(std::string_view path) {
  std::string quoted = "\"";
  for (const char letter : path) quoted.append(letter == '"' || letter == '\\' ? "\\" : "").push_back(letter);
  return quoted + '"';
}

Edits setArch(std::string_view text, const Outline& outline, const Arch& arch) {
  SettingsEditor editor(text, outline);
  editor.set({"arch", nameOf(arch)});
  if (arch.bankBytes == defaultArch().bankBytes) {
    editor.remove("bank_bytes");
  } else {
    editor.set({"bank_bytes", std::to_string(arch.bankBytes)});
  }
  return editor.edits();
}

Edits setBlock(std::string_view text, const Outline& outline, Dim3 block) {
  return setSetting(text, outline, {"block", settingText(block)});
}

std::vector<Setting> settingsFor(const Request& request, const Arch& arch) {
  std::vector<Setting> settings;
  if (nameOf(arch) != nameOf(defaultArch())) settings.push_back({"arch", nameOf(arch)});
  if (arch.bankBytes != defaultArch().bankBytes) settings.push_back({"bank_bytes", std::to_string(arch.bankBytes)});
  if (request.bytes != 4 && matricesOf(request.op) == 0) {
    const auto element = std::ranges::find(usualElements(), request.bytes, &ElementType::bytes);
    settings.push_back({"element", std::string(element->name)});
  }
  if (request.op != Op::Load) settings.push_back({"op", std::string(nameOf(request.op))});
  return settings;
}

std::span<const ElementType> usualElements() {
  static constexpr std::array<ElementType, 5> elements{
      {{"char", 1}, {"half", 2}, {"float", 4}, {"double", 8}, {"float4", 16}}};
  return elements;
}

Edits setOp(std::string_view text, const Outline& outline, Op op) {
  if (!outline.expression) return {};
  SettingsEditor editor(text, outline);
  // Every operation has a default element that suits it.
  if (!hasWidth(op, outline.expression->elementBytes)) editor.remove("element");
  const Edits assignment = changeOp(text, *outline.expression, op, editor);
  return editor.edits(assignment);
}

Edits setElement(std::string_view text, const Outline& outline, ElementType element) {
  if (!outline.expression) return {};
  SettingsEditor editor(text, outline);
  editor.set({"element", std::string(element.name)});
  const Op op = outline.expression->op;
  if (hasWidth(op, element.bytes) || isLoadOrStore(op)) return editor.edits();
  const Edits assignment =
      changeOp(text, *outline.expression, groupOf(op) == OpGroup::Load ? Op::Load : Op::Store, editor);
  return editor.edits(assignment);
}

Edits adoptOptions(std::string_view text, const Outline& outline, const ScriptOptions& options) {
  std::map<std::string, Definition> latest;
  for (const Definition& definition : options.definitions) latest[definition.name] = definition;
  Edits others;
  for (const auto& [name, definition] : latest) {
    append(others, adoptDefinition(text, outline, definition));
  }
  SettingsEditor editor(text, outline);
  for (const Setting& setting : options.settings) editor.set(setting);
  return editor.edits(others);
}

}  // namespace bankscope
