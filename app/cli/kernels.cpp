#include <ostream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/script_input.h"
#include "io/json.h"
#include "io/terminal_text.h"
#include "toolchain/analyzers.h"
#include "trace/kernel_name.h"

namespace bankscope::cli {
namespace {

constexpr int kernelsFormat = 1;

class KernelsCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"--json", "", "Print JSON, with each kernel's symbol and signature too", turnsOn(json_)});
    input_.declare(flags);
  }

  ExitStatus run(const Console& console) override {
    const auto kernels = input_.isMachineCode() ? kernelsOfFile() : kernelsOfScript(console);
    if (!kernels) {
      json_ ? io::printReportJson(console.out, kernels.error()) : printDiagnostics(console.err, kernels.error());
      return ExitStatus::Failed;
    }
    json_ ? printKernelsJson(console.out, *kernels) : printKernels(console.out, *kernels);
    return ExitStatus::Done;
  }

 private:
  using Kernels = std::vector<toolchain::ListedKernel>;

  tl::expected<Kernels, Analysis> kernelsOfFile() const {
    auto kernels = input_.codeFile().and_then(
        [&](const std::filesystem::path& file) { return toolchain::kernelsIn(file, input_.tools()); });
    if (kernels) return std::move(*kernels);
    return tl::unexpected(analysisOfFailure({*input_.file(), kernels.error().message, kernels.error().code}));
  }

  /// An error matters only if it leaves nothing to list.
  tl::expected<Kernels, Analysis> kernelsOfScript(const Console& console) const {
    Analysis analysis = input_.analyze(console);
    if (analysis.outline.kernels.empty() && analysis.outcome() == Outcome::Broken)
      return tl::unexpected(std::move(analysis));
    Kernels kernels;
    for (std::string& name : analysis.outline.kernels) kernels.push_back({.name = std::move(name)});
    return kernels;
  }

  static void printKernels(std::ostream& stream, const Kernels& kernels) {
    for (const toolchain::ListedKernel& each : kernels) {
      stream << fmt::format("{}{}{}\n", io::printable(each.name), each.targets.empty() ? "" : "\t",
                            io::printable(fmt::to_string(fmt::join(each.targets, " "))));
    }
  }

  static void printKernelsJson(std::ostream& stream, const Kernels& kernels) {
    io::Json list = io::Json::array();
    for (const toolchain::ListedKernel& each : kernels) {
      list.push_back({{"name", each.name},
                      {"symbol", each.symbol.empty() ? io::Json() : io::Json(each.symbol)},
                      {"signature", each.symbol.empty() ? io::Json() : io::Json(demangled(each.symbol))},
                      {"targets", each.targets}});
    }
    io::printJson(stream, {{"format", kernelsFormat}, {"kernels", std::move(list)}});
  }

  ScriptInput input_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> makeKernelsCommand() { return std::make_unique<KernelsCommand>(); }

}  // namespace bankscope::cli
