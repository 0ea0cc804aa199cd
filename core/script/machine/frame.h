#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "script/syntax/ast.h"
#include "script/values/value.h"

namespace bankscope::script {

/// What the names of one layout stand for: in the file, in one call, or in a struct with its template arguments.
struct Frame {
  const FrameDescriptor* descriptor = nullptr;
  Frame* outer = nullptr;
  /// Of a struct's base.
  Frame* base = nullptr;
  /// A variable's place, a constant's value or a type. Without a `type` until it is given one.
  std::vector<Value> slots;
  /// `*this`
  Value self;
  /// The struct or closure that it belongs to.
  const Type* type = nullptr;
  /// Of a struct: the template that it was made from, and with what.
  const Record* primary = nullptr;
  std::vector<Value> arguments;

  /// What its own template parameters stand for.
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

  /// For a call. A member function of a base sees only that part of the object.
  void enter(const FrameDescriptor& to, Frame* around, const Value& object) {
    reset(to, around);
    self = object;
    if (self.type != nullptr && around != nullptr && self.type->derivesFrom(around->type)) self.type = around->type;
  }
};

/// An argument of a call, or an item of an initializer.
struct Argument {
  /// Perhaps a place. Without a `type` for a `{...}`, which needs to know what it initializes.
  Value value;
  const Expr* expr = nullptr;

  bool isList() const { return value.type == nullptr; }
  /// How it is read from shared memory is for its struct's copy constructor to say.
  bool copiesItself() const {
    return value.isSharedPlace() && value.type->record != nullptr && value.type->record->copiesItself;
  }
};

/// One of these takes the argument at `index` as a reference that is not `const`.
inline bool mayChangeArgument(std::span<const Function* const> callees, std::size_t index) {
  return std::ranges::any_of(callees, [&](const Function* callee) {
    return index < callee->parameters.size() && callee->parameters[index]->type->isMutableReference();
  });
}

}  // namespace bankscope::script
