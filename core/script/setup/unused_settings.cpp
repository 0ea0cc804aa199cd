#include "script/setup/unused_settings.h"

#include <algorithm>

namespace bankscope::script {
namespace {

class UnusedSettings {
 public:
  UnusedSettings(const Parsed& parsed, const Function* kernel) : parsed_(parsed), kernel_(kernel) {}

  void check(const ArgumentSetting& setting) const {
    const std::string name = setting.place ? std::string(kernel_->parameters[*setting.place]->name) : setting.name;
    if (parsed_.evaluator.kernelArguments().isUsed(name) || isMeantElsewhere(name, setting.range.file != flagFile))
      return;
    if (parsed_.evaluator.kernelArguments().isPointer(name)) {
      note("arg",
           fmt::format("'{0}' is a pointer, so this has no effect; give it data({0}, ...), or make it null with "
                       "arg({0}, nullptr)",
                       name),
           setting.range);
    } else if (std::ranges::count(parsed_.outline.constants, name, &ConstantOutline::name) > 0) {
      note("arg", fmt::format("'{0}' is a constant and no argument, so this has no effect; use -D {0}=...", name),
           setting.range);
    } else {
      note("arg", fmt::format("there is no argument '{}' that takes a number, so this has no effect", name),
           setting.range);
    }
  }

  void check(const DataSetting& setting) const {
    if (parsed_.machine.memory.globals.memory().isMatched(setting) ||
        isMeantElsewhere(setting.name, setting.location.file.has_value()))
      return;
    const bool isVariable = std::ranges::any_of(parsed_.program.variables, [&](const Variable& each) {
      return each.deviceMemory && each.name == setting.name;
    });
    parsed_.trace.diagnostics.push_back(setting.diagnostic(
        Severity::Note,
        fmt::format(isVariable ? fmt::runtime("this block reads nothing of '{}', so its data has no effect")
                               : fmt::runtime("'{}' is no pointer or array in global memory, so this has no effect"),
                    setting.name)));
  }

  void check(const SettingUse& use, const Settings& settings) const {
    if ((use.name.is("element") || use.name.is("op")) && !parsed_.outline.expression)
      note(use.name.text, "only an index expression takes this, so it has no effect", use.name.range);
    if (use.name.is("seed") && !settings.hasRandomData)
      note("seed", "no data is random, so this has no effect", use.name.range);
  }

 private:
  void note(std::string_view setting, std::string_view message, SourceRange range) const {
    parsed_.trace.diagnostics.push_back({Severity::Note, DiagnosticCode::UnusedSetting,
                                         fmt::format("{}{}: {}", range.file == flagFile ? "--" : "", setting, message),
                                         locationOf(range)});
  }

  /// The name may stand in code that this block did not run. A setting in the text may also be for another kernel.
  bool isMeantElsewhere(std::string_view name, bool isInText) const {
    const auto isUndeclared = [&](const Expr& each) {
      return each.kind == ExprKind::Name && each.symbol == nullptr && each.text == name;
    };
    const auto takesIt = [&](const Function& each) {
      return each.isKernel && &each != kernel_ &&
             std::ranges::count(each.parameters, name.substr(0, name.find('.')), &Variable::name) > 0;
    };
    return std::ranges::any_of(parsed_.program.exprs, isUndeclared) ||
           (isInText && std::ranges::any_of(parsed_.program.functions, takesIt));
  }

  const Parsed& parsed_;
  const Function* kernel_;
};

}  // namespace

void noteUnusedSettings(const Parsed& parsed, const Function* kernel, const Settings& settings) {
  const UnusedSettings unused(parsed, kernel);
  for (const ArgumentSetting& each : settings.arguments) unused.check(each);
  for (const DataSetting& each : settings.data) unused.check(each);
  for (const SettingUse& each : parsed.source.settings) unused.check(each, settings);
}

}  // namespace bankscope::script
