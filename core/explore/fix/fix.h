#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "pipeline/analysis.h"
#include "timing/times.h"

// Finds a layout of a shared array that removes its conflicts, and writes that layout into the script. Each array
// (target.h) goes through three stages:
//
// - The search (search.h) tries pads, skews, swizzles and swaps (layout.h) on the requests that were already traced
//   (workload.h). It runs no script, so it can try thousands, and it returns the best few.
// - The rewriting (rewrite.h) turns a layout into text edits. uses.h finds the array's extents and subscripts, also in
//   macros and in code that did not run. It works from tokens alone (declarations.h, expressions.h and their like), so
//   an edit is only a guess.
// - The proof (proof.h) compares a run of the edited script with the original run. A fix is offered only if every load
//   still reads what it read before.
//
// trials.h takes one array through these stages. fix.cpp ranks the results, and combines the fixes of several arrays.
// wording.h and summary.h put them into words. All this sees one text, into which headers.h first pastes any header
// that must change. confirm.h then holds the fixes to the machine code, and to their times on a GPU.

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
  /// The new index of an element in C, such as "tile[r][c ^ r]". It is empty if only a declaration changes.
  std::string expression;
  /// The swizzle's names in CuTe and in the tensor copy engine, if it has any: "Swizzle<3,3,3> on half elements of 2
  /// bytes" and "CU_TENSOR_MAP_SWIZZLE_128B".
  std::string cute;
  std::string tensorMap;
};

/// What one block costs.
struct FixFigures {
  /// The block's wavefronts, as compiled and as written. A kernel that only the machine code shows has none as written.
  std::int64_t compiled = 0;
  std::optional<std::int64_t> written;
  /// The wavefronts that the same requests would take as compiled, if none had a conflict.
  std::int64_t floor = 0;
  /// An index expression has no size, because its array is as large as it needs to be.
  std::optional<std::int64_t> sharedBytes;
  /// How many such blocks fit on a multiprocessor.
  int blocks = 0;
  /// As compiled: the requests, and the sectors that copies fetch.
  std::int64_t requests = 0;
  std::int64_t sectors = 0;
  /// A thread's, if the figures are those of machine code.
  std::optional<int> registers;
  /// `grade` and `--max-conflicts` count these, and a fix may leave some that the optimiser removes.
  std::int64_t writtenConflicts = 0;
};

struct FileEdit {
  SourceFile before;
  std::string after;
};

/// An edit of the script that was run again, and shown to do the same at a lower cost.
struct Fix {
  /// One for each array that it changes.
  std::vector<LayoutChange> changes;
  /// The whole script with the fix. A header that it changes stands there in place of its `#include`.
  std::string text;
  /// The cost of the fixed script, taken from a run of it.
  FixFigures after;
  /// The same fix as edits of the files themselves.
  std::vector<FileEdit> files;
  /// Where the headers in `text` came from, and look for their own.
  std::vector<std::filesystem::path> headerFolders;
  std::optional<VersionTime> time;
};

/// A fix that the machine code or the GPU has spoken against.
struct DroppedFix {
  std::string title;
  /// A clause, such as "it does not compile".
  std::string reason;
};

/// Why an array's conflicts get no fix, or none as good as one made by hand.
struct Advice {
  std::string array;
  std::string reason;
  /// A layout that the user could adopt by hand, and the block's wavefronts as compiled that the search expects under
  /// it. Neither is proved.
  std::optional<LayoutChange> layout;
  std::int64_t expected = 0;
};

struct FixSearch {
  FixFigures before;
  /// The best fix comes first. docs/fixes.md gives the order.
  std::vector<Fix> fixes;
  std::vector<Advice> advice;
  /// Says what the proof of the fixes covers or, if there is no fix, why not.
  std::string note;
  /// The figures are those of machine code.
  bool isConfirmed = false;
  std::vector<DroppedFix> dropped;
  /// The original's time, once the fixes have theirs.
  std::optional<GridTimes> times;
};

/// `analysis` must have come from `analyzer`. After a stop the result is incomplete.
FixSearch findFixes(const Analysis& analysis, const Analyzer& analyzer, const std::stop_token& stop = {});

/// Analyses the script with the fix applied.
Analysis analyzeFixed(const Analysis& before, const Fix& fix, const Analyzer& analyzer, const std::stop_token& stop);

FixFigures figuresOf(const Analysis& analysis);

/// Sorts fixes of that script, the best first.
void rank(std::vector<Fix>& fixes, std::string_view script);

}  // namespace bankscope
