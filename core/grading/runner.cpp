#include "grading/runner.h"

#include <fmt/format.h>

#include "pipeline/analyze.h"
#include "script/imposed_run.h"
#include "script/run_limits.h"

namespace bankscope::grading {

Runner::Runner(const SourceFile& reference, const ScriptOptions& options, const std::stop_token& stop)
    : handover_(seededHandoverOf(reference, options, Seeding::Fractions, stop)),
      data_{portableDataOf(handover_),
            portableDataOf(seededHandoverOf(reference, options, Seeding::WholeNumbers, stop))} {}

Analysis Runner::calibrate(const Entrant& reference, Dim3 block, const std::stop_token& stop) {
  // A submission gets at least this many times the reference's steps, and so an endless loop is soon given up.
  constexpr std::int64_t toSpare = 4;
  for (steps_ = 1'000'000;;) {
    Analysis analysis = run(reference, block, Seeding::Fractions, stop);
    const bool isEnough = !hasDiagnostic(analysis.written, DiagnosticCode::Limit) || steps_ > script::limits::steps;
    steps_ *= toSpare;
    hasWarpRace_ = hasDiagnostic(analysis.written, DiagnosticCode::WarpRace);
    if (isEnough) return analysis;
  }
}

Analysis Runner::run(const Entrant& entrant, Dim3 block, Seeding seeding, const std::stop_token& stop) const {
  ScriptOptions options = entrant.options;
  options.settings.push_back({"block_index", fmt::format("{}, {}, {}", block.x, block.y, block.z)});
  options.imposed = std::make_shared<const ImposedRun>(ImposedRun{data_[static_cast<std::size_t>(seeding)], steps_});
  return analyze(entrant.script, options, stop);
}

void Runner::addOutput(Output& output, const Entrant& entrant, const Trace& trace) const {
  const auto bufferFor = [&](const std::string& name, std::uint32_t elementBytes) -> OutputBuffer& {
    BufferMatch match = entrant.buffers.contains(name) ? entrant.buffers.at(name) : BufferMatch{name};
    // An array that a fragment does not declare has the type that its data suggests.
    for (const DataSetting& each : data_.front()) {
      if (!entrant.buffers.contains(name) && each.name == name) match.type = each.suggestedType();
    }
    return output.try_emplace(match.name, OutputBuffer{match.type.value_or(ScalarType{.bytes = elementBytes})})
        .first->second;
  };
  for (const WrittenBuffer& writes : *trace.globalWrites)
    addWrites(bufferFor(writes.name, writes.elementBytes), writes);
  for (const Footprint& footprint : trace.footprints) {
    if (footprint.begin != footprint.end) bufferFor(footprint.name, 4).reach.extend({footprint.begin, footprint.end});
  }
}

tl::expected<Output, Failure> Runner::outputOf(const Entrant& entrant, std::span<const Dim3> blocks, Seeding seeding,
                                               const std::stop_token& stop) const {
  Output output;
  for (const Dim3 block : blocks) {
    const Analysis analysis = run(entrant, block, seeding, stop);
    if (std::optional<Failure> failure = failureOf(analysis.written)) return tl::unexpected(std::move(*failure));
    addOutput(output, entrant, analysis.written.trace);
  }
  return output;
}

std::optional<std::string> Runner::inputHolding(std::uint64_t bits, const Output& output) const {
  constexpr std::int64_t mostBytes = 1 << 16;
  std::vector<std::string> found;
  for (const Buffer& buffer : buffersOf(handover_)) {
    const auto used = output.find(buffer.name);
    if (used == output.end() || !used->second.elements.empty() || !used->second.type.isReal()) continue;
    const auto [begin, end] = used->second.reach;
    const std::uint32_t bytes = used->second.type.bytes;
    auto contents = BufferContents::of(buffer, data_.front());
    for (std::int64_t at = begin; contents && end - begin <= mostBytes && at < end; at += bytes) {
      if (contents->bitsAt(at, bytes).value_or(std::nullopt) == bits)
        found.push_back(fmt::format("{}[{}]", buffer.name, at / bytes));
    }
  }
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

}  // namespace bankscope::grading
