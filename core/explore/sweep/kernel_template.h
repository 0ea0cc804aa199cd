#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "edit/text_edit.h"
#include "script/options.h"
#include "script/outline.h"
#include "trace/kernel_name.h"

// A template parameter has no initializer to edit. It gets another value by a `kernel(name<...>)` setting.

namespace bankscope {

/// An integer or bool parameter of the kernel's template.
struct TemplateNumber {
  std::string name;
  /// Its place among the template's parameters, from 0.
  std::size_t place = 0;
  std::optional<std::int64_t> value;
  bool isBool = false;
  /// The host's launch takes it from a local constant of the same name. That constant is changed instead, so that the
  /// block and the grid follow.
  bool followsConstant = false;

  /// The parameter as a constant, from which a slider takes its range. It must have a value.
  ConstantOutline asConstant() const;
};

/// The instance of a template that a script runs. It has no numbers if the kernel is no template.
struct KernelTemplate {
  /// It has every template argument. One that cannot be spelled is empty.
  KernelName instance;
  /// How many arguments a setting must give. The others have their defaults, which may depend on the earlier ones.
  std::size_t given = 0;
  std::vector<TemplateNumber> numbers;
  /// What the host's launch gives. It does not hold for another instance, so settings must then repeat it.
  std::vector<Setting> launch;

  const TemplateNumber* find(std::string_view name) const;
};

/// A quick test, which rules out most scripts. `sources` are those of the script's analysis.
bool mayBeTemplate(const Outline& outline, const Sources& sources);

/// Reads the script again, without running its block. A parameter is left out if a constant or an argument of the
/// outline has its name, or if no setting could name the other instances.
KernelTemplate kernelTemplateOf(const SourceFile& script, const Outline& outline, const ScriptOptions& options,
                                const std::stop_token& stop = {});

/// The settings that choose the instance in which the parameter has this value, with the same launch.
std::vector<Setting> settingsOfInstance(const KernelTemplate& kernel, const TemplateNumber& number,
                                        const std::string& value);

/// Writes those settings into the script. The other arguments of its `kernel` setting keep their spelling.
Edits setTemplateNumber(std::string_view text, const Outline& outline, const KernelTemplate& kernel,
                        const TemplateNumber& number, std::int64_t value);

}  // namespace bankscope
