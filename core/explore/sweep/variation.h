#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

#include "edit/text_edit.h"
#include "script/options.h"
#include "script/outline.h"

namespace bankscope {

/// A constant or a kernel's argument, and the values that it takes in turn.
struct Variation {
  std::string name;
  std::int64_t from = 0;
  std::int64_t to = 0;
  std::int64_t step = 1;

  std::int64_t points() const { return (to - from) / step + 1; }
  std::int64_t valueAt(std::int64_t point) const { return from + point * step; }
  /// "0..64", "0..1024:32"
  std::string range() const;

  bool operator==(const Variation&) const = default;
};

/// Takes NAME=FROM..TO or NAME=FROM..TO:STEP. The error says what it takes instead, as that of a flag does.
tl::expected<Variation, std::string> parseVariation(std::string_view text);

/// What a script has that can be varied.
struct SweepParameter {
  /// Its slider's values, in steps that make at most 129.
  Variation variation;
  /// None for an argument that is not known.
  std::optional<std::int64_t> value;
};

/// The constants, then the arguments.
std::vector<SweepParameter> sweepParametersOf(const Outline& outline);

/// Gives a name its value for one run. It is an argument if the kernel has it, and else a constant, declared or not.
ScriptOptions withParameter(ScriptOptions options, const Outline& outline, const Definition& parameter);

/// Writes that value into the script instead.
Edits setParameter(std::string_view text, const Outline& outline, const std::string& name, std::int64_t value);

}  // namespace bankscope
