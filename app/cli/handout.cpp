#include <fmt/format.h>

#include "cli/command.h"
#include "cli/script_input.h"
#include "figure/export/options.h"
#include "figure/export/output_file.h"
#include "figure/handout/pages.h"

namespace bankscope::cli {
namespace {

bool isSameFile(const std::string& one, const std::string& other) {
  std::error_code ignored;
  const auto resolved = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  return resolved(one) == resolved(other) || std::filesystem::equivalent(one, other, ignored);
}

class HandoutCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    const auto addFile = [this](const std::string& path) -> SetResult {
      scripts_.push_back({.path = path});
      return {};
    };
    const auto addText = [this](const std::string& text) -> SetResult {
      scripts_.push_back({.text = text});
      return {};
    };
    const auto setPaper = [this](const std::string& name) {
      return indexAmong(name, {paperNames.begin(), paperNames.end()}).map([this](std::size_t index) {
        options_.paper = static_cast<Paper>(index);
      });
    };
    flags = {
        {"FILE...", "", "Scripts to ask about in turn; with none, the standard questions", addFile},
        {"-e", "TEXT", "A script itself; it may be given several times", addText},
        {"-o,--output", "OUT", "The PDF of the sheets; - is standard output", textInto(output_)},
        {"--key", "OUT", "The PDF of their keys", textInto(key_)},
        {"--questions", "N", "The questions on a sheet (default 6)", integerInto(options_.questions, 1, mostQuestions)},
        {"--seed", "N", "Chooses the numbers (default 1)", integerInto(options_.seed, 0, largestSeed)},
        {"--students", "N", "Make this many sheets, each with the next seed",
         integerInto(options_.students, 1, mostStudents)},
        {"--line", "N", "Ask about an access on this line of the script", integerInto(options_.line, 1)},
        {"--paper", "P", "a4 or letter (default a4)", setPaper},
        {"--title", "TEXT", "The title of every page", textInto(options_.title)},
        {"--rows", "N", "The rows of each grid (default 4)", integerInto(options_.rows, 1, mostGridRows)},
        {"--blank-words", "", "Leave each lane's word to the student", turnsOn(options_.blankWords)},
        {"--listing", "", "Show each script, and not only the line of its access", turnsOn(options_.listing)}};
    // The flags above take the place of those of the same name. A script's data keep the seed of its own setting.
    Flags common;
    input_.declareForSource(common);
    std::erase_if(
        common, [](const Flag& flag) { return flag.names == "FILE" || flag.names == "-e" || flag.names == "--seed"; });
    std::ranges::move(common, std::back_inserter(flags));
  }

  QtApplication qtApplication() const override { return QtApplication::Widgets; }

  ExitStatus run(const Console& console) override {
    if (const std::optional<std::string> mistake = mistakeInCall()) return console.fail(*mistake);
    std::vector<SourceFile> scripts;
    for (const auto& [path, text] : scripts_) {
      const auto file = path ? io::readScript(*path, &console.in) : io::ScriptFile{{"<text>", text}};
      if (!file) return console.fail(file.error().name + ": " + file.error().message);
      scripts.push_back(file->script);
    }
    const auto sheets = sheetsOf(scripts, input_.analyzer(), options_);
    if (!sheets) return console.fail(sheets.error());
    if (std::ranges::any_of(*sheets, &Sheet::repeats))
      console.note("some questions of a sheet are the same: ask for fewer, or widen the scripts' sliders");

    for (const auto& [path, answerMode] : {std::pair{output_, AnswerMode::Worksheet}, {key_, AnswerMode::AnswerKey}}) {
      if (!path) continue;
      const ExitStatus status = console.write(*path, handoutPdf(*sheets, answerMode, options_).toStdString());
      if (status != ExitStatus::Done) return status;
    }
    return ExitStatus::Done;
  }

 private:
  struct GivenScript {
    std::optional<std::string> path;
    std::string text;
  };

  std::optional<std::string> mistakeInCall() const {
    if (!output_ && !key_) return "nowhere to write: give -o SHEETS.pdf, --key KEY.pdf or both";
    if (output_ && key_ && isSameFile(*output_, *key_)) return "the sheets and the key need a file each";
    if (scripts_.empty() && (options_.line || options_.listing))
      return "--line and --listing are for a script of your own";
    if (std::cmp_greater(scripts_.size(), options_.questions))
      return fmt::format("{0} scripts need --questions {0} or more", scripts_.size());
    for (const std::optional<std::string>& path : {output_, key_}) {
      if (!path || path == "-") continue;
      if (formatOfPath(*path) != Format::Pdf && !isStream(*path))
        return fmt::format("'{}' does not end in .pdf", *path);
      if (std::ranges::any_of(scripts_,
                              [&](const GivenScript& each) { return each.path && isSameFile(*each.path, *path); }))
        return "the output is a script itself, which would be lost: choose another name";
    }
    return std::nullopt;
  }

  /// Only its options are used.
  ScriptInput input_;
  std::vector<GivenScript> scripts_;
  HandoutOptions options_;
  std::optional<std::string> output_;
  std::optional<std::string> key_;
};

}  // namespace

std::unique_ptr<Command> makeHandoutCommand() { return std::make_unique<HandoutCommand>(); }

}  // namespace bankscope::cli
