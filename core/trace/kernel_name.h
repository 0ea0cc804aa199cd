#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bankscope {

/// "void scan<int, 4>(int const*, int*)". A name that is not mangled comes back as it is.
std::string demangled(const std::string& symbol);

/// The parts of a kernel's name, as far as it gives them.
struct KernelName {
  /// With its namespaces, but for unnamed ones: "sort::scan".
  std::string qualified;
  std::optional<std::vector<std::string>> templateArguments;
  /// The types of the parameters.
  std::optional<std::vector<std::string>> parameters;

  /// Takes "scan", "scan<int, 4>", a mangled name, or a signature as a demangler or Nsight Compute prints it.
  static KernelName of(const std::string& text);

  /// "scan"
  std::string_view plain() const;
  /// "sort::scan<int, 4>"
  std::string instance() const;
  /// All of it, as the `kernel` setting takes it: "sort::scan<int, 4>(int*)".
  std::string setting() const;
};

/// One spelling for a type or value that people, demanglers and Nsight Compute spell differently. `const float *` and
/// `float const*` agree, as do `(unsigned int)4` and `4u`, and `true` and `(bool)1`.
std::string normalSpellingOf(std::string_view text);

/// Nsight Compute writes T1 for the first template argument. This puts the kernel's arguments in those places.
std::string withTemplateArguments(std::string_view type, const KernelName& kernel);

}  // namespace bankscope
