#include "explore/sweep/kernel_template.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>

#include "edit/constants.h"
#include "edit/settings.h"
#include "edit/tokens.h"
#include "script/handover.h"
#include "trace/launch_notes.h"

namespace bankscope {
namespace {

using Arguments = std::vector<std::string>;

Arguments argumentsIn(const std::string& name) { return KernelName::of(name).templateArguments.value_or(Arguments{}); }

std::optional<std::int64_t> integerIn(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::string spelledAs(bool isBool, const std::string& value) {
  if (!isBool || (value != "0" && value != "1")) return value;
  return value == "1" ? "true" : "false";
}

/// Works out a `KernelTemplate` from the handover of a script whose kernel is a template.
class TemplateReader {
 public:
  TemplateReader(const SourceFile& script, const ScriptOptions& options, const Handover& handover,
                 const std::stop_token& stop)
      : script_(script),
        options_(options),
        handover_(handover),
        declared_(*handover.kernel),
        values_(*declared_.name.templateArguments),
        names_(argumentsIn(declared_.generic)),
        named_(argumentsIn(handover.kernelSetting)),
        stop_(stop) {
    for (const SourceFile& file : handover.sources.files) files_.emplace_back(file.text);
  }

  KernelTemplate read(const Outline& outline) const {
    if (names_.size() != values_.size() || named_.size() > values_.size()) return {};
    KernelTemplate kernel{
        .instance = KernelName::of(handover_.kernelSetting.empty() ? declared_.generic : handover_.kernelSetting)};
    Arguments& arguments = kernel.instance.templateArguments.emplace(named_);
    for (std::size_t place = named_.size(); place < values_.size(); ++place)
      arguments.push_back(spelledAs(typeWordOf(place) == "bool", values_[place]));
    kernel.given = argumentsNeeded(kernel.instance);
    if (declared_.isLaunched) kernel.launch = launchSettings(outline);
    for (std::size_t place = 0; place < names_.size(); ++place) {
      const std::string& name = names_[place];
      const bool isTaken = std::ranges::count(outline.constants, name, &ConstantOutline::name) > 0 ||
                           std::ranges::count(outline.arguments, name, &ArgumentOutline::name) > 0;
      if (const std::optional<TemplateNumber> number = isTaken ? std::nullopt : numberAt(place, kernel))
        kernel.numbers.push_back(*number);
    }
    return kernel;
  }

 private:
  /// The word before a parameter's name in the template's heading, such as "int" or "typename".
  std::string_view typeWordOf(std::size_t place) const {
    const Tokens& tokens = files_[declared_.heading.file];
    const int heading = tokens.at(declared_.heading.begin);
    int start = heading;
    while (start > 0 && !tokens[start].is("template")) --start;
    const std::vector<int> uses = tokens.find(names_[place], {start, heading});
    return uses.empty() ? "" : tokens[uses.front() - 1].text;
  }

  static bool namesInteger(std::string_view word) {
    constexpr auto words = std::to_array<std::string_view>(
        {"int", "unsigned", "signed", "long", "short", "char", "bool", "uint", "size_t", "ptrdiff_t"});
    const bool isSized = (word.starts_with("int") || word.starts_with("uint")) && word.ends_with("_t");
    return isSized || std::ranges::count(words, word) > 0;
  }

  Arguments argumentsUnder(const ScriptOptions& options) const {
    const Handover other = readHandover(script_, options, stop_);
    return other.kernel ? other.kernel->name.templateArguments.value_or(Arguments{}) : Arguments{};
  }

  /// Types that the host's launch deduces must be spelled out, but numbers that equal their defaults need not.
  std::size_t argumentsNeeded(KernelName instance) const {
    if (!declared_.isLaunched) {
      // What has a value all the same has it from its default.
      std::size_t needed = values_.size();
      while (needed > named_.size() && (declared_.isFullyNamed || !values_[needed - 1].empty())) --needed;
      return needed;
    }
    Arguments& arguments = *instance.templateArguments;
    while (arguments.size() > std::max<std::size_t>(named_.size(), 1) && hasDefault(arguments.size() - 1) &&
           integerIn(values_[arguments.size() - 1])) {
      arguments.pop_back();
      ScriptOptions shorter = options_;
      shorter.settings.push_back({"kernel", instance.setting()});
      if (argumentsUnder(shorter) != values_) return arguments.size() + 1;
    }
    return arguments.size();
  }

  bool hasDefault(std::size_t place) const {
    const Tokens& tokens = files_[declared_.heading.file];
    return std::ranges::any_of(tokens.find(names_[place], {0, tokens.at(declared_.heading.begin)}),
                               [&](int token) { return tokens[token + 1].is("="); });
  }

  std::vector<Setting> launchSettings(const Outline& outline) const {
    const auto isSet = [&](std::string_view name) {
      return std::ranges::count(outline.settings, name, &SettingOutline::name) > 0 ||
             std::ranges::count(options_.settings, name, &Setting::name) > 0;
    };
    // The dynamic bytes are left out, since they nearly always depend on the template's arguments.
    std::vector<Setting> settings;
    if (handover_.block && !isSet("block")) settings.push_back({"block", settingText(*handover_.block)});
    if (handover_.grid && handover_.grid->volume() > 1 && !isSet("grid"))
      settings.push_back({"grid", settingText(*handover_.grid)});
    for (std::size_t place = 0; place < declared_.parameters.size(); ++place) {
      const DeclaredParameter& parameter = declared_.parameters[place];
      const bool isGiven = std::ranges::any_of(handover_.arguments, [&](const GivenArgument& each) {
        return each.place == place || each.name == parameter.name;
      });
      if (isGiven || !parameter.launched || parameter.name.empty()) continue;
      const GivenNumber& number = *parameter.launched;
      const std::string value = number.isReal ? fmt::format("{}", number.real) : std::to_string(number.integer);
      settings.push_back(argumentSetting(parameter.name, parameter.buffers.empty() ? value : "nullptr"));
    }
    return settings;
  }

  /// Whether a file may declare a constant of that name. The `=` of a default argument stands outside all braces.
  static bool mayDefine(const Tokens& tokens, std::string_view name, bool onlyLocally) {
    return std::ranges::any_of(tokens.find(name), [&](int token) {
      const bool isLocal = tokens[tokens.enclosing(token)].is("{");
      return tokens[token + 1].is("=") && (isLocal || !onlyLocally);
    });
  }

  bool followsConstant(const TemplateNumber& number) const {
    const auto defines = [&](const Tokens& tokens) { return mayDefine(tokens, number.name, false); };
    if (!number.value || std::ranges::none_of(files_, defines)) return false;
    const std::string other = std::to_string(*number.value ^ 1);
    ScriptOptions changed = options_;
    changed.definitions.push_back({number.name, other});
    const Arguments arguments = argumentsUnder(changed);
    return number.place < arguments.size() && arguments[number.place] == other;
  }

  std::optional<TemplateNumber> numberAt(std::size_t place, const KernelTemplate& kernel) const {
    const std::string_view type = typeWordOf(place);
    if (!namesInteger(type)) return std::nullopt;
    TemplateNumber number{
        .name = names_[place], .place = place, .value = integerIn(values_[place]), .isBool = type == "bool"};
    number.followsConstant = followsConstant(number);
    // No control edits a header's constant.
    if (number.followsConstant)
      return mayDefine(files_.front(), number.name, true) ? std::optional(number) : std::nullopt;
    const Arguments& arguments = *kernel.instance.templateArguments;
    for (std::size_t other = 0; other < std::max(kernel.given, place); ++other) {
      if (other != place && arguments[other].empty()) return std::nullopt;
    }
    return number;
  }

  const SourceFile& script_;
  const ScriptOptions& options_;
  const Handover& handover_;
  const DeclaredKernel& declared_;
  const Arguments& values_;
  Arguments names_;
  /// The arguments that the `kernel` setting gives.
  Arguments named_;
  std::vector<Tokens> files_;
  const std::stop_token& stop_;
};

}  // namespace

ConstantOutline TemplateNumber::asConstant() const {
  return {.name = name, .value = *value, .slider = isBool ? std::optional(SliderRange{0, 1}) : std::nullopt};
}

const TemplateNumber* KernelTemplate::find(std::string_view name) const {
  const auto found = std::ranges::find(numbers, name, &TemplateNumber::name);
  return found == numbers.end() ? nullptr : &*found;
}

bool mayBeTemplate(const Outline& outline, const Sources& sources) {
  const auto hasTemplate = [](const SourceFile& file) { return file.text.find("template") != std::string::npos; };
  return outline.form == Form::SourceFile && std::ranges::any_of(sources.files, hasTemplate);
}

KernelTemplate kernelTemplateOf(const SourceFile& script, const Outline& outline, const ScriptOptions& options,
                                const std::stop_token& stop) {
  const Handover handover = readHandover(script, options, stop);
  if (!handover.kernel || !handover.kernel->name.templateArguments) return {};
  return TemplateReader(script, options, handover, stop).read(outline);
}

std::vector<Setting> settingsOfInstance(const KernelTemplate& kernel, const TemplateNumber& number,
                                        const std::string& value) {
  KernelName instance = kernel.instance;
  instance.templateArguments->resize(std::max(kernel.given, number.place + 1));
  (*instance.templateArguments)[number.place] = spelledAs(number.isBool, value);
  std::vector<Setting> settings{{"kernel", instance.setting()}};
  settings.insert(settings.end(), kernel.launch.begin(), kernel.launch.end());
  return settings;
}

Edits setTemplateNumber(std::string_view text, const Outline& outline, const KernelTemplate& kernel,
                        const TemplateNumber& number, std::int64_t value) {
  if (number.followsConstant) return adoptDefinition(text, outline, {number.name, std::to_string(value)});
  KernelTemplate spelled = kernel;
  Arguments& arguments = *spelled.instance.templateArguments;
  for (const SettingOutline& setting : outline.settings) {
    if (setting.name != "kernel") continue;
    const Arguments written = argumentsIn(std::string(textIn(text, setting.arguments)));
    // With fewer, a macro stands for several.
    if (written.size() < kernel.given || written.size() > arguments.size()) continue;
    std::ranges::copy(written, arguments.begin());
    spelled.given = written.size();
  }
  return setSettings(text, outline, settingsOfInstance(spelled, number, std::to_string(value)));
}

}  // namespace bankscope
