#pragma once

#include <span>
#include <string_view>

#include "edit/text_edit.h"
#include "script/options.h"
#include "script/outline.h"

// Each function takes a script's text and the outline of that very text.

namespace bankscope {

/// Changes the setting where it stands, or adds it: {"block", "32, 8"}. An `arg`, a `data` or a `slider` is known by
/// its first argument too: {"arg", "n, 128"} leaves the other arguments alone.
Edits setSetting(std::string_view text, const Outline& outline, const Setting& setting);

/// Changes or adds several settings at once. If two have the same name, the later wins.
Edits setSettings(std::string_view text, const Outline& outline, std::span<const Setting> settings);

/// Makes the `arg` setting that gives a kernel's argument a value.
Setting argumentSetting(std::string_view name, std::string_view value);

/// Writes a file's name as a string that a `data` setting takes.
std::string quotedPath(std::string_view path);

/// Chooses the GPU, with its bank mode.
Edits setArch(std::string_view text, const Outline& outline, const Arch& arch);

Edits setBlock(std::string_view text, const Outline& outline, Dim3 block);

/// Lists the settings (GPU, element and operation) that an index expression needs to issue such a request. Defaults are
/// left out.
std::vector<Setting> settingsFor(const Request& request, const Arch& arch);

/// An element that an index expression can have.
struct ElementType {
  std::string_view name;
  int bytes = 0;
};

/// Lists one type for each width, narrowest first: char, half, float, double, float4.
std::span<const ElementType> usualElements();

/// Sets the operation of an index expression, and adds or removes the `= 0` of `a[i] = 0` to match. The element changes
/// too if the operation has no such width.
Edits setOp(std::string_view text, const Outline& outline, Op op);

/// Sets the element of an index expression. An operation that has no such width becomes a plain load or store.
Edits setElement(std::string_view text, const Outline& outline, ElementType element);

/// Writes these settings and definitions into the script, so that it means the same without the flags.
Edits adoptOptions(std::string_view text, const Outline& outline, const ScriptOptions& options);

}  // namespace bankscope
