#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "pipeline/analysis.h"

namespace bankscope {

enum class LayoutKind : std::uint8_t { Pad, Skew, Swizzle, Swap, StructPad };

/// The name in JSON, such as "struct-pad".
std::string_view nameOf(LayoutKind kind);

/// A new layout for one array, in words.
struct LayoutChange {
  std::string array;
  LayoutKind kind = LayoutKind::Pad;
  /// "Pad rows of tile to 33: PAD = 1"
  std::string title;
  /// Where an element goes, in C: "tile[r][c ^ r]". Empty where only a declaration changes.
  std::string expression;
  /// Where they apply: "Swizzle<3,3,3> on half elements of 2 bytes", and "CU_TENSOR_MAP_SWIZZLE_128B".
  std::string cute;
  std::string tensorMap;
};

/// What one block costs.
struct FixFigures {
  /// Wavefronts.
  std::int64_t compiled = 0;
  std::int64_t written = 0;
  /// What the same requests would take as compiled, if none had a conflict.
  std::int64_t floor = 0;
  /// None for an index expression, whose array is as large as it needs.
  std::optional<std::int64_t> sharedBytes;
  /// On a multiprocessor.
  int blocks = 0;
};

/// An edit of the script that was run again, and shown to do the same at a lower cost.
struct Fix {
  /// One for each array that it changes.
  std::vector<LayoutChange> changes;
  /// The whole script with the fix.
  std::string text;
  /// From a run of that text.
  FixFigures after;
};

/// Why an array's conflicts get no fix, or none as good as one made by hand.
struct Advice {
  std::string array;
  /// In whole sentences.
  std::string reason;
  /// A layout to adopt by hand, and the block's wavefronts as compiled that the search expects of it. Not proved.
  std::optional<LayoutChange> layout;
  std::int64_t expected = 0;
};

struct FixSearch {
  FixFigures before;
  /// The best first: by wavefronts as compiled, then blocks on a multiprocessor, then the size of the edit.
  std::vector<Fix> fixes;
  std::vector<Advice> advice;
  /// What the fixes' proof covers; or, with no fix, why there is none.
  std::string note;
};

/// `analysis` must have come from `analyzer`. After a stop the result is incomplete.
FixSearch findFixes(const Analysis& analysis, const Analyzer& analyzer, const std::stop_token& stop = {});

/// Of the script as the fix leaves it.
Analysis analyzeFixed(const Analysis& before, const Fix& fix, const Analyzer& analyzer, const std::stop_token& stop);

FixFigures figuresOf(const Analysis& analysis);

}  // namespace bankscope
