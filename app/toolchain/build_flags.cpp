#include "toolchain/build_flags.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <fmt/format.h>

#include "toolchain/bytes.h"
#include "toolchain/launch_script.h"
#include "trace/json_limits.h"

namespace bankscope::toolchain {
namespace {

using Words = std::vector<std::string>;

constexpr std::uintmax_t commandsBytesLimit = std::uintmax_t{64} << 20;
constexpr std::uintmax_t optionsBytesLimit = std::uintmax_t{1} << 20;

/// Splits a command as a shell does, at spaces outside quotes. It expands nothing.
Words wordsOf(std::string_view command) {
  Words words;
  bool isInWord = false;
  char quote = '\0';
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char c = command[at];
    if (quote == '\0' && std::isspace(static_cast<unsigned char>(c)) != 0) {
      isInWord = false;
      continue;
    }
    if (!std::exchange(isInWord, true)) words.emplace_back();
    if (c == '\\' && quote != '\'' && at + 1 < command.size()) {
      words.back() += command[++at];
    } else if (quote == '\0' ? c == '"' || c == '\'' : c == quote) {
      quote = quote == '\0' ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  return words;
}

/// The flags that change what device code means or how it is optimised, and that can run nothing.
bool isHarmless(const std::string& word) {
  static const QRegularExpression harmless(QRegularExpression::anchoredPattern(
      R"(--?(std=c\+\+\d\d|expt-relaxed-constexpr|(expt-)?extended-lambda|use_fast_math|restrict|)"
      R"(extra-device-vectorization|maxrregcount=\d+|(ftz|fmad|prec-div|prec-sqrt)=(true|false)))"));
  return harmless.match(QString::fromStdString(word)).hasMatch();
}

enum class Origin : std::uint8_t { User, Project, ProjectFile };

/// Gives the value of the word at `at`, if it is one of these flags. A value follows its flag after `=`, or as the next
/// word, which is then stepped over. After a flag of one letter it may follow at once.
std::optional<std::string> takeValue(const Words& words, std::size_t& at,
                                     std::initializer_list<std::string_view> names) {
  const std::string& word = words[at];
  for (const std::string_view name : names) {
    if (word == name && at + 1 < words.size()) return words[++at];
    if (word == name || !word.starts_with(name)) continue;
    if (word[name.size()] == '=') return word.substr(name.size() + 1);
    if (name.size() == 2) return word.substr(2);
  }
  return std::nullopt;
}

/// Sorts a command's words into the flags. Paths are relative to `folder`.
void takeWords(const Words& words, const std::filesystem::path& folder, Origin origin, BuildFlags& flags) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    const auto valueOf = [&](std::initializer_list<std::string_view> names) { return takeValue(words, at, names); };
    if (const auto path = valueOf({"-I", "--include-path", "-isystem", "--system-include"})) {
      flags.includeFolders.push_back(folder / *path);
    } else if (const auto macro = valueOf({"-D", "--define-macro"})) {
      const std::size_t equals = macro->find('=');
      flags.definitions.push_back(
          {macro->substr(0, equals), equals == std::string::npos ? "1" : macro->substr(equals + 1)});
    } else if (const auto header = valueOf({"-include", "--pre-include"})) {
      flags.firstHeaders.push_back(folder / *header);
    } else if (origin == Origin::User || isHarmless(word)) {
      flags.words.push_back(word);
    } else if (const auto name = valueOf({"-U", "--undefine-macro"})) {
      std::erase_if(flags.definitions, [&](const Definition& each) { return each.name == *name; });
    } else if (const auto file = valueOf({"-optf", "--options-file"}); file && origin == Origin::Project) {
      // CMake puts the include folders into such a file. If it is missing, nvcc will name the header that it lacks.
      takeWords(wordsOf(bytesOf(folder / *file, optionsBytesLimit, "").value_or("")), folder, Origin::ProjectFile,
                flags);
    } else if (at + 1 < words.size() && isHarmless(word + "=" + words[at + 1])) {
      flags.words.push_back(word + "=" + words[++at]);
    }
  }
}

Result<void> takeProjectFlags(const std::filesystem::path& script, const std::filesystem::path& commands,
                              BuildFlags& flags) {
  const Result<std::string> bytes = bytesOf(commands, commandsBytesLimit, commands.string());
  if (!bytes) return tl::unexpected(bytes.error());
  if (const std::optional<std::string> why = whyNotText(*bytes))
    return failure(DiagnosticCode::Io, fmt::format("{}: {}", commands.string(), *why));
  if (const std::optional<std::string> why = whyJsonTooLarge(*bytes))
    return failure(DiagnosticCode::Limit, fmt::format("{}: {}", commands.string(), *why));
  QJsonParseError error;
  const QJsonDocument json = QJsonDocument::fromJson(QByteArray::fromStdString(*bytes), &error);
  if (json.isNull()) {
    return failure(DiagnosticCode::Io,
                   fmt::format("{} is not a JSON list of compile commands: {} on line {}", commands.string(),
                               error.errorString().toStdString(), lineColumnAt(*bytes, error.offset).line));
  }
  if (!json.isArray())
    return failure(DiagnosticCode::Io, fmt::format("{} is not a JSON list of compile commands", commands.string()));
  std::error_code absent;
  const std::filesystem::path realName = std::filesystem::weakly_canonical(script, absent).filename();
  const QJsonArray entries = json.array();
  for (const auto& each : entries) {
    const QJsonObject entry = each.toObject();
    // A project may have very many files, so the disk is asked only about those of the right name.
    const std::filesystem::path file = entry["file"].toString().toStdString();
    // A launch script is built as the file that it is named after.
    const bool isLaunched = launchScriptFor(file.filename()) == script.filename();
    if (!isLaunched && file.filename() != script.filename() && file.filename() != realName) continue;
    const std::filesystem::path folder = commands.parent_path() / entry["directory"].toString().toStdString();
    if (!std::filesystem::equivalent(folder / file, isLaunched ? script.parent_path() / file.filename() : script,
                                     absent))
      continue;
    const QJsonArray arguments = entry["arguments"].toArray();
    Words words = arguments.isEmpty() ? wordsOf(entry["command"].toString().toStdString()) : Words();
    for (const auto& argument : arguments) words.push_back(argument.toString().toStdString());
    if (words.empty()) continue;
    takeWords(words, folder, Origin::Project, flags);
    return {};
  }
  return failure(DiagnosticCode::Setting, fmt::format("{} has no command for this file", commands.string()));
}

}  // namespace

Result<BuildFlags> buildFlagsFor(const std::filesystem::path& script, const Options& options) {
  BuildFlags flags;
  if (!options.compileCommands.empty()) {
    if (auto taken = takeProjectFlags(script, options.compileCommands, flags); !taken)
      return tl::unexpected(taken.error());
  }
  Words own;
  for (const std::string& option : options.nvccOptions) std::ranges::move(wordsOf(option), std::back_inserter(own));
  takeWords(own, {}, Origin::User, flags);
  return flags;
}

}  // namespace bankscope::toolchain
