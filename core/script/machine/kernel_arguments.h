#pragma once

#include <map>

#include "script/machine/machine.h"

namespace bankscope::script {

/// The values of a kernel's parameters: from `arg` settings, or else from its launch, or else unknown.
class KernelArguments {
 public:
  explicit KernelArguments(Machine& machine) : m_(machine) {}

  /// Gives a value to a parameter, to a member of one ("p.n"), or to an undeclared name.
  void supply(const std::string& name, const Value& value) { supplied_[name] = value; }
  /// Null if no setting gives it one.
  const Value* supplied(std::string_view name) const;

  /// The place of a parameter. `launched` is what the launch passes, or null.
  Value create(const Variable& parameter, const Type* type, const Value* launched);
  /// Those that were made for the block.
  const std::vector<ArgumentOutline>& integers() const { return integers_; }

 private:
  Value scalar(const std::string& name, const Type* type, const Variable& parameter, const Value* launched);
  void fillMembers(const Value& place, const std::string& path, const Variable& parameter);

  Machine& m_;
  std::map<std::string, Value, std::less<>> supplied_;
  std::vector<ArgumentOutline> integers_;
};

}  // namespace bankscope::script
