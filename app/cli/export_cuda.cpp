#include <algorithm>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/script_input.h"
#include "edit/settings.h"
#include "gpu/cuda_export.h"

namespace bankscope::cli {
namespace {

class ExportCudaCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({.names = "-o,--output",
                     .value = "OUT.cu",
                     .help = "The file to write, or - for standard output",
                     .set = textInto(output_),
                     .required = true});
    input_.declare(flags);
  }

  ExitStatus run(const Console& console) override {
    if (input_.isAt(output_)) {
      return console.fail("the output is the script itself, which would be lost: choose another name");
    }
    const Analysis analysis = input_.analyze(console);
    printDiagnostics(console.err, analysis);
    if (analysis.outcome() == Outcome::Broken) return ExitStatus::Failed;

    const auto program = analysis.outline.expression && !analysis.isExact()
                             ? cudaProgramFor(withOptionsInText(analysis))
                             : cudaProgramFor(analysis);
    if (!program) return console.fail(program.error(), ExitStatus::AtFault);
    return std::max(console.write(output_, *program), exitStatusOf(analysis.outcome()));
  }

 private:
  /// The exported program contains the expression's text, so each -D must first be written into that text.
  Analysis withOptionsInText(const Analysis& analysis) const {
    SourceFile script = analysis.script;
    script.text = applyEdits(script.text, adoptOptions(script.text, analysis.outline, input_.options()));
    return input_.analyzer().with({.includeFolders = input_.options().includeFolders})(std::move(script));
  }

  ScriptInput input_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> makeExportCudaCommand() { return std::make_unique<ExportCudaCommand>(); }

}  // namespace bankscope::cli
