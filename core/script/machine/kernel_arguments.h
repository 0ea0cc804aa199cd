#pragma once

#include <map>
#include <set>

#include "script/machine/machine.h"

namespace bankscope::script {

/// Gives the kernel what comes from outside it: its parameters, and the buffers in global memory. An `arg` setting wins
/// over the host's launch, and with neither a value is unknown.
class KernelArguments {
 public:
  explicit KernelArguments(Machine& machine) : m_(machine) {}

  /// Gives a value to a parameter, to a member of one ("p.n"), or to an undeclared name.
  void supply(const std::string& name, const Value& value) { supplied_[name] = value; }
  /// The value that a setting gives this name, or null if none does.
  const Value* supplied(std::string_view name) const;
  /// The same, for a name that takes the value.
  const Value* take(std::string_view name);
  /// Whether a parameter or an undeclared name has taken what was supplied.
  bool isUsed(const std::string& name) const { return used_.contains(name); }
  bool isPointer(const std::string& name) const { return pointers_.contains(name); }

  /// From now on every parameter is unknown, whatever is supplied or launched.
  void ignoreValues() { ignoresValues_ = true; }

  /// Creates a parameter and returns its place. `launched` is what the host's launch passes, or null.
  Value create(const Variable& parameter, std::uint32_t place, const Type* type, const Value* launched);
  /// Gives a `__device__` or `__constant__` variable its buffer, unless it is to keep its initializer at `place`.
  Value deviceVariable(const Variable& variable, const Value& place);
  /// A pointer to the buffer of an undeclared name, or null if no setting gives it data.
  const Value* undeclaredArray(const Expr& name);
  /// The integer parameters of the kernel that was run, for the outline.
  const std::vector<ArgumentOutline>& integers() const { return integers_; }

 private:
  /// A parameter, or a member of one. Its `Buffer` says what it is called and where it lies, even if it is no pointer.
  Value scalar(Buffer part, const Type* type, TokenSpan span, const Value* launched);
  Value pointer(Buffer part, const Type* type, TokenSpan span, const Value* launched);
  void fillMembers(const Value& place, const Buffer& whole, TokenSpan span);

  Machine& m_;
  std::map<std::string, Value, std::less<>> supplied_;
  std::set<std::string> used_;
  std::set<std::string> pointers_;
  std::map<std::string_view, Value> undeclaredArrays_;
  std::map<std::pair<const Variable*, const Type*>, Value> deviceVariables_;
  std::vector<ArgumentOutline> integers_;
  bool ignoresValues_ = false;
};

/// The setting that gives data to an array which nothing declares, or null. One that may be meant as shared gets data
/// only by its name.
const DataSetting* dataForUndeclared(std::span<const DataSetting> settings, const Expr& name,
                                     const TokenStream& stream);

}  // namespace bankscope::script
