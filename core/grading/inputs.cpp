#include "grading/inputs.h"

#include <algorithm>

#include <fmt/format.h>

#include "trace/launch_notes.h"
#include "trace/numbers.h"

namespace bankscope::grading {
namespace {

/// A fragment has no parameters of its own, and knows its arrays by their names.
std::span<const DeclaredParameter> parametersOf(const Handover& handover) {
  if (handover.outline.form != Form::SourceFile || !handover.kernel) return {};
  return handover.kernel->parameters;
}

std::string numberText(const GivenNumber& number) {
  return number.isReal ? fmt::format("{:#.17g}", number.real) : std::to_string(number.integer);
}

std::vector<Setting> argumentsFor(const Handover& own, const Handover& reference) {
  std::vector<Setting> settings;
  const std::span<const DeclaredParameter> parameters = parametersOf(reference);
  for (std::size_t place = 0; place < parameters.size(); ++place) {
    if (parameters[place].launched)
      settings.push_back({"arg", fmt::format("{}, {}", place, numberText(*parameters[place].launched))});
  }
  for (const GivenArgument& each : reference.arguments) {
    std::string name = each.name;
    const std::string first = name.substr(0, name.find('.'));
    const auto parameter = std::ranges::find(parameters, first, &DeclaredParameter::name);
    if (parameter != parameters.end()) {
      name.replace(0, first.size(), parametersOf(own)[parameter - parameters.begin()].name);
      if (name.empty() || name.starts_with('.')) continue;
    } else if (!each.place && own.sources.files.front().text.find(first) == std::string::npos) {
      continue;
    }
    settings.push_back({"arg", name + ", " + numberText(each.value)});
  }
  return settings;
}

/// A student's own choice of kernel and of dynamic bytes stays, since a fix may need either.
void blankSettings(std::string& text, const Outline& outline) {
  for (const SettingOutline& setting : outline.settings) {
    if (setting.name == "kernel" || setting.name == "dynamic_smem" || !isInScript(setting.range)) continue;
    std::replace_if(
        text.begin() + setting.range.begin, text.begin() + setting.range.end,
        [](char c) { return c != '\n' && c != '\r' && c != '\\'; }, ' ');
  }
}

/// The kernel of the reference's name is taken, if there is one. It keeps its own template arguments, which may hold
/// the fix.
std::optional<std::string> kernelFor(const Handover& own, const Handover& reference) {
  if (parametersOf(reference).empty() || !own.kernel) return std::nullopt;
  const KernelName& wanted = reference.kernel->name;
  const auto namesake = std::ranges::find(own.outline.kernels, wanted.plain(), [](const std::string& each) {
    return std::string(KernelName::of(each).plain());
  });
  if (own.kernel->name.plain() != wanted.plain() && namesake != own.outline.kernels.end()) return *namesake;
  if (own.kernel->isFullyNamed || own.kernel->isLaunched || !own.kernel->name.templateArguments ||
      !wanted.templateArguments)
    return std::nullopt;
  return KernelName{own.kernel->name.qualified, wanted.templateArguments}.instance();
}

std::optional<std::string> whyUnlike(const Handover& own, const Handover& reference) {
  const auto hasKernel = [](const SourceFile& file) { return file.text.find("__global__") != std::string::npos; };
  if (reference.outline.form == Form::SourceFile && !own.kernel && std::ranges::none_of(own.sources.files, hasKernel))
    return std::string(noKernel);
  if (!own.errors.empty()) return placedMessageOf(own.sources, own.errors.front());
  if (reference.outline.form != Form::SourceFile) return std::nullopt;
  if (own.outline.form != Form::SourceFile || !own.kernel) return std::string(noKernel);
  if (parametersOf(own).size() == parametersOf(reference).size()) return std::nullopt;
  return fmt::format("its kernel takes {}, and the reference's {}", counted(std::ssize(parametersOf(own)), "parameter"),
                     parametersOf(reference).size());
}

}  // namespace

std::vector<Buffer> buffersOf(const Handover& handover) {
  std::vector<Buffer> all;
  const std::span<const DeclaredParameter> parameters = parametersOf(handover);
  for (std::uint32_t place = 0; place < parameters.size(); ++place) {
    for (const Buffer& buffer : parameters[place].buffers) all.emplace_back(buffer).place = place;
  }
  all.insert(all.end(), handover.variables.begin(), handover.variables.end());
  return all;
}

Handover seededHandoverOf(const SourceFile& reference, ScriptOptions options, Seeding seeding,
                          const std::stop_token& stop) {
  const Handover bare = readHandover(reference, options, stop);
  const auto isGiven = [&](auto names) { return std::ranges::any_of(bare.data, names); };
  const bool hasDefault = isGiven(&DataSetting::isDefault);
  if (!hasDefault)
    options.settings.push_back({"data", seeding == Seeding::WholeNumbers ? "*, random(1, 9)" : "*, random(1, 99)"});
  for (const Buffer& buffer : buffersOf(bare)) {
    if (hasDefault || seeding == Seeding::WholeNumbers || !buffer.type || !buffer.type->isReal() ||
        isGiven([&](const DataSetting& each) { return buffer.isNamedBy(each) && !each.element; }))
      continue;
    // Most are positive, so that sums do not cancel.
    options.settings.push_back({"data", buffer.name + ", random(-2.0, 8.0)"});
  }
  int count = 0;
  const std::span<const DeclaredParameter> parameters = parametersOf(bare);
  for (std::uint32_t place = 0; place < parameters.size(); ++place) {
    for (const DeclaredScalar& scalar : parameters[place].scalars) {
      const auto givesIt = [&](const GivenArgument& each) { return each.name == scalar.name || each.place == place; };
      if (scalar.kind == DeclaredScalar::Kind::Real && !parameters[place].launched &&
          std::ranges::none_of(bare.arguments, givesIt))
        options.settings.push_back({"arg", fmt::format("{}, {}.0", scalar.name, 2 + count++)});
    }
  }
  return bare.errors.empty() ? readHandover(reference, options, stop) : bare;
}

tl::expected<Entrant, std::string> entrantOf(SourceFile script, const Handover& reference, const ScriptOptions& options,
                                             const std::stop_token& stop) {
  Entrant entrant{std::move(script), {.definitions = options.definitions, .includeFolders = options.includeFolders}};
  std::vector<Setting>& settings = entrant.options.settings;
  const Arch arch = reference.arch.value_or(defaultArch());
  settings = {{"arch", smName(arch.capability)},
              {"block", settingText(reference.block ? *reference.block : *reference.likelyBlock)}};
  if (arch.bankBytes != defaultArch().bankBytes) settings.push_back({"bank_bytes", std::to_string(arch.bankBytes)});
  if (reference.grid) settings.push_back({"grid", settingText(*reference.grid)});

  Handover own = readHandover(entrant.script, entrant.options, stop);
  if (!own.outline.settings.empty()) {
    blankSettings(entrant.script.text, own.outline);
    own = readHandover(entrant.script, entrant.options, stop);
  }
  // A comment that starts with the program's name is taken for settings, which do not count here anyway.
  if (std::size_t at = 0; !own.errors.empty() && entrant.script.text.find("bankscope:") != std::string::npos) {
    while ((at = entrant.script.text.find("bankscope:", at)) != std::string::npos) entrant.script.text[at] = 'B';
    own = readHandover(entrant.script, entrant.options, stop);
  }
  // The first round finds the kernel, and the second its instance.
  for (int round = 0; round < 2; ++round) {
    const std::optional<std::string> kernel = kernelFor(own, reference);
    if (!kernel) break;
    settings.push_back({"kernel", *kernel});
    own = readHandover(entrant.script, entrant.options, stop);
  }
  if (std::optional<std::string> why = whyUnlike(own, reference)) return tl::unexpected(std::move(*why));

  if (const auto bytes = own.dynamicBytes ? own.dynamicBytes : reference.dynamicBytes)
    settings.push_back({"dynamic_smem", std::to_string(*bytes)});
  if (own.outline.kernels.size() > 1) entrant.choiceOfKernel = " (kernel " + own.outline.chosenKernel + ')';
  std::ranges::move(argumentsFor(own, reference), std::back_inserter(settings));
  const std::vector<Buffer> ownBuffers = buffersOf(own);
  for (const Buffer& buffer : buffersOf(reference)) {
    const auto twin = std::ranges::find_if(ownBuffers, [&](const Buffer& each) { return each.isNamedBy(buffer); });
    entrant.buffers.try_emplace(twin != ownBuffers.end() ? twin->name : buffer.name, buffer.name, buffer.type);
  }
  return entrant;
}

std::vector<DataSetting> portableDataOf(const Handover& reference) {
  std::vector<DataSetting> data = reference.data;
  const std::vector<Buffer> buffers = buffersOf(reference);
  for (DataSetting& setting : data) {
    setting.location = {};
    const auto buffer = std::ranges::find_if(buffers, [&](const Buffer& each) { return each.isNamedBy(setting); });
    if (buffer == buffers.end()) continue;
    setting.place = buffer->place;
    setting.offset = buffer->offset;
  }
  return data;
}

std::string placedMessageOf(const Sources& sources, const Diagnostic& diagnostic) {
  const Location place = sources.inOwnCode(diagnostic.location);
  return place.file && place.line > 0 ? lineNameOf(sources, place) + ": " + diagnostic.message : diagnostic.message;
}

}  // namespace bankscope::grading
