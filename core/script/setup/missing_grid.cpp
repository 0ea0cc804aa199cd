#include "script/setup/missing_grid.h"

#include "script/setup/block_dependence.h"
#include "script/setup/counts.h"

namespace bankscope::script {
namespace {

void noteAtFirst(const Parsed& parsed, const Function* kernel, std::string_view variable, std::string message) {
  const TokenStream& stream = parsed.source.stream;
  const TokenSpan code = kernel != nullptr ? kernel->span : parsed.source.script;
  const std::span<const Token> tokens = stream.in(code);
  const auto use = std::ranges::find(tokens, variable, &Token::text);
  const Token& place = use != tokens.end() ? *use : stream.tokens[kernel != nullptr ? kernel->nameToken : code.begin];
  parsed.trace.diagnostics.push_back(
      {Severity::Note, DiagnosticCode::Assumed, std::move(message), locationOf(stream.rangeOf(place))});
}

}  // namespace

void noteMissingGrid(const Parsed& parsed, const Function* kernel, const Settings& settings) {
  const Launch& launch = parsed.trace.launch;
  if (settings.grid || launch.isBlockGuessed) return;
  const bool triesGrid = mayDependOn(parsed, kernel, "gridDim");
  const bool triesBlock = !settings.blockIndex && mayDependOn(parsed, kernel, "blockIdx");
  if (!triesGrid && !triesBlock) return;
  const Counts ours = countsOfRun(parsed);
  // A loop over the blocks of a large grid may be long, and its start shows the difference already.
  constexpr std::int64_t fewestSteps = 100'000;
  Trial trial{.block = launch.block, .steps = fewestSteps + 2 * parsed.machine.threads.spent()};
  // A thread for each block of this grid takes more than one warp, and a stride of its size is even.
  trial.grid = Dim3{launch.grid.x + 1023, launch.grid.y + 63, launch.grid.z + 1};
  if (triesGrid && countsOf(runTrial(parsed, trial)) != ours) {
    noteAtFirst(parsed, kernel, "gridDim",
                fmt::format("the count rests on gridDim, which is taken as {}; give it with grid(...)",
                            shapeText(launch.grid)));
    return;
  }
  if (!triesBlock) return;
  // The first block is there in any grid. A second one that does less most likely lies past the end of the data.
  trial.blockIndex = Dim3{1, 1, 1};
  const Counts other = countsOf(runTrial(parsed, trial));
  if (other.wavefronts > ours.wavefronts || other.conflicts > ours.conflicts) {
    noteAtFirst(parsed, kernel, "blockIdx",
                "the count rests on blockIdx, which is taken as 0, and another block costs more; choose one with "
                "block_index(...)");
  }
}

}  // namespace bankscope::script
