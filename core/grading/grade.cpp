#include "grading/grade.h"

#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include "grading/runner.h"
#include "model/pausing.h"
#include "trace/launch_notes.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

using namespace grading;

/// A script that shares its work out among the blocks in another way is run in all of them, if they are at most so
/// many.
constexpr std::uint64_t mostBlocksInAll = 64;

void takeFigures(Grade& grade, const Analysis& analysis) {
  grade.counts = analysis.written.report.totals.all();
  grade.compiledWavefronts = analysis.compiled.report.totals.all().wavefronts;
  grade.sharedBytes = analysis.launch().sharedBytes();
  grade.worstAccess = worstAccessOf(analysis.written);
}

std::vector<Dim3> allBlocksOf(Dim3 grid) {
  std::vector<Dim3> blocks(grid.volume());
  for (std::uint32_t at = 0; at < blocks.size(); ++at)
    blocks[at] = {at % grid.x, at / grid.x % grid.y, at / grid.x / grid.y};
  return blocks;
}

/// A grid with little work is run whole. Of any other this takes the first block, the last, and the first's neighbour,
/// which tells x from y.
std::vector<Dim3> blocksToRun(const Handover& reference, Dim3 first, std::int64_t requests) {
  std::vector<Dim3> blocks{first};
  if (!reference.isGridKnown) return blocks;
  const Dim3 grid = *reference.grid;
  const bool isSmall = grid.volume() <= 16 && grid.volume() * requests <= 8192;
  for (const Dim3 each :
       isSmall ? allBlocksOf(grid)
               : std::vector<Dim3>{{std::min(1U, grid.x - 1), 0, 0}, {grid.x - 1, grid.y - 1, grid.z - 1}}) {
    if (std::ranges::count(blocks, each) == 0) blocks.push_back(each);
  }
  return blocks;
}

}  // namespace

class Reference::Runs {
 public:
  Runs(const SourceFile& script, ScriptOptions options, const std::stop_token& stop)
      : options_(std::move(options)), runner_(script, options_, stop) {}

  /// Runs the reference itself, and returns why it cannot serve as one.
  std::optional<std::string> start(const SourceFile& script, const std::stop_token& stop) {
    if (!launch().errors.empty()) return placedMessageOf(launch().sources, launch().errors.front());
    if (launch().outline.form == Form::Expression || !launch().kernel) return "it has no kernel that can be read";
    if (!launch().block && launch().outline.form == Form::SourceFile)
      return "its block is not known; give it a launch, or a setting such as block(32, 8)";
    const auto entrant = entrantOf(script, launch(), options_, stop);
    if (!entrant) return entrant.error();
    own_ = *entrant;
    if (!launch().kernelSetting.empty()) own_.options.settings.push_back({"kernel", launch().kernelSetting});
    const Dim3 first = launch().blockIndex.value_or(Dim3{0, 0, 0});
    const Totals totals = runner_.calibrate(own_, first, stop).written.report.totals;
    readsSharedMemory_ = totals.all().requests > totals[OpGroup::Store].requests;
    blocks_ = blocksToRun(launch(), first, totals.all().requests);
    if (!takeOutputs(stop)) return std::nullopt;
    // Atomic sums of real numbers are known only if they are exact.
    seeding_ = Seeding::WholeNumbers;
    return takeOutputs(stop);
  }

  bool lacksGrid() const {
    const auto usesBlocks = [](const SourceFile& file) { return file.text.find("blockIdx") != std::string::npos; };
    return !launch().isGridKnown && std::ranges::any_of(launch().sources.files, usesBlocks);
  }

  Grade grade(Submission submission, std::int64_t mostConflicts, const std::stop_token& stop) {
    ScriptOptions options = options_;
    std::ranges::move(submission.headerFolders, std::back_inserter(options.includeFolders));
    const auto entrant = entrantOf(std::move(submission.script), launch(), options, stop);
    if (!entrant) return {.reason = entrant.error(), .hasKernel = entrant.error() != noKernel};
    Grade grade;
    std::optional<Failure> failure;
    for (std::size_t at = 0; at < blocks_.size() && (!failure || failure->verdict > Verdict::NotAnalysed); ++at) {
      const Analysis analysis = runner_.run(*entrant, blocks_[at], seeding_, stop);
      takeFromBlock(grade, analysis, at == 0, mostConflicts);
      std::optional<Failure> found = runner_.failureOf(analysis.written);
      if (!found && !failure) found = judgeBlock(*entrant, analysis.written, at, stop);
      if (!found || (failure && failure->verdict <= found->verdict)) continue;
      if (at > 0) found->reason += fmt::format(", in block ({})", settingText(blocks_[at]));
      failure = std::move(found);
    }
    if (!failure && grade.counts->conflicts > mostConflicts)
      failure = {Verdict::Conflicts,
                 fmt::format("it has {}: {}", counted(grade.counts->conflicts, "conflict"), grade.worstAccess)};
    grade.verdict = failure ? failure->verdict : Verdict::Pass;
    if (failure) grade.reason = failure->reason + entrant->choiceOfKernel;
    return grade;
  }

 private:
  const Handover& launch() const { return runner_.reference(); }

  std::optional<std::string> takeOutputs(const std::stop_token& stop) {
    outputs_.clear();
    for (const Dim3 block : blocks_) {
      const auto output = runner_.outputOf(own_, {&block, 1}, seeding_, stop);
      if (!output) return output.error().reason;
      if (const std::optional<std::string> unknown = firstUnknownIn(*output))
        return fmt::format(
            "what it writes to {} cannot be worked out; it may lack an argument, or rest on the order of threads or on "
            "a function that is not modelled",
            *unknown);
      for (const auto& [name, buffer] : *output) reach_[name].extend(buffer.reach);
      outputs_.push_back(*output);
    }
    const auto isWritten = [](const auto& entry) { return !entry.second.elements.empty(); };
    return std::ranges::any_of(outputs_.front(), isWritten)
               ? std::nullopt
               : std::optional<std::string>("it writes nothing to global memory");
  }

  /// The figures are those of the first block, unless only a later one has too many conflicts.
  static void takeFromBlock(Grade& grade, const Analysis& analysis, bool isFirst, std::int64_t mostConflicts) {
    const Reading& reading = analysis.written;
    const bool isFirstOver = grade.counts && grade.counts->conflicts <= mostConflicts &&
                             reading.report.totals.all().conflicts > mostConflicts;
    if (reading.report.complete && reading.outcome() != Outcome::Broken && (isFirst || isFirstOver))
      takeFigures(grade, analysis);
    if (!isFirst) return;
    for (const SourceFile* header : reading.trace.sources.includes()) grade.headers.push_back(header->name);
  }

  std::optional<Failure> judgeBlock(const Entrant& entrant, const Reading& reading, std::size_t at,
                                    const std::stop_token& stop) {
    Output output;
    runner_.addOutput(output, entrant, reading.trace);
    if (std::optional<Failure> failure = compare(entrant, reading, output, at, stop)) return failure;
    const Totals& totals = reading.report.totals;
    if (readsSharedMemory_ && totals.all().requests == totals[OpGroup::Store].requests)
      return Failure{.reason = "it never reads what it stores in shared memory"};
    for (const auto& [name, buffer] : output) {
      const auto wanted = outputs_[at].find(name);
      if (wanted != outputs_[at].end() && wanted->second.hasAtomics && !buffer.hasAtomics)
        return Failure{Verdict::WrongOutput,
                       fmt::format("it writes {} without an atomic, where the reference uses one", name)};
      // No buffer's size is known, so the reference's reach stands in for it.
      const ByteReach allowed = reach_.contains(name) ? reach_.at(name) : buffer.reach;
      if (allowed.holds(buffer.reach) || lacksGrid()) continue;
      const std::int64_t byte =
          buffer.reach.begin < allowed.begin ? buffer.reach.begin : buffer.reach.end - buffer.type.bytes;
      return Failure{.reason = fmt::format(
                         "it reads {}[{}], which is beyond all that the reference uses, and may be out of bounds", name,
                         byte / std::int64_t{buffer.type.bytes})};
    }
    return std::nullopt;
  }

  std::optional<Failure> compare(const Entrant& entrant, const Reading& reading, const Output& output, std::size_t at,
                                 const std::stop_token& stop) {
    using enum Difference::Kind;
    const auto nameOf = [&](std::uint64_t bits) {
      return seeding_ == Seeding::Fractions ? runner_.inputHolding(bits, outputs_[at]) : std::nullopt;
    };
    tl::expected<Difference, Failure> difference =
        differenceOf(outputs_[at], output, seeding_ == Seeding::WholeNumbers, nameOf);
    if (std::optional<std::string> read = difference->kind == Unknown ? unwrittenReadOf(reading) : std::nullopt)
      return Failure{Verdict::WrongOutput, std::move(*read)};
    std::vector<Dim3> blocks{blocks_[at]};
    const bool isMisplaced = difference->kind == Places || difference->kind == Extent;
    if (isMisplaced && blocks_.size() > 1 && launch().grid->volume() <= mostBlocksInAll) {
      blocks = allBlocksOf(*launch().grid);
      difference = differenceOver(entrant, blocks, seeding_, stop);
    } else if (difference->kind == Places && (blocks_.size() > 1 || lacksGrid())) {
      return Failure{.reason = fmt::format("its blocks write other elements than the reference's, which can be checked "
                                           "only in a known grid of at most {} blocks: {}",
                                           mostBlocksInAll, difference->text)};
    }
    // What looks like rounding may be one lost term of a long sum, and an atomic sum is known only where it is exact.
    if (difference && (difference->kind == Rounding || difference->kind == Unknown) && seeding_ == Seeding::Fractions)
      difference = differenceOver(entrant, blocks, Seeding::WholeNumbers, stop);
    if (!difference) return difference.error();
    if (difference->kind <= Rounding) return std::nullopt;
    return Failure{difference->kind == Unknown ? Verdict::NotAnalysed : Verdict::WrongOutput, difference->text};
  }

  /// Runs both scripts in these blocks, and compares all that they write.
  tl::expected<Difference, Failure> differenceOver(const Entrant& entrant, std::span<const Dim3> blocks,
                                                   Seeding seeding, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const std::tuple key(blocks.size(), settingText(blocks.front()), seeding);
    if (!furtherOutputs_.contains(key)) {
      tl::expected<Output, Failure> output = runner_.outputOf(own_, blocks, seeding, stop);
      if (shouldStop(stop)) return tl::unexpected(Failure{.reason = "the run was stopped"});
      furtherOutputs_.emplace(key, std::move(output));
    }
    const tl::expected<Output, Failure>& wanted = furtherOutputs_.at(key);
    lock.unlock();
    if (!wanted || firstUnknownIn(*wanted))
      return tl::unexpected(
          Failure{.reason = "it differs from the reference in a way that the reference's own run cannot settle"});
    return runner_.outputOf(entrant, blocks, seeding, stop).map([&](const Output& given) {
      return differenceOf(*wanted, given, seeding == Seeding::WholeNumbers);
    });
  }

  ScriptOptions options_;
  Runner runner_;
  Entrant own_;
  Seeding seeding_ = Seeding::Fractions;
  bool readsSharedMemory_ = false;
  /// The blocks that every submission is run in, what the reference writes in each, and what it uses in all of them.
  std::vector<Dim3> blocks_;
  std::vector<Output> outputs_;
  std::map<std::string, ByteReach> reach_;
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

bool Reference::lacksGrid() const { return runs_->lacksGrid(); }

Grade Reference::grade(Submission submission, std::int64_t mostConflicts, const std::stop_token& stop) const {
  return runs_->grade(std::move(submission), mostConflicts, stop);
}

}  // namespace bankscope
