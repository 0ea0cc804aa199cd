#pragma once

#include <algorithm>
#include <span>

#include "script/syntax/ast.h"
#include "script/values/value.h"

namespace bankscope::script {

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
