#include "cli/script_input.h"

#include <algorithm>
#include <filesystem>

#include "cli/setting_flags.h"
#include "cli/toolchain_flags.h"
#include "pipeline/analyze.h"
#include "toolchain/analyzers.h"
#include "toolchain/code_file.h"
#include "toolchain/launch_script.h"

namespace bankscope::cli {
namespace {

Setter definitionInto(std::vector<Definition>& definitions) {
  return [&definitions](const std::string& text) -> SetResult {
    const std::size_t equals = text.find('=');
    if (text.empty() || equals == 0) return tl::make_unexpected("NAME=VALUE");
    definitions.push_back({text.substr(0, equals), equals == std::string::npos ? "1" : text.substr(equals + 1)});
    return {};
  };
}

}  // namespace

void ScriptInput::declare(Flags& flags) {
  declareForSource(flags);
  std::ranges::find(flags, "FILE", &Flag::names)->help += "; or a cubin, PTX, a listing, a program or a library";
  flags.push_back({"--compile", "", "Build the script with nvcc, and count its machine code", turnsOn(compiles_), false,
                   toolchainGroup});
  declareToolFlags(flags, tools_);
  declareNvccFlags(flags, tools_);
}

void ScriptInput::declareForSource(Flags& flags) {
  flags.push_back(
      {"FILE", "", "A script, a PNG, SVG or GIF that carries one, or - for standard input", textInto(file_)});
  flags.push_back({"-e", "TEXT", "The script itself, in place of FILE", textInto(text_)});
  declareScriptOptions(flags, options_);
}

void declareScriptOptions(Flags& flags, ScriptOptions& options) {
  const auto include = [&options](const std::string& folder) -> SetResult {
    options.includeFolders.emplace_back(folder);
    return {};
  };
  flags.push_back(
      {"-D", "NAME=VALUE", "Override or supply a macro or integer constant", definitionInto(options.definitions)});
  flags.push_back({"-I", "FOLDER", "Look here too for headers", include});
  declareSettings(flags, options.settings);
}

bool ScriptInput::isAt(const std::string& path) const {
  std::error_code absent;
  return file_ && (std::filesystem::equivalent(*file_, path, absent) ||
                   (launchScript() && std::filesystem::equivalent(codeFile().value_or(""), path, absent)));
}

tl::expected<io::ScriptFile, io::ReadFailure> ScriptInput::read(const Console& console) const {
  if (file_.has_value() == text_.has_value()) {
    const char* message = file_ ? "give FILE or -e TEXT, not both" : "no script: give FILE, - or -e TEXT";
    return tl::make_unexpected(io::ReadFailure{"bankscope", message});
  }
  if (text_) return io::ScriptFile{{"<text>", *text_}};
  if (isCodeItself()) return io::ScriptFile{{*file_}};
  return io::readScript(*file_, &console.in);
}

bool ScriptInput::isCodeItself() const { return file_ && !text_ && file_ != "-" && toolchain::codeKindOf(*file_); }

std::optional<SourceFile> ScriptInput::launchScript() const {
  // Looking into a pipe would take its bytes from `read`.
  std::error_code ignored;
  if (!file_ || text_ || file_ == "-" || !std::filesystem::is_regular_file(*file_, ignored) || isCodeItself())
    return std::nullopt;
  auto script = io::readText(*file_);
  return script && toolchain::launchedCodeOf(*script) ? std::optional(std::move(*script)) : std::nullopt;
}

tl::expected<std::filesystem::path, Diagnostic> ScriptInput::codeFile() const {
  if (const std::optional<SourceFile> script = launchScript()) return toolchain::codeFileOf(*script);
  return *file_;
}

Analyzer ScriptInput::analyzer() const { return isExact() ? exactAnalyzer() : sourceAnalyzer(options_); }

Analyzer ScriptInput::exactAnalyzer() const {
  if (launchScript()) return toolchain::launchedCodeAnalyzer(tools_, options_);
  return isCodeItself() ? toolchain::machineCodeAnalyzer(*file_, tools_, options_)
                        : toolchain::compilingAnalyzer(tools_, options_);
}

Analysis ScriptInput::analyze(const tl::expected<io::ScriptFile, io::ReadFailure>& file) const {
  return file ? analyzer()(file->script) : analysisOfFailure(file.error());
}

Analysis analysisOfFailure(const io::ReadFailure& failure) {
  return failedAnalysis(failure.name, {.code = failure.code, .message = failure.message});
}

}  // namespace bankscope::cli
