#pragma once

#include <map>

#include <tl/expected.hpp>

#include "script/handover.h"

// Gives a submission the launch and the data of the reference. A kernel's parameters go by their places, since a
// student may rename them.

namespace bankscope::grading {

/// What the buffers get that the reference gives no data.
enum class Seeding : std::uint8_t {
  Fractions,
  /// Sums of these are exact, whatever their order.
  WholeNumbers,
};

/// Reads the reference's launch, with data for every buffer and a value for every real argument.
Handover seededHandoverOf(const SourceFile& reference, ScriptOptions options, Seeding seeding,
                          const std::stop_token& stop);

struct BufferMatch {
  std::string name;
  std::optional<ScalarType> type;
};

/// A script that is ready to run under the reference's launch.
struct Entrant {
  /// Its own launch and data are blanked out, and every line keeps its number.
  SourceFile script;
  /// These lack the block's index and the data.
  ScriptOptions options;
  /// The reference's buffer for each of its own names. A name that is not here stands for itself.
  std::map<std::string, BufferMatch> buffers;
  /// If the script has several kernels, this names the one that is run: " (kernel scan)".
  std::string choiceOfKernel;
};

inline constexpr std::string_view noKernel = "it has no kernel that can be read";

/// `options` gives the macros and the folders of headers. The error says in a clause why the script cannot be launched.
tl::expected<Entrant, std::string> entrantOf(SourceFile script, const Handover& reference, const ScriptOptions& options,
                                             const std::stop_token& stop);

/// What its kernel's parameters point to, and its variables.
std::vector<Buffer> buffersOf(const Handover& handover);

/// The reference's data, with each parameter named by its place.
std::vector<DataSetting> portableDataOf(const Handover& reference);

/// "line 7: " and the message
std::string placedMessageOf(const Sources& sources, const Diagnostic& diagnostic);

}  // namespace bankscope::grading
