#include "pipeline/exact.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "pipeline/analyze.h"
#include "pipeline/guessed_block.h"
#include "pipeline/kernel_call.h"
#include "pipeline/last_block.h"
#include "pipeline/renumbering.h"
#include "trace/builder.h"
#include "trace/launch_notes.h"

namespace bankscope {
namespace {

/// An analysis whose reading as written has no count.
Analysis unreadAnalysis(const Handover& handover) {
  return {.script = handover.sources.files.front(),
          .written = readingOf(TraceBuilder().finish({.sources = handover.sources, .complete = false}))};
}

Analysis brokenAnalysis(Handover handover, Sources sources, std::vector<Diagnostic> errors) {
  const Launch launch{.arch = handover.arch.value_or(defaultArch()),
                      .kernel = handover.kernel && handover.outline.form == Form::SourceFile
                                    ? std::string(handover.kernel->name.plain())
                                    : "",
                      .block = handover.block.value_or(Launch{}.block)};
  Analysis analysis = withCompiled(unreadAnalysis(handover), TraceBuilder().finish({.reader = Reader::MachineCode,
                                                                                    .sources = std::move(sources),
                                                                                    .launch = launch,
                                                                                    .diagnostics = std::move(errors)}));
  analysis.outline = std::move(handover.outline);
  return analysis;
}

/// The source reader must run the very block and kernel that the machine code does, where it would choose others.
Analysis writtenAnalysis(const Handover& handover, ScriptOptions options, const MachineCode& code,
                         const PlannedCall& plan, const std::stop_token& stop) {
  const bool isSameGpu = handover.arch.value_or(defaultArch()).capability == code.listing.arch.capability;
  if (!handover.isReadable || !isSameGpu) return unreadAnalysis(handover);
  options.settings.push_back({"block", settingText(plan.call.block)});
  options.settings.push_back({"long_bytes", "8"});
  if (handover.kernelSetting.empty() && !code.name.empty())
    options.settings.push_back({"kernel", handover.outline.chosenKernel});
  Analysis analysis = analyze(handover.sources.files.front(), options, stop);
  analysis.written.report.complete &= !plan.isBlockGuessed;
  return analysis;
}

void addNotes(sass::KernelRun& run, const Handover& handover, std::vector<Diagnostic> notes) {
  for (const std::size_t number : run.unmatchedData) {
    const DataSetting& setting = handover.data[number];
    // A setting in the text may be meant for another of the file's kernels.
    if (setting.location.file && handover.outline.kernels.size() > 1) continue;
    notes.push_back(setting.diagnostic(
        Severity::Note,
        fmt::format(
            "'{}' is no pointer or array in global memory that the kernel has, so this has no effect{}", setting.name,
            handover.kernel || setting.place ? "" : "; a parameter of machine code goes by its place, from 0")));
  }
  LineFinder lines(run.trace.sources);
  for (Diagnostic& each : run.trace.diagnostics) {
    if (each.code == DiagnosticCode::Limit && run.trace.isCutShort()) each.message += countedSoFar;
  }
  for (Diagnostic& note : notes) lines.complete(run.trace.diagnostics.emplace_back(std::move(note)).location);
}

void renumber(sass::Listing& listing, const Sources& ours) {
  const Renumbering renumbered(listing.sources, ours);
  for (sass::ListedInstruction& instruction : listing.kernels.front().code)
    instruction.location = renumbered(instruction.location);
  listing.sources = renumbered.sources();
}

/// The initial value of a `__constant__` variable means nothing if the host copies to it, or takes its address.
void forgetWhatHostWrites(sass::Listing& listing, const Sources& sources) {
  std::string calls;
  for (const SourceFile& file : sources.files) {
    for (const std::string_view function : {"MemcpyToSymbol", "GetSymbolAddress"}) {
      for (std::size_t at = 0, end = 0; (at = file.text.find(function, end)) != std::string::npos;) {
        end = file.text.find(';', at);
        calls += std::string_view(file.text).substr(at, end - at);
      }
    }
  }
  sass::ConstantBank& bank = listing.userConstants;
  std::size_t end = bank.size();
  for (const sass::ConstantVariable& variable : listing.constantVariables | std::views::reverse) {
    const std::size_t begin = std::min(variable.offset, end);
    if (calls.find(KernelName::of(variable.symbol).plain()) != std::string::npos)
      std::ranges::fill(std::span(bank).subspan(begin, end - begin), std::nullopt);
    end = begin;
  }
}

void askForWhatIsMissing(Outline& outline, const Handover& handover, const PlannedCall& plan, const Launch& launch,
                         std::span<const int> missingParameters) {
  const SourceRange heading = handover.kernel ? handover.kernel->heading : SourceRange{};
  if (plan.isBlockGuessed) {
    outline.missing.push_back({MissingOutline::Kind::Block, "block", heading, settingText(plan.call.block)});
  }
  // While an address lacks its argument, the bytes that were touched may be too few to suggest.
  if (!plan.call.dynamicBytes && launch.dynamicBytes > 0 && !outline.expression && missingParameters.empty())
    outline.missing.push_back(
        {MissingOutline::Kind::DynamicBytes, "dynamic_smem", heading, std::to_string(launch.dynamicBytes)});
  for (const int place : missingParameters) {
    if (std::cmp_less(place, plan.prompts.size()) && !plan.prompts[place].empty())
      outline.missing.push_back({MissingOutline::Kind::Argument, plan.prompts[place], heading});
  }
}

/// The source reader has seen which array the data indexes, so its question is the better one.
void askForData(Outline& outline, const Handover& handover, std::span<const Buffer> buffers,
                std::span<const MissingOutline> asWritten) {
  for (const Buffer& buffer : buffers) {
    const auto same = std::ranges::find_if(asWritten, [&](const MissingOutline& each) {
      return each.kind == MissingOutline::Kind::Data && each.name == buffer.name;
    });
    outline.missing.push_back(same != asWritten.end()
                                  ? *same
                                  : missingData(buffer.name, handover.kernel ? handover.kernel->heading : SourceRange{},
                                                buffer.type, std::nullopt));
  }
}

}  // namespace

Analysis exactAnalysis(Handover handover, const ScriptOptions& options, tl::expected<MachineCode, BuildFailure> code,
                       const std::stop_token& stop) {
  if (!handover.errors.empty()) return brokenAnalysis(handover, handover.sources, handover.errors);
  if (!code) {
    const Renumbering renumbered(code.error().sources, handover.sources);
    std::vector<Diagnostic> errors = std::move(code.error().diagnostics);
    for (Diagnostic& error : errors) error.location = renumbered(error.location);
    return brokenAnalysis(std::move(handover), renumbered.sources(), std::move(errors));
  }
  tl::expected<PlannedCall, Diagnostic> plan = planCall(handover, *code);
  if (!plan) return brokenAnalysis(handover, handover.sources, {plan.error()});

  Analysis analysis = writtenAnalysis(handover, options, *code, *plan, stop);
  renumber(code->listing, handover.sources);
  forgetWhatHostWrites(code->listing, handover.sources);
  if (analysis.written.hasCounts()) plan->call.declaredArrays = analysis.written.trace.arrays;
  // An index expression's array is as large as it needs, which the source reader has worked out.
  if (handover.outline.expression && !analysis.written.trace.requests.empty())
    plan->call.dynamicBytes = analysis.launch().sharedBytes();
  for (SharedArray& array : plan->call.declaredArrays) array.declaration.caller.reset();

  sass::KernelRun run = sass::runKernel(code->listing, code->kernel(), plan->call, stop);
  addNotes(run, handover, std::move(plan->notes));
  run.trace.launch.isBlockGuessed = plan->isBlockGuessed;
  const std::vector<MissingOutline> missingAsWritten = std::move(analysis.outline.missing);
  analysis.outline = std::move(handover.outline);
  analysis = withCompiled(std::move(analysis), std::move(run.trace), stop);
  const std::optional<Dim3> last = handover.isGridKnown ? otherLastBlockOf(analysis.launch()) : std::nullopt;
  if (last && analysis.outcome() != Outcome::Broken && reads(code->kernel(), "SR_CTAID")) {
    sass::KernelCall call = plan->call;
    call.blockIndex = *last;
    addBugsOfLastBlock(analysis.compiled.report, sass::runKernel(code->listing, code->kernel(), call, stop).trace,
                       stop);
  }
  discountGuessedBlock(analysis.compiled);
  askForWhatIsMissing(analysis.outline, handover, *plan, analysis.launch(), run.missingParameters);
  askForData(analysis.outline, handover, run.missingData, missingAsWritten);
  analysis.outline.arguments = std::move(plan->arguments);
  analysis.call = std::make_shared<const PlannedCall>(std::move(*plan));
  analysis.hasRun = std::move(run.hasRun);
  analysis.listing = std::make_shared<const sass::Listing>(std::move(code->listing));
  return analysis;
}

}  // namespace bankscope
