#include "script/handover.h"

#include <algorithm>

#include "script/handover/declared_kernel.h"
#include "script/handover/definitions.h"
#include "script/handover/wrapping.h"
#include "script/setup/block_shape.h"
#include "script/setup/kernel_names.h"
#include "script/setup/kernels.h"
#include "script/setup/launch_choice.h"

namespace bankscope {
namespace {

using namespace script;

/// How much of a script is read. A library such as CUTLASS takes the source reader past its limits, and then it tries
/// again with less.
enum class Depth : std::uint8_t { WithHeaders, OwnText, SettingsAlone };

/// Whether there are loose statements to wrap. A script without any may still get a kernel from a header or a macro.
bool needsWrapping(const Parsed& parsed, const ScriptForm& form, const Settings& settings) {
  if (parsed.outline.form == Form::SourceFile || !settings.kernelText.empty()) return false;
  if (form.expression) return form.expression->index != nullptr;
  return std::ranges::any_of(parsed.program.body, [](const Stmt* stmt) { return stmt->kind != StmtKind::Skipped; });
}

/// nvcc would take a mistyped index expression for a source file, and complain of `lane`. A line with a brace may be a
/// kernel that a macro declares, so that is left to nvcc.
void reportBrokenExpression(const Parsed& parsed, const ScriptForm& form, Handover& handover) {
  if (!form.expression || form.expression->line == nullptr || parsed.program.skipped.empty()) return;
  const Stmt& line = *parsed.program.skipped.back();
  if (!contains(parsed.source.stream.in(line.span), "{"))
    handover.errors.push_back(
        {Severity::Error, line.problem->code, line.problem->message, locationOf(line.problem->range)});
}

void takeKernel(const Parsed& parsed, const ScriptForm& form, Settings& settings, Handover& handover) {
  const Function* kernel = kernelMeant(parsed, form, settings);
  if (kernel == nullptr) return;
  const std::optional<HostLaunch> launch = takeHostLaunch(parsed, *kernel, settings);
  handover.kernel = describeKernel(parsed, form, *kernel, settings, launch);
  handover.isReadable = true;
  parsed.outline.chosenKernel = distinctNameOf(parsed, form.kernels, *kernel).setting();
  if (settings.block) return;
  handover.likelyBlock = inferBlock(parsed, *kernel, settings, argumentsOf(launch)).shape;
  handover.numbersThreadsInLine =
      dimensionsUsedBy(parsed, kernel) == 1 && contains(parsed.source.stream.in(kernel->span), "this_thread_block");
}

void takeSettings(const Settings& settings, Handover& handover) {
  if (settings.isArchGiven) handover.arch = settings.arch;
  handover.block = settings.block;
  handover.grid = settings.grid;
  handover.isGridKnown = settings.isGridKnown;
  handover.blockIndex = settings.blockIndex;
  handover.dynamicBytes = settings.dynamicBytes;
  handover.kernelSetting = settings.kernelText;
  if (!settings.kernelText.empty()) handover.kernelLocation = locationOf(settings.kernelRange);
  for (const ArgumentSetting& each : settings.arguments)
    handover.arguments.push_back({each.name, each.place, each.offset, numberOf(each.value), locationOf(each.range)});
}

std::vector<Buffer> deviceVariablesOf(const Parsed& parsed) {
  std::vector<Buffer> variables;
  for (const Variable& variable : parsed.program.variables) {
    if (!variable.deviceMemory) continue;
    Buffer& buffer = variables.emplace_back(Buffer{.name = std::string(variable.name),
                                                   .isConst = variable.constant || variable.inConstantMemory,
                                                   .isInitialized = variable.initializer != nullptr});
    parsed.evaluator.attempt([&] {
      const Type* type = parsed.evaluator.typeOf(*variable.type);
      buffer.type = scalarTypeOf(*type);
      if (type->unknown == 0 && type->size > 0) buffer.bytes = type->size;
    });
  }
  return variables;
}

void fill(Handover& handover, const Parsed& parsed, const ScriptOptions& options) {
  const ScriptForm form = findForm(parsed);
  Settings settings = readSettings(parsed, SettingsFor::Compiler);
  parsed.outline.constants = findConstants(parsed);

  TextEditor editor(parsed.source.stream.files.front().text);
  for (const SettingOutline& setting : parsed.outline.settings) editor.replace(setting.directive, "");
  handover.input.prelude = applyDefinitions(parsed, options.definitions, editor);
  if (needsWrapping(parsed, form, settings)) {
    if (form.expression) parsed.outline.expression = outlineOf(parsed, *form.expression, settings);
    handover.kernel = wrapInKernel(parsed, form, settings, editor, handover.input);
    handover.isReadable = true;
    handover.likelyBlock = usualBlockOf(parsed);
    handover.numbersThreadsInLine = handover.likelyBlock->y == 1;
  } else {
    if (settings.kernelText.empty()) reportBrokenExpression(parsed, form, handover);
    parsed.outline.form = Form::SourceFile;
    takeKernel(parsed, form, settings, handover);
  }
  handover.input.text = editor.result();
  takeSettings(settings, handover);
  if (!settings.data.empty()) handover.variables = deviceVariablesOf(parsed);
  handover.data = std::move(settings.data);
  handover.bufferSizes = std::move(settings.bufferSizes);
}

bool endsReading(const Diagnostic& each) {
  return each.code == DiagnosticCode::Limit || each.code == DiagnosticCode::Io;
}

/// What the source reader cannot parse is for nvcc to judge, so only these errors count.
bool stopsHandover(const Diagnostic& each) { return each.code == DiagnosticCode::Setting || endsReading(each); }

Handover readTo(Depth depth, const SourceFile& script, const ScriptOptions& options, const std::stop_token& stop) {
  Preprocessed source = preprocessed(script, options, depth == Depth::WithHeaders);
  if (depth == Depth::SettingsAlone) source.script = source.stream.append({});
  Handover handover{.outline = {.form = Form::SourceFile, .settings = std::move(source.settingOutlines)}};
  TraceHeader header{.diagnostics = std::move(source.diagnostics)};
  if (source.isOtherLanguage) {
    handover.errors = header.diagnostics;
  } else if (std::ranges::none_of(header.diagnostics, stopsHandover)) {
    Program program;
    Machine machine(source.stream, header.diagnostics, handover.outline.missing, stop);
    Recording unused;
    try {
      parseScript(source, program);
      Evaluator evaluator(program, machine);
      fill(handover, {source, program, machine, evaluator, header, handover.outline, unused, options.guessedBlock},
           options);
    } catch (const Fatal& fatal) {
      header.diagnostics.push_back(
          {Severity::Error, fatal.code, fatal.what(), fatal.range ? locationOf(*fatal.range) : Location{}});
    }
  }
  std::ranges::copy_if(header.diagnostics, std::back_inserter(handover.errors), stopsHandover);
  handover.isReadable &= depth == Depth::WithHeaders;
  std::ranges::move(source.stream.files, std::back_inserter(handover.sources.files));
  handover.sources.script = 0;
  return handover;
}

}  // namespace

Handover readHandover(const SourceFile& script, const ScriptOptions& options, const std::stop_token& stop) {
  Handover handover;
  for (const Depth depth : {Depth::WithHeaders, Depth::OwnText, Depth::SettingsAlone}) {
    handover = readTo(depth, script, options, stop);
    if (std::ranges::none_of(handover.errors, endsReading)) break;
  }
  return handover;
}

}  // namespace bankscope
