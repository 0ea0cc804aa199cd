#include "script/setup/launch_choice.h"

#include <algorithm>

#include "script/host/host_doubts.h"
#include "trace/kernel_name.h"

namespace bankscope::script {
namespace {

/// Whether a launch is of the instance that is wanted.
enum class Agreement : std::uint8_t { No, Perhaps, Yes };

/// Why a template argument is not known, or 0.
ReasonId whyUnknown(const Value& argument) {
  return argument.type->kind == TypeKind::Unknown ? reasonOr(argument.type->unknown, untrackedReason)
                                                  : argument.unknown;
}

class LaunchChoice {
 public:
  LaunchChoice(const Parsed& parsed, const Function& kernel, const Settings& settings)
      : parsed_(parsed), reasons_(parsed.machine.reasons), kernel_(kernel), settings_(settings) {}

  std::optional<HostLaunch> choose() {
    // Arguments that only nvcc understands cannot be compared with a launch's.
    const auto named = KernelName::of(settings_.kernelText).templateArguments;
    if (named && named->size() > settings_.templateArguments.size()) return std::nullopt;

    std::vector<HostLaunch> launches = parsed_.evaluator.launchFinder().find(kernel_);
    forgetDoubtfulParts(parsed_.source, parsed_.program, launches);
    const bool isOnlyOne =
        std::ranges::all_of(launches, [&](const HostLaunch& each) { return each.expr == launches.front().expr; });
    std::erase_if(launches, [&](const HostLaunch& each) {
      return agreementOf(each) < (isOnlyOne ? Agreement::Perhaps : Agreement::Yes);
    });
    if (launches.empty()) return std::nullopt;
    const auto withBlock =
        std::ranges::find_if(launches, [](const HostLaunch& each) { return each.block.has_value(); });
    HostLaunch launch = std::move(withBlock != launches.end() ? *withBlock : launches.front());
    launch.templateArguments = certainArgumentsOf(launch);
    return launch;
  }

 private:
  /// An argument that nothing has fixed, as in a launcher that is itself a template.
  bool isOpen(const Value& argument) const {
    return argument.type == nullptr || reasons_[whyUnknown(argument)].cause == Cause::TemplateParameter;
  }

  /// How a type from a missing header is written, which is all that is known of it.
  std::string spellingOf(ReasonId reason) const {
    std::string text = spell(parsed_.source.stream.in(reasons_[reason].span));
    std::erase(text, ' ');
    return text;
  }

  Agreement agreementOf(const Value& wanted, const Value& launched) const {
    if (isOpen(wanted) || isOpen(launched)) return Agreement::Yes;
    const ReasonId ours = whyUnknown(wanted);
    const ReasonId theirs = whyUnknown(launched);
    if (ours != 0 && theirs != 0 && spellingOf(ours) == spellingOf(theirs)) return Agreement::Yes;
    if (theirs != 0) return ours != 0 ? Agreement::No : Agreement::Perhaps;
    const bool isSame = wanted.role == Role::Type ? wanted.type == launched.type : wanted.bits == launched.bits;
    return isSame ? Agreement::Yes : Agreement::No;
  }

  /// Compares whole instances, with their defaults and what the launch's arguments deduce.
  Agreement agreementOf(const HostLaunch& launch) const {
    if (!settings_.namesInstance && !kernel_.specializes) return Agreement::Yes;
    Evaluator& evaluator = parsed_.evaluator;
    Agreement agreement = Agreement::No;
    evaluator.attempt([&] {
      std::vector<Value> wanted;
      std::vector<Value> launched = launch.templateArguments;
      if (kernel_.specializes) {
        evaluator.signatureOf(kernel_, {}, {});
        for (const Expr* item : kernel_.pattern) wanted.push_back(evaluator.inHeadingOf(kernel_, *item));
      } else {
        wanted = evaluator.signatureOf(kernel_, settings_.templateArguments, launch.arguments).templateArguments;
        launched = evaluator.signatureOf(kernel_, launched, launch.arguments).templateArguments;
      }
      agreement = wanted.size() <= launched.size() ? Agreement::Yes : Agreement::Perhaps;
      for (std::size_t at = 0; at < std::min(wanted.size(), launched.size()); ++at)
        agreement = std::min(agreement, agreementOf(wanted[at], launched[at]));
    });
    return agreement;
  }

  /// Whether the launch would deduce this template parameter from an argument whose type is not known.
  bool isDeducedFromUnknown(const TemplateParameter& parameter, const HostLaunch& launch) const {
    for (std::size_t at = 0; at < std::min(launch.arguments.size(), kernel_.parameters.size()); ++at) {
      const Expr* type = kernel_.parameters[at]->type;
      while (type->left != nullptr && type->kind != ExprKind::Scoped) type = type->left;
      if (launch.arguments[at].value.type == nullptr &&
          contains(parsed_.source.stream.in(type->span), parameter.symbol->name))
        return true;
    }
    return false;
  }

  /// An argument that the host could not work out is left to be deduced or asked for. Its default must not stand in.
  std::vector<Value> certainArgumentsOf(const HostLaunch& launch) const {
    const std::vector<TemplateParameter>& generic = kernel_.descriptor().parameters;
    std::vector<Value> arguments = launch.templateArguments;
    for (std::size_t at = 0; at < generic.size(); ++at) {
      const bool isGiven = at < launch.templateArguments.size();
      if (isGiven ? whyUnknown(arguments[at]) == 0 : !isDeducedFromUnknown(generic[at], launch)) continue;
      arguments.resize(std::max(arguments.size(), at + 1));
      const ReasonId reason = reasons_.because(Cause::TemplateParameter, TokenSpan::of(generic[at].symbol->token));
      arguments[at] = generic[at].defaultArgument != nullptr
                          ? Value::unknownOf(parsed_.machine.types.unknownFor(reason), reason)
                          : Value{};
    }
    return arguments;
  }

  const Parsed& parsed_;
  Reasons& reasons_;
  const Function& kernel_;
  const Settings& settings_;
};

/// Whether a setting replaces the launch's block or one of its arguments, from which the host worked out its grid.
bool isOverridden(const HostLaunch& launch, const Function& kernel, const Settings& settings) {
  if (settings.block && launch.block && settings.block != launch.block) return true;
  for (std::size_t at = 0; at < std::min(launch.arguments.size(), kernel.parameters.size()); ++at) {
    const Value& passed = launch.arguments[at].value;
    const auto changesIt = [&](const ArgumentSetting& each) {
      return (each.place == at || each.name == kernel.parameters[at]->name) && each.value.bits != passed.bits;
    };
    if (passed.type != nullptr && passed.isUniform() && std::ranges::any_of(settings.arguments, changesIt)) return true;
  }
  return false;
}

}  // namespace

std::optional<HostLaunch> takeHostLaunch(const Parsed& parsed, const Function& kernel, Settings& settings) {
  std::optional<HostLaunch> launch = LaunchChoice(parsed, kernel, settings).choose();
  if (!launch) return launch;
  const auto why = !settings.block && launch->block ? whyNoBlock(*launch->block, settings.arch) : std::nullopt;
  if (why)
    parsed.error(DiagnosticCode::Setting, fmt::format("this launch would fail: {}", *why),
                 parsed.source.stream.rangeOf(launch->expr->right->items[1]->span));
  if (!settings.grid && launch->grid) {
    settings.grid = launch->grid;
    settings.isGridKnown = launch->grid->volume() > 0 && !isOverridden(*launch, kernel, settings);
  }
  if (!settings.block && !why) settings.block = launch->block;
  if (!settings.dynamicBytes) settings.dynamicBytes = launch->dynamicBytes;
  if (settings.templateArguments.empty()) settings.templateArguments = launch->templateArguments;
  return launch;
}

}  // namespace bankscope::script
