#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "estimate/instruction.h"
#include "estimate/optimisation_log.h"

namespace bankscope::estimate {

/// Carries out the passes' changes to instructions, logs them, and makes the new patterns that they need.
class Rewriter {
 public:
  /// `patterns` starts as a copy of the trace's patterns, and new ones are appended to it.
  Rewriter(const Arch& arch, std::vector<Request>& patterns, OptimisationLog& log)
      : arch_(arch), patterns_(patterns), log_(log) {}

  void remove(Instruction& instruction, Transform why);

  /// Returns the part of a load that begins at its byte `first`.
  Instruction narrowed(const Instruction& load, int first, int bytes);

  /// Replaces the members, which must be in program order, with one access to `piece`.
  void merge(std::span<Instruction* const> members, const MemoryRange& piece);

  /// `kept` takes over the lanes of `other`, which stands in the other arm of a branch.
  void joinArms(Instruction& kept, Instruction& other);

  /// The lowest lane alone issues the access, on behalf of the others.
  void combineLanes(Instruction& instruction);

  /// Makes one round of an instruction in a loop, in which each lane does the round that `roundOf` gives it, if any.
  Instruction regrouped(std::span<Instruction* const> rounds,
                        const std::function<std::optional<int>(int lane)>& roundOf);

 private:
  const Request& patternOf(const Instruction& instruction) const { return patterns_[instruction.pattern]; }
  /// Returns the pattern moved by `shift` bytes and given another width, or nothing if its lanes would be misaligned.
  std::optional<PatternId> reshaped(PatternId pattern, int shift, int bytes);
  PatternId intern(const Request& request);

  const Arch& arch_;
  std::vector<Request>& patterns_;
  OptimisationLog& log_;
  std::unordered_map<Request, PatternId, RequestHash> made_;
  std::unordered_map<std::uint64_t, std::optional<PatternId>> reshapes_;
};

}  // namespace bankscope::estimate
