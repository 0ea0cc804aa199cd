#pragma once

#include <array>

#include "grading/faults.h"
#include "grading/inputs.h"
#include "grading/output.h"
#include "pipeline/analysis.h"

namespace bankscope::grading {

/// Runs scripts under the launch and data of a reference.
class Runner {
 public:
  Runner(const SourceFile& reference, const ScriptOptions& options, const std::stop_token& stop);

  const Handover& reference() const { return handover_; }

  /// Finds the budget that the reference needs and whether it has races within warps, and allows all scripts the same.
  /// Returns the reference's run.
  Analysis calibrate(const Entrant& reference, Dim3 block, const std::stop_token& stop);

  Analysis run(const Entrant& entrant, Dim3 block, Seeding seeding, const std::stop_token& stop) const;
  std::optional<Failure> failureOf(const Reading& reading) const { return grading::failureOf(reading, hasWarpRace_); }
  /// The run must have no failure.
  void addOutput(Output& output, const Entrant& entrant, const Trace& trace) const;
  tl::expected<Output, Failure> outputOf(const Entrant& entrant, std::span<const Dim3> blocks, Seeding seeding,
                                         const std::stop_token& stop) const;

  /// Names the one element of real-valued input that has these bits, such as "in[32]", among those that the output's
  /// run read.
  std::optional<std::string> inputHolding(std::uint64_t bits, const Output& output) const;

 private:
  Handover handover_;
  /// One for each `Seeding`.
  std::array<std::vector<DataSetting>, 2> data_;
  std::int64_t steps_ = 0;
  bool hasWarpRace_ = false;
};

}  // namespace bankscope::grading
