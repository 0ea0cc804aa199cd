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
};

}  // namespace bankscope
