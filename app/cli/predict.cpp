
#include "cli/command.h"
#include "cli/patterns.h"
#include "cli/setting_flags.h"

namespace bankscope::cli {
namespace {

class PredictCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({.names = "PATTERNS",
                     .help = "A .jsonl file with one request a line, or - for standard input",
                     .set = textInto(path_),
                     .required = true});
    declareArchSettings(flags, options_.settings);
  }

  ExitStatus run(const Console& console) override {
    const PatternFile file = readPatterns(path_, options_, console);
    for (const Pattern& pattern : file.patterns) printPrediction(console.out, pattern, file.arch);
    return file.status;
  }

 private:
  std::string path_;
  ScriptOptions options_;
};

}  // namespace

std::unique_ptr<Command> makePredictCommand() { return std::make_unique<PredictCommand>(); }

}  // namespace bankscope::cli
