#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

#include "edit/text_edit.h"
#include "explore/sweep/kernel_template.h"
#include "script/options.h"
#include "script/outline.h"

namespace bankscope {

/// A constant, a template parameter or a kernel's argument, and the values that it takes in turn.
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

/// Parses NAME=FROM..TO or NAME=FROM..TO:STEP. The error describes what was expected, to complete a message about the
/// flag.
tl::expected<Variation, std::string> parseVariation(std::string_view text);

/// A constant, a template parameter or an argument that a sweep can vary.
struct SweepParameter {
  /// The range of its slider, thinned to at most 129 values.
  Variation variation;
  /// Its present value. An argument may have none.
  std::optional<std::int64_t> value;
};

/// Lists the constants, the template parameters that have values, and then the arguments.
std::vector<SweepParameter> sweepParametersOf(const Outline& outline, const KernelTemplate& kernel = {});

/// Gives a name a value for one run. The name is taken for an argument or a template parameter if the kernel has one so
/// named, and otherwise for a constant, declared or not.
ScriptOptions withParameter(ScriptOptions options, const Outline& outline, const Definition& parameter,
                            const KernelTemplate& kernel = {});

/// Like `withParameter`, but writes the value into the script.
Edits setParameter(std::string_view text, const Outline& outline, const std::string& name, std::int64_t value,
                   const KernelTemplate& kernel = {});

}  // namespace bankscope
