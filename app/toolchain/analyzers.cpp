#include "toolchain/analyzers.h"

#include <fmt/format.h>

#include "pipeline/exact.h"
#include "pipeline/kernel_choice.h"
#include "toolchain/kernel_file.h"
#include "toolchain/launch_script.h"
#include "toolchain/source_build.h"
#include "toolchain/triton.h"

namespace bankscope::toolchain {
namespace {

/// The user's own folders are searched first, and the user's own macros win by coming last.
ScriptOptions joined(ScriptOptions options, const BuildFlags& flags) {
  options.definitions.insert(options.definitions.begin(), flags.definitions.begin(), flags.definitions.end());
  options.includeFolders.insert(options.includeFolders.end(), flags.includeFolders.begin(), flags.includeFolders.end());
  return options;
}

Analysis analyzeCompiled(const Options& tools, const SourceFile& script, ScriptOptions options,
                         const std::stop_token& stop) {
  const Result<BuildFlags> flags = buildFlagsFor(script.name, tools);
  NvccJob job{.scriptFolder = std::filesystem::path(script.name).parent_path(), .flags = flags.value_or(BuildFlags{})};
  for (const Definition& each : options.definitions)
    job.fixedMacros.push_back(each.name.substr(0, each.name.find('(')));
  options = joined(std::move(options), job.flags);
  job.flags.includeFolders = options.includeFolders;
  job.unsavedHeaders = options.unsavedHeaders;

  Handover handover = readHandover(script, options, stop);
  // The source reader would not see the macros of a header that only the command line includes.
  handover.isReadable &= job.flags.firstHeaders.empty();
  const auto build = [&]() -> Result<MachineCode> {
    if (!flags || !handover.errors.empty()) return tl::unexpected(flags ? BuildFailure() : flags.error());
    if (auto why = whyCannotCompile(tools.nvcc)) return failure(DiagnosticCode::Toolchain, std::move(*why));
    job.input = std::move(handover.input);
    job.arch = handover.arch.value_or(defaultArch());
    return machineCodeOf(Toolkit(tools, stop), std::move(job), handover);
  };
  Result<MachineCode> code = build();
  return exactAnalysis(std::move(handover), options, std::move(code), stop);
}

Result<MachineCode> chosenCodeIn(const Toolkit& toolkit, const std::filesystem::path& path, Handover& handover) {
  const Result<KernelFile> file = KernelFile::open(toolkit, path);
  if (!file) return tl::unexpected(file.error());
  const std::vector<std::string>& names = handover.outline.kernels = shortestNamesOf(file->symbols());
  const std::string& setting = handover.kernelSetting;
  if (setting.empty() && names.size() > 1) {
    return failure(DiagnosticCode::Setting,
                   fmt::format("this file has {} kernels; choose one with --kernel or kernel(...): {}", names.size(),
                               someOf(names)));
  }
  const std::vector<std::size_t> meant =
      setting.empty() ? std::vector<std::size_t>{0} : kernelsNamed(file->symbols(), setting);
  if (meant.size() != 1) {
    std::vector<std::string> candidates(meant.size());
    std::ranges::transform(meant, candidates.begin(), [&](std::size_t at) { return names[at]; });
    return refuseSetting(handover,
                         meant.empty() ? fmt::format("there is no kernel '{}'; the file has {}", setting, someOf(names))
                                       : fmt::format("'{}' may mean any of {}", setting, someOf(candidates)),
                         handover.kernelLocation);
  }
  Result<sass::Listing> listing = file->listing(file->symbols()[meant.front()], handover.arch);
  if (!listing) return tl::unexpected(listing.error());
  MachineCode code{.listing = std::move(*listing), .name = names[meant.front()]};
  if (const Result<void> taken = takeTritonLaunch(path, code); !taken) return tl::unexpected(taken.error());
  return code;
}

/// `handover` is what the source reader made of the settings.
Analysis analyzeFile(const Result<std::filesystem::path>& file, const Options& tools, Handover handover,
                     const ScriptOptions& options, const std::stop_token& stop) {
  handover.outline.form = Form::SourceFile;
  handover.outline.expression.reset();
  handover.kernel.reset();
  handover.likelyBlock.reset();
  handover.numbersThreadsInLine = false;
  handover.isReadable = false;
  Result<MachineCode> code = file ? chosenCodeIn(Toolkit(tools, stop), *file, handover) : tl::unexpected(file.error());
  return exactAnalysis(std::move(handover), options, std::move(code), stop);
}

Analysis analyzeLaunchedCode(const Options& tools, const SourceFile& script, const ScriptOptions& options,
                             const std::stop_token& stop) {
  // The source reader must not follow the `#include`. Blanks in its place leave every setting where it is.
  SourceFile settings = script;
  if (const std::optional<LaunchedFile> file = launchedCodeOf(script))
    std::fill(settings.text.begin() + file->directive.begin, settings.text.begin() + file->directive.end, ' ');
  Handover handover = readHandover(settings, options, stop);
  handover.sources.files.front().text = script.text;
  const auto file = codeFileOf(script);
  return analyzeFile(file ? Result<std::filesystem::path>(*file) : tl::unexpected<BuildFailure>(file.error()), tools,
                     std::move(handover), options, stop);
}

}  // namespace

Analyzer compilingAnalyzer(Options tools, ScriptOptions options) {
  return {
      [tools = std::move(tools)](const SourceFile& script, const ScriptOptions& given, const std::stop_token& stop) {
        return analyzeCompiled(tools, script, given, stop);
      },
      std::move(options)};
}

ScriptOptions asNvccWouldRead(const std::string& scriptName, const Options& tools, ScriptOptions options) {
  return joined(std::move(options), buildFlagsFor(scriptName, tools).value_or(BuildFlags{}));
}

Analyzer machineCodeAnalyzer(std::filesystem::path file, Options tools, ScriptOptions options) {
  return {[file = std::move(file), tools = std::move(tools)](const SourceFile& settings, const ScriptOptions& given,
                                                             const std::stop_token& stop) {
            return analyzeFile(file, tools, readHandover(settings, given, stop), given, stop);
          },
          std::move(options)};
}

Analyzer launchedCodeAnalyzer(Options tools, ScriptOptions options) {
  return {std::bind_front(analyzeLaunchedCode, std::move(tools)), std::move(options)};
}

tl::expected<std::filesystem::path, Diagnostic> codeFileOf(const SourceFile& script) {
  const std::optional<LaunchedFile> file = launchedCodeOf(script);
  if (!file) {
    return tl::unexpected(Diagnostic{
        .code = DiagnosticCode::Io,
        .message = "this script names no file of machine code; add a line such as #include \"kernel.cubin\""});
  }
  const auto refuse = [&](std::string_view why) {
    const Location place{.file = 0, .line = lineColumnAt(script.text, file->directive.begin).line, .column = 1};
    return tl::unexpected(
        Diagnostic{Severity::Error, DiagnosticCode::Io, fmt::format("'{}' {}", file->name, why), place});
  };
  // A link may lead out of the folder too.
  std::error_code error;
  const std::filesystem::path folder =
      std::filesystem::absolute(std::filesystem::path(script.name).parent_path() / ".", error);
  const std::filesystem::path inside = std::filesystem::relative(folder / file->name, folder, error);
  if (inside.empty() || *inside.begin() == "..")
    return refuse("is outside the script's folder; put the script beside it");
  if (!std::filesystem::exists(file->path, error)) return refuse("is not there; build it first");
  return file->path;
}

tl::expected<std::vector<ListedKernel>, Diagnostic> kernelsIn(const std::filesystem::path& file, const Options& tools) {
  const Toolkit toolkit(tools, {});
  const Result<KernelFile> opened = KernelFile::open(toolkit, file);
  if (!opened) return tl::unexpected(opened.error().diagnostics.front());
  std::vector<ListedKernel> kernels;
  for (std::string& name : shortestNamesOf(opened->symbols())) {
    const std::string& symbol = opened->symbols()[kernels.size()];
    kernels.push_back({std::move(name), symbol, opened->targetsOf(symbol)});
  }
  return kernels;
}

}  // namespace bankscope::toolchain
