#include <algorithm>

#include <fmt/format.h>

#include "script/setup/block_dependence.h"
#include "script/setup/block_shape.h"
#include "script/setup/form.h"
#include "script/setup/kernel_names.h"
#include "script/setup/kernels.h"
#include "script/setup/launch_choice.h"
#include "script/setup/long_size.h"
#include "script/setup/loop_bound.h"
#include "script/setup/missing_grid.h"
#include "script/setup/parsed.h"
#include "script/setup/static_variables.h"
#include "script/setup/unused_settings.h"
#include "script/syntax/typos.h"
#include "trace/launch_notes.h"

namespace bankscope::script {
namespace {

/// Further syntax errors mostly follow from the first, so only this many are reported.
constexpr std::size_t mostSyntaxErrors = 10;

/// Takes a parsed script through the stages before and after its run. `run` lists them in order.
class BlockRun {
 public:
  explicit BlockRun(const Parsed& parsed, std::optional<Trial> trial = {})
      : parsed_(parsed),
        trial_(trial),
        program_(parsed.program),
        stream_(parsed.source.stream),
        reporter_(parsed.machine.reporter),
        trace_(parsed.trace),
        outline_(parsed.outline) {}

  void run() {
    ScriptForm form = findForm(parsed_);
    kernels_ = std::move(form.kernels);
    expression_ = form.expression;
    settings_ = readSettings(parsed_);
    if (trial_) takeLaunchOfTrial();
    if (parsed_.imposed != nullptr) settings_.data = parsed_.imposed->data;
    trace_.launch.arch = settings_.arch;
    trace_.launch.block = settings_.block.value_or(trace_.launch.block);
    if (!trial_) {
      outline_.constants = findConstants(parsed_);
      readSliders(parsed_);
    }
    if (expression_) outline_.expression = outlineOf(parsed_, *expression_, settings_);
    if (kernels_.empty() && !program_.skipped.empty()) settings_.kernel.clear();
    kernel_ = chooseKernel(parsed_, kernels_, settings_);
    if (kernel_ != nullptr) {
      trace_.launch.kernel = kernel_->name;
      outline_.chosenKernel = distinctNameOf(parsed_, kernels_, *kernel_).setting();
    }
    reportSyntaxErrors();
    if (outcomeOf(trace_.diagnostics) != Outcome::Broken) supplyArgumentsByPlace();
    if (outcomeOf(trace_.diagnostics) == Outcome::Broken) return;

    if (kernel_ != nullptr) {
      reporter_.reasons.kernelTemplate = nameWithParameters(parsed_, kernels_, *kernel_);
      launch_ = takeHostLaunch(parsed_, *kernel_, settings_);
    }
    if (outcomeOf(trace_.diagnostics) == Outcome::Broken) return;
    settleLaunch();
    GlobalContents& globals = parsed_.machine.memory.globals;
    const bool findsVariables = trial_ && trial_->usedVariables != nullptr;
    if (!findsVariables) globals.start(GlobalMemory(settings_.data, trial_ && trial_->hidesData), makesCopies());
    parsed_.evaluator.startBlock(trace_.launch, settings_.dynamicBytes);
    limitSteps();
    if (findsVariables) parsed_.evaluator.forgetLaunch();
    const bool ranToItsEnd = executeWithinLimits();
    if (findsVariables)
      *trial_->usedVariables = parsed_.machine.memory.allocator.usedVariables(parsed_.machine.recorder);
    if (!trial_ && kernel_ != nullptr && ranToItsEnd) settleStaticVariables(parsed_, *kernel_);
    parsed_.recording = parsed_.machine.memory.allocator.finish(trace_, parsed_.machine.recorder);
    reporter_.finish();
    trace_.complete &= reporter_.complete;
    if (trial_) return;
    globals.memory().finish(trace_);
    if (ranToItsEnd) addNotes();
  }

 private:
  void addNotes() {
    if (parsed_.imposed != nullptr) {
      if (parsed_.recording.builder.sites().empty()) reportNoAccess();
      return;
    }
    noteUnusedSettings(parsed_, kernel_, settings_);
    if (parsed_.machine.memory.globals.memory().isDataRead()) markSitesThatRestOnData();
    if (parsed_.recording.builder.sites().empty()) {
      reportNoAccess();
    } else {
      noteSizeOfLong(parsed_, kernel_, settings_);
      noteMissingGrid(parsed_, kernel_, settings_);
    }
    runLastBlock();
  }

  void limitSteps() {
    Threads& threads = parsed_.machine.threads;
    if (trial_ && trial_->steps) threads.stepLimit = threads.spent() + *trial_->steps;
    if (parsed_.imposed != nullptr) threads.stepLimit = threads.spent() + parsed_.imposed->steps;
  }

  void takeLaunchOfTrial() {
    settings_.block = trial_->block;
    if (trial_->blockIndex) settings_.blockIndex = trial_->blockIndex;
    if (trial_->grid) settings_.grid = trial_->grid;
  }

  bool mentions(const Stmt& stmt, std::string_view word) const { return contains(stream_.in(stmt.span), word); }

  bool makesCopies() const {
    const auto copies = [](const Asm& assembly) { return assembly.text.find("cp.async") != std::string::npos; };
    return std::ranges::any_of(program_.assemblies, copies) ||
           contains(stream_.in(parsed_.source.script), "__pipeline_memcpy_async");
  }

  void markSitesThatRestOnData() {
    const std::span<Site> sites = parsed_.recording.builder.sites();
    markDataDependence(sites, runTrial(parsed_, {.block = trace_.launch.block, .hidesData = true}));
    if (const auto note = trace_.complete ? noteOnIdleData(sites, settings_.data) : std::nullopt)
      trace_.diagnostics.push_back(*note);
  }

  /// Gives the parameters that settings name by their places their values. All are given again, so that the last
  /// setting wins however it names its parameter.
  void supplyArgumentsByPlace() {
    const std::size_t parameters = kernel_ != nullptr ? kernel_->parameters.size() : 0;
    for (const ArgumentSetting& each : settings_.arguments) {
      if (each.place && (each.offset || *each.place >= parameters)) {
        parsed_.error(DiagnosticCode::Setting,
                      each.offset ? "arg: an offset into a parameter is only for machine code; use --compile"
                                  : fmt::format("arg: there is no parameter {}; places count from 0", each.name),
                      each.range);
        continue;
      }
      parsed_.evaluator.kernelArguments().supply(
          each.place ? std::string(kernel_->parameters[*each.place]->name) : each.name, each.value);
    }
  }

  /// Whether a skipped statement matters to the run. One in host code, or in a function that is never called, does not.
  bool bearsOnRun(const Stmt& stmt) const {
    if (outline_.form == Form::SourceFile) {
      if (kernel_ != nullptr && kernel_->span.holds(stmt.span.begin)) return true;
      return mentions(stmt, "__global__") &&
             (kernel_ == nullptr || (settings_.kernel.empty() && mentions(stmt, "__shared__")));
    }
    const auto after =
        std::ranges::upper_bound(program_.body, stmt.span.begin, {}, [](const Stmt* each) { return each->span.begin; });
    return after != program_.body.begin() && (*std::prev(after))->span.holds(stmt.span.begin);
  }

  void reportSyntaxErrors() {
    std::vector<Problem> problems = program_.syntaxErrors;
    for (const Stmt* stmt : program_.skipped) {
      if (problems.size() >= mostSyntaxErrors || !bearsOnRun(*stmt)) continue;
      if (stmt->problem->code == DiagnosticCode::Syntax) problems.push_back(*stmt->problem);
      if (stmt->problem->code != DiagnosticCode::Syntax && mentions(*stmt, "__global__")) lostKernels_.push_back(stmt);
    }
    problems.resize(std::min(problems.size(), mostSyntaxErrors));
    for (const Problem& problem : problems) {
      parsed_.error(problem.code, problem.message, problem.range);
      const SourceRange at = inFiles(problem.range);
      trace_.diagnostics.back().repair = repairOfDamaged(textIn(parsed_.source.stream.files[at.file].text, at), at);
    }
  }

  /// Settles the block and grid from the settings, the host's launch and the defaults.
  void settleLaunch() {
    Launch& launch = trace_.launch;
    const Dim3 index = launch.blockIndex = settings_.blockIndex.value_or(launch.blockIndex);
    const Dim3 grid = settings_.grid.value_or(Dim3{});
    launch.grid = {std::max(grid.x, index.x + 1), std::max(grid.y, index.y + 1), std::max(grid.z, index.z + 1)};
    if (settings_.block) {
      launch.block = *settings_.block;
      return;
    }
    const InferredBlock inferred = kernel_ != nullptr ? inferBlock(parsed_, *kernel_, settings_, argumentsOf(launch_))
                                                      : InferredBlock{usualBlockOf(parsed_)};
    launch.block = inferred.shape;
    launch.isBlockGuessed = inferred.isGuess && kernel_ != nullptr;
    // An index expression is about one warp, so a block of 32 threads is no guess for it.
    if (expression_ && launch.block.y == 1) return;
    const SourceRange place = stream_.rangeOf(heading());
    trace_.diagnostics.push_back(inferred.isGuess ? noteOnGuessedBlock(launch.block, locationOf(place))
                                                  : noteOnLaunchBounds(launch.block, locationOf(place)));
    if (inferred.isGuess) reporter_.askFor({MissingOutline::Kind::Block, "block", place, settingText(launch.block)});
  }

  TokenSpan heading() const {
    if (kernel_ != nullptr) return TokenSpan::of(kernel_->nameToken);
    const std::uint32_t first = program_.body.empty() ? parsed_.source.script.end : program_.body.front()->span.begin;
    return {first, std::min(first + 1, parsed_.source.script.end)};
  }

  /// Returns false if the run met a limit. What it has recorded by then is kept.
  bool executeWithinLimits() {
    try {
      execute();
      return true;
    } catch (const TooMuchWork& limit) {
      const TokenSpan place =
          limit.loop != nullptr ? TokenSpan::of(limit.loop->span.begin) : parsed_.evaluator.position();
      reportLimit(fmt::format("{}; {}", limit.what(), adviceToShorten(parsed_, limit.loop)), stream_.rangeOf(place));
    } catch (const Fatal& fatal) {
      if (fatal.code != DiagnosticCode::Limit || parsed_.machine.threads.stopToken().stop_requested()) throw;
      reportLimit(fatal.what(), fatal.range.value_or(stream_.rangeOf(parsed_.evaluator.position())));
    }
    return false;
  }

  void reportLimit(std::string message, SourceRange place) {
    if (parsed_.machine.recorder.requestCount() > 0) message += countedSoFar;
    parsed_.error(DiagnosticCode::Limit, std::move(message), place);
  }

  /// The last block is the one that a bound on the problem's size cuts short.
  void runLastBlock() {
    const Launch& launch = trace_.launch;
    const std::optional<Dim3> last = settings_.isGridKnown ? otherLastBlockOf(launch) : std::nullopt;
    if (last && mayDependOn(parsed_, kernel_, "blockIdx"))
      parsed_.recording.lastBlock = runTrial(parsed_, {.block = launch.block, .blockIndex = last});
  }

  void execute() {
    Evaluator& evaluator = parsed_.evaluator;
    for (const Stmt* lost : lostKernels_)
      reporter_.unsupported(TokenSpan::of(lost->span.begin),
                            fmt::format("this kernel, for {}", lost->problem->message));
    if (expression_) {
      runIndexExpression(parsed_, *expression_, *outline_.expression);
    } else if (kernel_ != nullptr) {
      evaluator.runKernel(*kernel_, settings_.templateArguments, argumentsOf(launch_));
    } else if (outline_.form == Form::Fragment) {
      evaluator.runFragment(program_.body);
    }
  }

  void reportNoAccess() {
    trace_.complete = false;
    if (parsed_.machine.undeclaredArrays.offerDeclarations()) return;
    std::string message = "nothing here accesses shared memory";
    if (expression_) {
      message = expression_->line == nullptr ? "there is no access yet; type an index, such as lane * 2"
                                             : "no lane is active, so there is no access";
    }
    reporter_.report(DiagnosticCode::NoSharedAccess, heading(), message);
  }

  const Parsed& parsed_;
  std::optional<Trial> trial_;
  const Program& program_;
  const TokenStream& stream_;
  Reporter& reporter_;
  TraceHeader& trace_;
  Outline& outline_;
  Settings settings_;
  std::optional<IndexExpression> expression_;
  std::vector<const Function*> kernels_;
  /// Kernels that were skipped because their signatures use C++ that we do not analyse.
  std::vector<const Stmt*> lostKernels_;
  const Function* kernel_ = nullptr;
  std::optional<HostLaunch> launch_;
};

}  // namespace

void runBlock(const Parsed& parsed) { BlockRun(parsed).run(); }

Trace runTrial(const Parsed& parsed, const Trial& trial) {
  TraceHeader header;
  Outline outline;
  Recording recording;
  Machine machine(parsed.source.stream, header.diagnostics, outline.missing, parsed.machine.threads.stopToken());
  // Another block's atomics may meet where this one's did not, and a trial is not made again.
  machine.memory.contents.order =
      AtomicOrder(parsed.machine.memory.contents.order.trustsResults() && !trial.blockIndex);
  if (trial.hasShortLongs) machine.types.setLongBytes(4);
  try {
    Evaluator evaluator(parsed.program, machine);
    BlockRun({parsed.source, parsed.program, machine, evaluator, header, outline, recording}, trial).run();
  } catch (const Fatal& fatal) {
    header.diagnostics.push_back({Severity::Error, fatal.code, fatal.what()});
  }
  return traceOf(parsed, std::move(header), std::move(recording.builder));
}

Trace traceOf(const Parsed& parsed, TraceHeader header, TraceBuilder builder) {
  header.sources.files.assign(parsed.source.stream.files.begin(), parsed.source.stream.files.end());
  header.sources.script = 0;
  return std::move(builder).finish(std::move(header));
}

}  // namespace bankscope::script
