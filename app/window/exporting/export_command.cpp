#include "window/exporting/export_command.h"

#include <QDir>
#include <QFileInfo>
#include <QString>
#include <algorithm>

#include <fmt/format.h>

#include "io/figure_call.h"
#include "io/files.h"
#include "window/document/native_path.h"
#include "window/platform/files.h"

namespace bankscope {
namespace {

bool hasFile(const SourceFile& script) {
  std::error_code absent;
  return std::filesystem::is_regular_file(script.name, absent);
}

bool isOnDisk(const SourceFile& script) {
  if (!hasFile(script)) return false;
  const auto file = io::readScript(script.name);
  return file && !file->embedded && file->script.text == script.text;
}

/// A file of machine code has no place for settings, so each becomes the flag of its name.
std::vector<std::string> settingFlagsOf(const Analysis& analysis) {
  std::vector<std::string> words;
  for (const SettingOutline& setting : analysis.outline.settings) {
    std::string flag = "--" + setting.name;
    std::ranges::replace(flag, '_', '-');
    words.insert(words.end(), {flag, std::string(textIn(analysis.script.text, setting.arguments))});
  }
  return words;
}

/// Names the script's file, or else gives its text, and then says where its includes are.
void addScript(std::vector<std::string>& words, const FigureSource& source, bool needsFolder) {
  const SourceFile& script = source.analysis->script;
  if (source.isMachineCodeFile || isOnDisk(script)) {
    words.insert(words.begin(), script.name);
  } else {
    // A whole script goes last, where it does not push the flags out of sight.
    words.insert(words.end(), {"-e", script.text});
    if (needsFolder || !source.analysis->leading().trace.sources.includes().empty())
      words.insert(words.end(), {"-I", nativePath(QFileInfo(qtPath(script.name)).absolutePath())});
  }
  for (const auto& folder : source.analyzer.options.includeFolders) words.insert(words.end(), {"-I", folder.string()});
}

std::string stemOf(const QString& path) {
  return nativePath(formatOfPath(path.toStdString()) ? withoutEnding(path) : path);
}

std::string shellWord(const std::string& word) {
  const auto isPlain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,/:@%").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, isPlain)) return word;
  // Carriage returns and bytes that are not UTF-8 would not survive being copied as text.
  const bool escaped = word.find('\r') != std::string::npos || QString::fromStdString(word).toStdString() != word;
  std::string text = escaped ? "$'" : "'";
  for (const unsigned char c : word) {
    if (escaped && (c < ' ' || c > '~' || c == '\'' || c == '\\')) {
      text += fmt::format("\\x{:02x}", c);
    } else {
      text += c == '\'' ? std::string(R"('\'')") : std::string(1, static_cast<char>(c));
    }
  }
  return text + "'";
}

}  // namespace

QString withoutEnding(const QString& path) {
  const QFileInfo file(path);
  return QDir::cleanPath(file.dir().filePath(file.completeBaseName()));
}

std::optional<QString> stemBeside(const SourceFile& script) {
  return hasFile(script) ? std::optional(withoutEnding(qtPath(script.name))) : std::nullopt;
}

QString firstPathFor(const SourceFile& script) {
  const std::optional<QString> stem = stemBeside(script);
  if (!stem) return "figure";
  return *stem + (formatOfPath(script.name) ? "-new" : "");
}

std::string figurePathAt(const QString& path, Format format) {
  if (formatOfPath(path.toStdString()) == format) return nativePath(path);
  return fmt::format("{}.{}", stemOf(path), nameIn(formatNames, format));
}

std::string measurementsPathAt(const QString& path) { return stemOf(path) + ".measured.json"; }

std::vector<std::string> renderArguments(const io::FigureCall& call, const FigureSource& source,
                                         const std::vector<std::string>& compilerFlags) {
  const SourceFile& script = source.analysis->script;
  std::vector<std::string> words = io::argumentsOf(call);
  if (source.analysis->isExact()) {
    if (!source.isMachineCodeFile) words.emplace_back("--compile");
    words.insert(words.end(), compilerFlags.begin(), compilerFlags.end());
  }
  if (source.isMachineCodeFile) {
    std::ranges::move(settingFlagsOf(*source.analysis), std::back_inserter(words));
  }
  addScript(words, source, call.afterText && hasFile(script));
  words.insert(words.begin(), "render");
  return words;
}

std::vector<std::string> handoutArguments(const HandoutOptions& options, const std::string& sheets,
                                          const std::string& key, const FigureSource* source) {
  const HandoutOptions usual;
  std::vector<std::string> words{"-o", sheets, "--key", key};
  const auto addIf = [&](bool wanted, const char* flag, const auto& value) {
    if (wanted) words.insert(words.end(), {flag, fmt::format("{}", value)});
  };
  addIf(true, "--questions", options.questions);
  addIf(true, "--seed", options.seed);
  addIf(options.students != usual.students, "--students", options.students);
  addIf(options.line.has_value(), "--line", options.line.value_or(0));
  addIf(options.paper != usual.paper, "--paper", nameIn(paperNames, options.paper));
  addIf(options.title != usual.title, "--title", options.title);
  addIf(options.rows != usual.rows, "--rows", options.rows);
  if (options.blankWords) words.emplace_back("--blank-words");
  if (options.listing) words.emplace_back("--listing");
  if (source != nullptr) addScript(words, *source, false);
  words.insert(words.begin(), "handout");
  return words;
}

std::string shellLine(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words)
    line += (line.empty() ? "" : " ") + shellWord(nativePath(platform::pathForUser(qtPath(word))));
  return line;
}

}  // namespace bankscope
