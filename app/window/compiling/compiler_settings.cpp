#include "window/compiling/compiler_settings.h"

#include <QFile>

#include "toolchain/analyzers.h"
#include "toolchain/tools.h"
#include "window/preferences.h"

namespace bankscope {

CompilerSettings CompilerSettings::load() {
  return {.enabled = preferences::stored("compiler/enabled", true).toBool(),
          .nvcc = preferences::stored("compiler/nvcc").toString(),
          .options = preferences::stored("compiler/options").toString(),
          .compileCommands = preferences::stored("compiler/commands").toString()};
}

void CompilerSettings::save() const {
  preferences::store("compiler/enabled", enabled);
  preferences::store("compiler/nvcc", nvcc);
  preferences::store("compiler/options", options);
  preferences::store("compiler/commands", compileCommands);
}

CompilerSettings CompilerSettings::with(const toolchain::Options& flags) const {
  CompilerSettings settings = *this;
  if (!flags.nvcc.empty()) settings.nvcc = QFile::decodeName(flags.nvcc.c_str());
  if (!flags.compileCommands.empty()) settings.compileCommands = QFile::decodeName(flags.compileCommands.c_str());
  for (const std::string& option : flags.nvccOptions) settings.options += ' ' + QString::fromStdString(option);
  settings.options = settings.options.trimmed();
  return settings;
}

toolchain::Options CompilerSettings::tools() const {
  toolchain::Options tools{.nvcc = QFile::encodeName(nvcc).toStdString(),
                           .compileCommands = QFile::encodeName(compileCommands).toStdString()};
  if (!options.isEmpty()) tools.nvccOptions.push_back(options.toStdString());
  return tools;
}

tl::expected<Analyzer, std::string> CompilerSettings::slowReader() const {
  if (!enabled) return tl::unexpected(std::string());
  if (const std::optional<std::string> why = toolchain::whyCannotCompile(tools().nvcc)) return tl::unexpected(*why);
  return toolchain::compilingAnalyzer(tools());
}

std::vector<std::string> CompilerSettings::flags() const {
  std::vector<std::string> words;
  if (!nvcc.isEmpty()) words.insert(words.end(), {"--nvcc", nvcc.toStdString()});
  // The options begin with a dash, so they must be joined to their flag.
  if (!options.isEmpty()) words.push_back("--nvcc-option=" + options.toStdString());
  if (!compileCommands.isEmpty()) words.insert(words.end(), {"--compile-commands", compileCommands.toStdString()});
  return words;
}

}  // namespace bankscope
