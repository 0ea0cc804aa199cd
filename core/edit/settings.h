#pragma once

#include <span>
#include <string_view>

#include "edit/text_edit.h"
#include "script/options.h"
#include "script/outline.h"

// Each function takes a script's text and the outline of that very text.

namespace bankscope {

/// Changes the setting where it stands, or adds it: {"block", "32, 8"}. An `arg` or a `slider` is known by its first
/// argument too: {"arg", "n, 128"} leaves the other arguments alone.
Edits setSetting(std::string_view text, const Outline& outline, const Setting& setting);

/// The same for several at once. Of two for one name the later wins.
Edits setSettings(std::string_view text, const Outline& outline, std::span<const Setting> settings);

/// The `arg` that gives a kernel's argument a value.
Setting argumentSetting(std::string_view name, std::string_view value);

/// Chooses the GPU, with its bank mode.
Edits setArch(std::string_view text, const Outline& outline, const Arch& arch);

Edits setBlock(std::string_view text, const Outline& outline, Dim3 block);

/// As `setSettings` takes them: the GPU, element and operation of an index expression that issues such a request,
/// where those are not the defaults.
std::vector<Setting> settingsFor(const Request& request, const Arch& arch);

/// An element that an index expression can have.
struct ElementType {
  std::string_view name;
  int bytes = 0;
};

/// One for each width, narrowest first: char, half, float, double, float4.
std::span<const ElementType> usualElements();

/// For an index expression. The element changes too if the operation has no such width, and `a[i] = 0` follows.
Edits setOp(std::string_view text, const Outline& outline, Op op);

/// For an index expression. An operation that has no such width becomes a plain load or store.
Edits setElement(std::string_view text, const Outline& outline, ElementType element);

/// The text that means by itself what the script means under these settings and definitions.
Edits adoptOptions(std::string_view text, const Outline& outline, const ScriptOptions& options);

}  // namespace bankscope
