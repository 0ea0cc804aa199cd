#include <algorithm>

#include <fmt/format.h>

#include "script/setup/form.h"
#include "script/setup/kernels.h"
#include "script/setup/parsed.h"

namespace bankscope::script {
namespace {

/// Further syntax errors mostly follow from the first, so only this many are reported.
constexpr std::size_t mostSyntaxErrors = 10;

/// Takes a parsed script through the stages before and after its run. `run` lists them in order.
class BlockRun {
 public:
  explicit BlockRun(const Parsed& parsed)
      : parsed_(parsed),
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
    trace_.launch.arch = settings_.arch;
    trace_.launch.block = settings_.block.value_or(trace_.launch.block);
    outline_.constants = findConstants(parsed_);
    readSliders(parsed_);
    if (expression_) outline_.expression = outlineOf(parsed_, *expression_, settings_);
    if (kernels_.empty() && !program_.skipped.empty()) settings_.kernel.clear();
    kernel_ = chooseKernel(parsed_, kernels_, settings_);
    if (kernel_ != nullptr) trace_.launch.kernel = kernel_->name;
    reportSyntaxErrors();
    if (outcomeOf(trace_.diagnostics) != Outcome::Broken) supplyArgumentsByPlace();
    if (outcomeOf(trace_.diagnostics) == Outcome::Broken) return;

    if (kernel_ != nullptr) {
      reporter_.reasons.kernelTemplate = nameWithParameters(*kernel_);
      launch_ = parsed_.evaluator.launchFinder().find(*kernel_, settings_.templateArguments);
    }
    const bool guessed = settleShape();
    if (outcomeOf(trace_.diagnostics) == Outcome::Broken) return;
    parsed_.evaluator.startBlock(trace_.launch, settings_.dynamicBytes);
    if (guessed) noteGuessedBlock();
    execute();
    parsed_.recording = parsed_.machine.memory.allocator.finish(trace_, parsed_.machine.recorder);
    reporter_.finish();
    trace_.complete &= reporter_.complete;
    if (parsed_.recording.builder.sites().empty()) reportNoAccess();
  }

 private:
  bool mentions(const Stmt& stmt, std::string_view word) const { return contains(stream_.in(stmt.span), word); }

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
    for (const Problem& problem : problems) parsed_.error(problem.code, problem.message, problem.range);
  }

  /// Settles the block and grid from the settings, the host's launch and the defaults. Returns true if the block's
  /// shape is a guess.
  bool settleShape() {
    if (launch_) takeHostLaunch(parsed_, *launch_, settings_);
    Launch& launch = trace_.launch;
    const Dim3 index = launch.blockIndex = settings_.blockIndex.value_or(launch.blockIndex);
    const Dim3 grid = settings_.grid.value_or(Dim3{});
    launch.grid = {std::max(grid.x, index.x + 1), std::max(grid.y, index.y + 1), std::max(grid.z, index.z + 1)};
    launch.block =
        settings_.block ? *settings_.block : Dim3{warpLanes, usesSecondDimension(parsed_, kernel_) ? 8U : 1U};
    // An index expression is about one warp, so a block of 32 threads is no guess for it.
    return !settings_.block && (!expression_ || launch.block.y > 1);
  }

  TokenSpan heading() const {
    if (kernel_ != nullptr) return TokenSpan::of(kernel_->nameToken);
    const std::uint32_t first = program_.body.empty() ? parsed_.source.script.end : program_.body.front()->span.begin;
    return {first, std::min(first + 1, parsed_.source.script.end)};
  }

  void noteGuessedBlock() {
    const bool flat = trace_.launch.block.y == 1;
    const std::string_view shape = flat ? "32" : "32 x 8";
    reporter_.report(
        DiagnosticCode::Assumed, heading(),
        fmt::format("the block's shape is not given, so it is taken as {} threads; give it with block(...)", shape));
    reporter_.askFor({MissingOutline::Kind::Block, "block", stream_.rangeOf(heading()), flat ? "32" : "32, 8"});
    if (!flat && kernel_ != nullptr)
      reporter_.blockCaveat = fmt::format(" (the block of {} threads is a guess)", shape);
  }

  void execute() {
    Evaluator& evaluator = parsed_.evaluator;
    for (const Stmt* lost : lostKernels_)
      reporter_.unsupported(TokenSpan::of(lost->span.begin),
                            fmt::format("this kernel, for {}", lost->problem->message));
    if (expression_) {
      runIndexExpression(parsed_, *expression_, *outline_.expression);
    } else if (kernel_ != nullptr) {
      evaluator.runKernel(*kernel_, settings_.templateArguments,
                          launch_ ? std::span(launch_->arguments) : std::span<Argument>());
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

}  // namespace bankscope::script
