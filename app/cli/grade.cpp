#include <algorithm>
#include <cctype>
#include <ostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/script_input.h"
#include "cli/submissions.h"
#include "io/json.h"
#include "io/terminal_text.h"

namespace bankscope::cli {
namespace {

constexpr int gradeFormat = 1;

std::string csvCell(std::string_view text) {
  std::string plain = io::printable(text);
  if (plain.find_first_of(",;\"") == std::string::npos) return plain;
  std::string quoted = "\"";
  for (const char each : plain) quoted.append(each == '"' ? 2 : 1, each);
  return quoted + '"';
}

/// A spreadsheet takes "=cmd" for a formula, and "007" or "may-5" for a number. With "./" in front such a name is
/// text, and still the file's path.
std::string asTextPath(const std::string& path) {
  const bool isFormula = path.find_first_of("=+-@ \t\r\n'\"") == 0;
  const bool hasEnding =
      path.find('.') != std::string::npos && std::isalpha(static_cast<unsigned char>(path.back())) != 0;
  return !path.starts_with('/') && (isFormula || !hasEnding) ? "./" + path : path;
}

void printGradesCsv(std::ostream& out, std::span<const GradedFile> files) {
  out << "file,verdict,wavefronts,conflicts,reason\n";
  for (const auto& [path, grade] : files) {
    const std::string counts =
        grade.counts ? fmt::format("{},{}", grade.counts->wavefronts, grade.counts->conflicts) : ",";
    const bool looksLikeFormula = grade.reason.find_first_of("=+-@") == 0;
    out << fmt::format("{},{},{},{}\n", csvCell(asTextPath(path)), nameOf(grade.verdict), counts,
                       csvCell((looksLikeFormula ? "'" : "") + grade.reason));
  }
}

void printGradesJson(std::ostream& out, std::span<const GradedFile> files) {
  io::Json rows = io::Json::array();
  for (const auto& [path, grade] : files) {
    rows.push_back({{"file", path},
                    {"verdict", nameOf(grade.verdict)},
                    {"wavefronts", grade.counts ? io::Json(grade.counts->wavefronts) : io::Json()},
                    {"conflicts", grade.counts ? io::Json(grade.counts->conflicts) : io::Json()},
                    {"shared_bytes", grade.counts ? io::Json(grade.sharedBytes) : io::Json()},
                    {"reason", grade.reason}});
  }
  io::printJson(out, {{"format", gradeFormat}, {"files", std::move(rows)}});
}

class GradeCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    const auto addPath = [this](const std::string& path) -> SetResult {
      paths_.push_back(path);
      return {};
    };
    flags.push_back({"FILE_OR_FOLDER...", "", "What was handed in. Folders are searched to any depth", addPath, true});
    flags.push_back(
        {"--against", "REFERENCE", "A right answer, whose launch and data hold for all", textInto(reference_), true});
    flags.push_back({"--max-conflicts", "N", "Pass a file with up to this many conflicts; 0 by default",
                     integerInto(mostConflicts_)});
    flags.push_back({"--json", "", "Print JSON in place of CSV", turnsOn(json_)});
    declareScriptOptions(flags, options_);
  }

  ExitStatus run(const Console& console) override {
    const auto file = io::readScript(reference_, &console.in);
    if (!file) return console.fail(file.error().name + ": " + file.error().message);
    const auto reference = Reference::of(file->script, options_);
    if (!reference)
      return console.fail(fmt::format("{} cannot serve as the reference: {}", reference_, reference.error()));
    if (reference->lacksGrid())
      console.note("the reference's grid is not known, so only one block is checked; give it with --grid");
    const auto files = gradeAll(paths_, *reference, reference_, mostConflicts_);
    if (!files) return console.fail(files.error());
    if (files->empty()) return console.fail("there is no file to grade");
    (json_ ? printGradesJson : printGradesCsv)(console.out, *files);
    const bool allPass =
        std::ranges::all_of(*files, [](const GradedFile& each) { return each.grade.verdict == Verdict::Pass; });
    return allPass ? ExitStatus::Done : ExitStatus::AtFault;
  }

 private:
  std::vector<std::string> paths_;
  std::string reference_;
  std::int64_t mostConflicts_ = 0;
  bool json_ = false;
  ScriptOptions options_;
};

}  // namespace

std::unique_ptr<Command> makeGradeCommand() { return std::make_unique<GradeCommand>(); }

}  // namespace bankscope::cli
