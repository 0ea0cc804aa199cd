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
  /// For a lambda: counts how often its captures were made anew or went out of scope. The lambda's value is this number
  /// as it was when the lambda was made.
  std::uint64_t generation = 0;

  /// The values of its own template parameters. For a specialization these differ from `arguments`.
  std::vector<Value> templateArguments() const {
    std::vector<Value> values;
    values.reserve(descriptor->parameters.size());
    for (const TemplateParameter& parameter : descriptor->parameters) values.push_back(slots[parameter.symbol->slot]);
    return values;
  }

  /// A lambda counts as a template, since it is one if it has an `auto` parameter.
  bool isInTemplate() const {
    for (const Frame* frame = this; frame != nullptr; frame = frame->outer) {
      const bool isLambda = frame->type != nullptr && frame->type->kind == TypeKind::Closure;
      if (isLambda || (frame->descriptor != nullptr && !frame->descriptor->parameters.empty())) return true;
    }
    return false;
  }

  void reset(const FrameDescriptor& to, Frame* around) {
    descriptor = &to;
    outer = around;
    slots.clear();
    slots.resize(to.slots);
    self = {};
  }

  /// Resets the frame for a call of `function` on `object`.
  void enter(const Function& function, Frame* around, const Value& object) {
    reset(function.descriptor(), around);
    self = object;
    self.category = Category::Usual;
    if (self.type == nullptr || around == nullptr || !self.type->derivesFrom(around->type)) return;
    // A member function of a base class sees the object as that base.
    self.type = around->type;
    self.qualify({function.isConst, function.isVolatile});
  }
};

/// An argument of a call, or an item of an initializer.
struct Argument {
  /// This may be a place. For a list in braces its `type` is null, since a list cannot be evaluated until we know what
  /// it initializes.
  Value value;
  const Expr* expr = nullptr;

  bool isList() const { return value.type == nullptr; }
};

/// Whether one of the functions is a template such as `f(T&&)`, which may fit a struct better than its copy constructor
/// or its `operator=` does.
inline bool mayTakeAnything(std::span<const Function* const> functions) {
  return std::ranges::any_of(functions, [](const Function* each) {
    return each->isTemplate() && !each->parameters.empty() && each->parameters.front()->type->isMutableReference() &&
           (each->parameters.size() == 1 || each->parameters[1]->initializer != nullptr);
  });
}

/// Whether any of the functions takes the argument at `index` by a reference that is not `const`.
inline bool mayChangeArgument(std::span<const Function* const> callees, std::size_t index) {
  return std::ranges::any_of(callees, [&](const Function* callee) {
    return index < callee->parameters.size() && callee->parameters[index]->type->isMutableReference();
  });
}

}  // namespace bankscope::script
