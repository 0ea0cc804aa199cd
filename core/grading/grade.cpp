#include "grading/grade.h"

#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include "grading/inputs.h"
#include "grading/output.h"
#include "pipeline/analyze.h"
#include "script/imposed_run.h"
#include "script/run_limits.h"
#include "trace/launch_notes.h"
#include "trace/numbers.h"

namespace bankscope {
namespace grading {

struct Failure {
  Verdict verdict = Verdict::NotAnalysed;
  std::string reason;
};

}  // namespace grading

namespace {

using namespace grading;

/// A script that shares its work out among the blocks in another way is run in all of them, if they are at most so
/// many.
constexpr std::uint64_t mostBlocksInAll = 64;
/// A submission may take at least this many times the reference's steps, so that an endless loop is soon given up.
constexpr std::int64_t stepsToSpare = 4;

const Diagnostic* diagnosticWith(const Reading& reading, DiagnosticCode code) {
  const auto found = std::ranges::find(reading.report.diagnostics, code, &Diagnostic::code);
  return found != reading.report.diagnostics.end() ? &*found : nullptr;
}

/// Says why a run's output is not worth comparing.
std::optional<Failure> failureOf(const Reading& reading, bool allowsWarpRaces) {
  const auto verdictOf = [&](const Diagnostic& each) {
    using enum DiagnosticCode;
    if (each.code == Limit || each.code == Internal) return Verdict::NotAnalysed;
    // The reader calls a statement that it cannot parse an error only if no compiler could either.
    const bool isUnparsed = each.code == Unsupported && each.message.find("that cannot be read") != std::string::npos;
    if (outcomeOf(each) == Outcome::Broken || isUnparsed) return Verdict::Unreadable;
    if (outcomeOf(each) == Outcome::AtFault || (each.code == WarpRace && !allowsWarpRaces)) return Verdict::Bug;
    const bool isGap =
        each.code == UnknownValue || each.code == Unsupported || each.code == NoSharedAccess || each.code == Undeclared;
    return each.code == RacesUnchecked || (isGap && !reading.report.complete) ? Verdict::NotAnalysed : Verdict::Pass;
  };
  const auto worst = std::ranges::min_element(reading.report.diagnostics, {}, verdictOf);
  if (worst != reading.report.diagnostics.end() && verdictOf(*worst) != Verdict::Pass)
    return Failure{verdictOf(*worst), placedMessageOf(reading.trace.sources, *worst)};
  if (reading.report.complete && reading.trace.globalWrites) return std::nullopt;
  const Diagnostic* assumed = diagnosticWith(reading, DiagnosticCode::Assumed);
  return Failure{.reason = assumed != nullptr ? placedMessageOf(reading.trace.sources, *assumed)
                                              : "its count is not complete"};
}

/// Says where a run reads shared memory that nothing has written. The report leaves that unsaid for an array without
/// any store, since a pasted fragment often has none.
std::optional<std::string> unwrittenReadOf(const Reading& reading) {
  const Trace& trace = reading.trace;
  if (const Diagnostic* note = diagnosticWith(reading, DiagnosticCode::Uninitialized))
    return placedMessageOf(trace.sources, *note);
  for (const Site& load : trace.sites) {
    const auto fillsIt = [&](const Site& each) {
      return writesMemory(each.op) && (each.array == load.array || !each.array || trace.arrays[*each.array].dynamic);
    };
    if (load.array && std::ranges::none_of(trace.sites, fillsIt))
      return fmt::format("{} reads {}, which nothing has written", lineNameOf(trace.sources, load.location),
                         trace.arrayNameOf(load));
  }
  return std::nullopt;
}

void addOutput(Output& output, const Entrant& entrant, const Trace& trace, std::span<const DataSetting> data) {
  for (const WrittenBuffer& writes : *trace.globalWrites) {
    BufferMatch match =
        entrant.buffers.contains(writes.name) ? entrant.buffers.at(writes.name) : BufferMatch{writes.name};
    // An array that a fragment does not declare has the type that its data suggests.
    for (const DataSetting& each : data) {
      if (!entrant.buffers.contains(writes.name) && each.name == writes.name) match.type = each.suggestedType();
    }
    const ScalarType type = match.type.value_or(ScalarType{.bytes = writes.elementBytes});
    addWrites(output.try_emplace(match.name, OutputBuffer{type}).first->second, writes);
  }
}

std::string worstAccessOf(const Reading& reading) {
  const auto worst =
      std::ranges::max_element(reading.report.sites, {}, [](const SiteReport& each) { return each.counts.conflicts; });
  if (worst == reading.report.sites.end() || worst->counts.conflicts == 0) return {};
  const Site& site = reading.trace.sites[worst - reading.report.sites.begin()];
  return fmt::format("the {} on {} is {}-way", nameOf(site.op), lineNameOf(reading.trace.sources, site.location),
                     worst->ways);
}

void takeFigures(Grade& grade, const Analysis& analysis) {
  grade.counts = analysis.written.report.totals.all();
  grade.compiledWavefronts = analysis.compiled.report.totals.all().wavefronts;
  grade.sharedBytes = analysis.launch().sharedBytes();
  grade.worstAccess = worstAccessOf(analysis.written);
}

/// The first block, the last, and the first's neighbour, which tells x from y.
std::vector<Dim3> sampledBlocksOf(const Handover& reference) {
  std::vector<Dim3> blocks{reference.blockIndex.value_or(Dim3{0, 0, 0})};
  if (!reference.isGridKnown) return blocks;
  const Dim3 grid = *reference.grid;
  for (const Dim3 each : {Dim3{std::min(1U, grid.x - 1), 0, 0}, Dim3{grid.x - 1, grid.y - 1, grid.z - 1}}) {
    if (std::ranges::count(blocks, each) == 0) blocks.push_back(each);
  }
  return blocks;
}

std::vector<Dim3> allBlocksOf(Dim3 grid) {
  std::vector<Dim3> blocks(grid.volume());
  for (std::uint32_t at = 0; at < blocks.size(); ++at)
    blocks[at] = {at % grid.x, at / grid.x % grid.y, at / grid.x / grid.y};
  return blocks;
}

}  // namespace

class Reference::Runs {
 public:
  Runs(const SourceFile& script, ScriptOptions options, const std::stop_token& stop)
      : options_(std::move(options)),
        handover_(seededHandoverOf(script, options_, Seeding::Fractions, stop)),
        data_{portableDataOf(handover_),
              portableDataOf(seededHandoverOf(script, options_, Seeding::WholeNumbers, stop))} {}

  /// Runs the reference itself, and returns why it cannot serve as one.
  std::optional<std::string> start(const SourceFile& script, const std::stop_token& stop) {
    if (!handover_.errors.empty()) return placedMessageOf(handover_.sources, handover_.errors.front());
    if (handover_.outline.form == Form::Expression || !handover_.kernel) return "it has no kernel that can be read";
    if (!handover_.block && handover_.outline.form == Form::SourceFile)
      return "its block is not known; give it a launch, or a setting such as block(32, 8)";
    const auto entrant = entrantOf(script, handover_, options_, stop);
    if (!entrant) return entrant.error();
    own_ = *entrant;
    if (!handover_.kernelSetting.empty()) own_.options.settings.push_back({"kernel", handover_.kernelSetting});
    blocks_ = sampledBlocksOf(handover_);
    const Analysis first = runWithLeastBudget(stop);
    hasWarpRace_ = diagnosticWith(first.written, DiagnosticCode::WarpRace) != nullptr;
    for (const Dim3 block : blocks_) {
      const auto output = outputOf(own_, {&block, 1}, Seeding::Fractions, stop);
      if (!output) return output.error().reason;
      if (const std::optional<std::string> unknown = firstUnknownIn(*output))
        return fmt::format(
            "what it writes to {} cannot be worked out; it may lack an argument, or rest on the order of threads or on "
            "a function that is not modelled",
            *unknown);
      outputs_.push_back(*output);
    }
    return outputs_.front().empty() ? std::optional<std::string>("it writes nothing to global memory") : std::nullopt;
  }

  Grade grade(SourceFile submission, std::int64_t mostConflicts, const std::stop_token& stop) {
    Grade grade;
    const auto entrant = entrantOf(std::move(submission), handover_, options_, stop);
    std::optional<Failure> failure =
        entrant ? std::nullopt : std::optional(Failure{Verdict::Unreadable, entrant.error()});
    for (std::size_t at = 0; entrant && at < blocks_.size() && (!failure || failure->verdict > Verdict::NotAnalysed);
         ++at) {
      const Analysis analysis = run(*entrant, blocks_[at], Seeding::Fractions, stop);
      const Reading& reading = analysis.written;
      const bool isFirstOver = grade.counts && grade.counts->conflicts <= mostConflicts &&
                               reading.report.totals.all().conflicts > mostConflicts;
      if (reading.report.complete && reading.outcome() != Outcome::Broken && (at == 0 || isFirstOver))
        takeFigures(grade, analysis);
      for (const SourceFile* header : at == 0 ? reading.trace.sources.includes() : std::vector<const SourceFile*>())
        grade.headers.push_back(header->name);
      std::optional<Failure> found = failureOf(reading, hasWarpRace_);
      if (!found && !failure) found = compare(*entrant, reading, at, stop);
      if (!found || (failure && failure->verdict <= found->verdict)) continue;
      if (at > 0) found->reason += fmt::format(", in block ({})", settingText(blocks_[at]));
      failure = std::move(found);
    }
    if (!failure && grade.counts->conflicts > mostConflicts)
      failure = {Verdict::Conflicts,
                 fmt::format("it has {}: {}", counted(grade.counts->conflicts, "conflict"), grade.worstAccess)};
    grade.verdict = failure ? failure->verdict : Verdict::Pass;
    if (failure) grade.reason = std::move(failure->reason);
    return grade;
  }

 private:
  Analysis run(const Entrant& entrant, Dim3 block, Seeding seeding, const std::stop_token& stop) const {
    ScriptOptions options = entrant.options;
    options.settings.push_back({"block_index", fmt::format("{}, {}, {}", block.x, block.y, block.z)});
    options.imposed = std::make_shared<const ImposedRun>(ImposedRun{data_[static_cast<std::size_t>(seeding)], steps_});
    return analyze(entrant.script, options, stop);
  }

  Analysis runWithLeastBudget(const std::stop_token& stop) {
    for (steps_ = 1'000'000;;) {
      Analysis analysis = run(own_, blocks_.front(), Seeding::Fractions, stop);
      const bool isEnough =
          diagnosticWith(analysis.written, DiagnosticCode::Limit) == nullptr || steps_ > script::limits::steps;
      steps_ *= stepsToSpare;
      if (isEnough) return analysis;
    }
  }

  tl::expected<Output, Failure> outputOf(const Entrant& entrant, std::span<const Dim3> blocks, Seeding seeding,
                                         const std::stop_token& stop) const {
    Output output;
    for (const Dim3 block : blocks) {
      const Analysis analysis = run(entrant, block, seeding, stop);
      if (std::optional<Failure> failure = failureOf(analysis.written, hasWarpRace_))
        return tl::unexpected(std::move(*failure));
      addOutput(output, entrant, analysis.written.trace, data_.front());
    }
    return output;
  }

  /// Runs both scripts in these blocks, and compares all that they write.
  tl::expected<Difference, Failure> differenceOver(const Entrant& entrant, std::span<const Dim3> blocks,
                                                   Seeding seeding, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const std::tuple key(blocks.size(), settingText(blocks.front()), seeding);
    if (!furtherOutputs_.contains(key)) {
      tl::expected<Output, Failure> output = outputOf(own_, blocks, seeding, stop);
      if (stop.stop_requested()) return tl::unexpected(Failure{.reason = "the run was stopped"});
      furtherOutputs_.emplace(key, std::move(output));
    }
    const tl::expected<Output, Failure>& wanted = furtherOutputs_.at(key);
    lock.unlock();
    if (!wanted || firstUnknownIn(*wanted))
      return tl::unexpected(
          Failure{.reason = "it differs from the reference in a way that the reference's own run cannot settle"});
    return outputOf(entrant, blocks, seeding, stop).map([&](const Output& given) {
      return differenceOf(*wanted, given, seeding == Seeding::WholeNumbers);
    });
  }

  std::optional<Failure> compare(const Entrant& entrant, const Reading& reading, std::size_t at,
                                 const std::stop_token& stop) {
    using enum Difference::Kind;
    Output output;
    addOutput(output, entrant, reading.trace, data_.front());
    tl::expected<Difference, Failure> difference = differenceOf(outputs_[at], output, false);
    std::vector<Dim3> blocks{blocks_[at]};
    if (difference->kind == Places && handover_.isGridKnown && blocks_.size() > 1) {
      if (handover_.grid->volume() > mostBlocksInAll)
        return Failure{.reason = fmt::format("its blocks write other elements than the reference's, which can be "
                                             "checked only in a grid of at most {} blocks: {}",
                                             mostBlocksInAll, difference->text)};
      blocks = allBlocksOf(*handover_.grid);
      difference = differenceOver(entrant, blocks, Seeding::Fractions, stop);
    }
    // What looks like rounding may be one lost term of a long sum.
    if (difference && difference->kind == Rounding)
      difference = differenceOver(entrant, blocks, Seeding::WholeNumbers, stop);
    if (!difference) return difference.error();
    if (difference->kind <= Rounding) return std::nullopt;
    if (std::optional<std::string> read = difference->kind == Unknown ? unwrittenReadOf(reading) : std::nullopt)
      return Failure{Verdict::WrongOutput, std::move(*read)};
    return Failure{difference->kind == Unknown ? Verdict::NotAnalysed : Verdict::WrongOutput, difference->text};
  }

  ScriptOptions options_;
  Handover handover_;
  /// One for each `Seeding`.
  std::array<std::vector<DataSetting>, 2> data_;
  Entrant own_;
  std::int64_t steps_ = 0;
  bool hasWarpRace_ = false;
  /// The blocks that every submission is run in, and what the reference writes in each.
  std::vector<Dim3> blocks_;
  std::vector<Output> outputs_;
  std::mutex mutex_;
  /// Outputs that only some submissions need, by the number of their blocks, the first of them, and their data.
  std::map<std::tuple<std::size_t, std::string, Seeding>, tl::expected<Output, Failure>> furtherOutputs_;
};

std::string_view nameOf(Verdict verdict) {
  constexpr std::array names{"unreadable", "bug", "not-analysed", "wrong-output", "conflicts", "pass"};
  return names[static_cast<std::size_t>(verdict)];
}

tl::expected<Reference, std::string> Reference::of(const SourceFile& script, const ScriptOptions& options,
                                                   const std::stop_token& stop) {
  auto runs = std::make_shared<Runs>(script, options, stop);
  if (std::optional<std::string> why = runs->start(script, stop)) return tl::unexpected(std::move(*why));
  return Reference(std::move(runs));
}

Grade Reference::grade(SourceFile submission, std::int64_t mostConflicts, const std::stop_token& stop) const {
  return runs_->grade(std::move(submission), mostConflicts, stop);
}

}  // namespace bankscope
