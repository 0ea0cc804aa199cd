#pragma once

#include <map>

#include "script/machine/machine.h"

namespace bankscope::script {

/// Gives a kernel's parameters their values. An `arg` setting wins over the host's launch, and with neither the value
/// is unknown.
class KernelArguments {
 public:
  explicit KernelArguments(Machine& machine) : m_(machine) {}

  /// Gives a value to a parameter, to a member of one ("p.n"), or to an undeclared name.
  void supply(const std::string& name, const Value& value) { supplied_[name] = value; }
  /// The value that a setting gives this name, or null if none does.
  const Value* supplied(std::string_view name) const;

  /// From now on every parameter is unknown, whatever is supplied or launched.
  void ignoreValues() { ignoresValues_ = true; }

  /// Creates a parameter and returns its place. `launched` is what the host's launch passes, or null.
  Value create(const Variable& parameter, const Type* type, const Value* launched);
  /// The integer parameters of the kernel that was run, for the outline.
  const std::vector<ArgumentOutline>& integers() const { return integers_; }

 private:
  Value scalar(const std::string& name, const Type* type, const Variable& parameter, const Value* launched);
  void fillMembers(const Value& place, const std::string& path, const Variable& parameter);

  Machine& m_;
  std::map<std::string, Value, std::less<>> supplied_;
  std::vector<ArgumentOutline> integers_;
  bool ignoresValues_ = false;
};

}  // namespace bankscope::script
