#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "sass/arrays.h"
#include "sass/instruction.h"
#include "sass/reasons.h"
#include "sass/warp.h"
#include "trace/builder.h"
#include "trace/global_memory.h"

namespace bankscope::sass {

/// Turns what the warps do into a Trace. Each instruction that issues a request is one site.
class Recorder {
 public:
  Recorder(const Listing& listing, const Kernel& kernel, const KernelCall& call, std::span<const Instruction> code,
           const Reasons& reasons);

  /// Makes a request of the lanes that are on, or may be, and reports what is wrong with it or unknown about it. Lanes
  /// without a usable address are left out.
  Request prepare(const Instruction& instruction, const Warp& warp, Op op, int bytes, const Truths& lanes,
                  const Words& address);
  /// Adds the request that was prepared last, unless it cannot be costed.
  void record(const Instruction& instruction, const Warp& warp, const Request& request, LaneMask repeats = 0);
  void recordUncosted(const Instruction& instruction) { ++uses_[indexOf(instruction)].uncostedTimes; }
  void recordCopySync(const Instruction& instruction, const Warp& warp, CopySync::Kind kind,
                      std::uint32_t groupsLeft = 0);
  void recordBlockBarrier() { builder_.addBlockBarrier(); }
  /// The block is also ordered by this instruction, which a trace cannot hold.
  void giveUpOnRaces(const Instruction& instruction, std::string_view because);

  /// Says that a branch was taken on an assumption, and marks the sites whose counts rest on it.
  void reportAssumption(const Instruction& branch, Causes causes, std::span<const std::uint32_t> accesses);
  /// Says, once for each, that the count rests on the premises among these marks.
  void reportPremises(const Instruction& instruction, Causes marks);
  /// Says that a copy is costed without its global addresses. `causes` is 0 if they are known, and of no use.
  void reportEstimatedCopy(const Instruction& copy, Causes causes);
  /// Ends the run. What it has counted so far stays in the trace.
  void stop(DiagnosticCode code, const Instruction* at, std::string message);
  /// The same for an error of the settings, which belongs at the instruction unless it has a place of its own.
  void stop(const Diagnostic& error, const Instruction* at);
  /// The arguments and the data among these causes are asked for.
  void needs(Causes causes) { needed_ |= causes; }
  Causes unknownAddressCauses() const { return unknownAddressCauses_; }
  bool isComplete() const { return header_.complete; }
  bool isStopped() const { return isStopped_; }

  KernelRun finish(const GlobalMemory& memory) &&;

 private:
  /// What is kept of each instruction.
  struct Use {
    std::optional<SiteId> site;
    /// The bytes that it has touched.
    Address begin = ~Address{0};
    Address end = 0;
    std::int64_t uncostedTimes = 0;
    bool isAssumed = false;
    /// The codes of the diagnostics that it has had, as bits.
    std::uint32_t reported = 0;
  };

  std::size_t indexOf(const Instruction& instruction) const { return &instruction - code_.data(); }
  Site& siteOf(const Instruction& instruction, Op op, int bytes);
  /// Whether a diagnostic of this kind is news. Unrolled code would otherwise repeat it for each copy of a line.
  bool isFirst(DiagnosticCode code, const Instruction& instruction);
  void report(DiagnosticCode code, const Instruction* at, std::string message);
  /// Counts one more request, commit or wait, and stops the run if that is too many.
  void checkLimits(const Instruction& instruction);
  void checkBounds(const Instruction& instruction, const Warp& warp, Request& request, LaneMask certain);
  /// Whether the load begins a compare-and-swap loop, where a stale value does no harm.
  bool precedesSpin(const Instruction& load) const;
  void addArrays();
  void addUncosted();

  const Listing& listing_;
  const KernelCall& call_;
  std::span<const Instruction> code_;
  const Reasons& reasons_;
  Allocation allocation_;
  /// The first address past what the block may touch.
  Address limit_ = 0;
  TraceBuilder builder_;
  TraceHeader header_;
  std::vector<Use> uses_;
  std::set<std::pair<DiagnosticCode, Location>> reported_;
  /// All that some count lacks.
  Causes needed_ = 0;
  Causes unknownAddressCauses_ = 0;
  std::size_t requests_ = 0;
  Causes reportedPremises_ = 0;
  /// These tell of the request that was prepared last.
  bool isCostable_ = false;
  bool isAssumed_ = false;
  bool isStopped_ = false;
};

}  // namespace bankscope::sass
