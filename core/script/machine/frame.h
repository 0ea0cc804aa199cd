#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "script/syntax/ast.h"
#include "script/values/value.h"

namespace bankscope::script {

/// Holds the values of the names of one `FrameDescriptor` while the script runs. There is a frame for the file, for
/// each call of a function, and for each instance of a struct.
struct Frame {
  const FrameDescriptor* descriptor = nullptr;
  /// The frame of the code around this one in the text. It is not the caller's.
  Frame* outer = nullptr;
  /// For a struct, the frame of its base class.
  Frame* base = nullptr;
  /// Indexed by `Symbol::slot`. Each holds a variable's place, a constant's value or a type, and has a null `type`
  /// until it is set.
  std::vector<Value> slots;
  /// The object `*this`, in a member function.
  Value self;
  /// The struct or lambda that this frame belongs to, if any.
  const Type* type = nullptr;
  /// For a struct: its primary template, and the arguments that were given to that.
  const Record* primary = nullptr;
  std::vector<Value> arguments;

  /// The values of its own template parameters. For a specialization these differ from `arguments`.
  std::vector<Value> templateArguments() const {
    std::vector<Value> values;
    values.reserve(descriptor->parameters.size());
    for (const TemplateParameter& parameter : descriptor->parameters) values.push_back(slots[parameter.symbol->slot]);
    return values;
  }

  void reset(const FrameDescriptor& to, Frame* around) {
    descriptor = &to;
    outer = around;
    slots.clear();
    slots.resize(to.slots);
    self = {};
  }

  /// Resets the frame for a call on `object`. A member function of a base class sees the object as that base.
  void enter(const FrameDescriptor& to, Frame* around, const Value& object) {
    reset(to, around);
    self = object;
    if (self.type != nullptr && around != nullptr && self.type->derivesFrom(around->type)) self.type = around->type;
  }
};

/// An argument of a call, or an item of an initializer.
struct Argument {
  /// This may be a place. For a list in braces its `type` is null, since a list cannot be evaluated until we know what
  /// it initializes.
  Value value;
  const Expr* expr = nullptr;

  bool isList() const { return value.type == nullptr; }
  /// Whether this is a struct in shared memory with its own copy constructor, which then decides what is loaded.
  bool copiesItself() const {
    return value.isSharedPlace() && value.type->record != nullptr && value.type->record->copiesItself;
  }
};

/// Whether any of the functions takes the argument at `index` by a reference that is not `const`.
inline bool mayChangeArgument(std::span<const Function* const> callees, std::size_t index) {
  return std::ranges::any_of(callees, [&](const Function* callee) {
    return index < callee->parameters.size() && callee->parameters[index]->type->isMutableReference();
  });
}

}  // namespace bankscope::script
