#include "cli/command.h"
#include "cli/patterns.h"

namespace bankscope::cli {
namespace {

class PredictCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    const auto setArch = [this](const std::string& name) -> tl::expected<void, std::string> {
      const std::optional<Arch> arch = archNamed(name);
      if (!arch) return tl::make_unexpected("a GPU such as sm_90, 9.0 or H100");
      arch_ = *arch;
      return {};
    };
    flags.push_back(
        {"PATTERNS", "", "A .jsonl file with one request a line, or - for standard input", textInto(path_), true});
    flags.push_back({"--arch", "GPU", "sm_10 to sm_121, 9.0, or a name such as H100 (default sm_90)", setArch});
    flags.push_back(
        {"--bank-bytes", "4|8", "The bank mode of compute capability 3.x", choiceInto(bankBytes_, {"4", "8"})});
  }

  ExitStatus run(const Console& console) override {
    const Arch arch = withBankBytes(arch_, std::stoi(bankBytes_));
    const PatternFile file = readPatterns(path_, arch, console);
    for (const Pattern& pattern : file.patterns) printPrediction(console.out, pattern, arch);
    return file.status;
  }

 private:
  std::string path_;
  Arch arch_ = defaultArch();
  std::string bankBytes_ = "4";
};

}  // namespace

std::unique_ptr<Command> makePredictCommand() { return std::make_unique<PredictCommand>(); }

}  // namespace bankscope::cli
