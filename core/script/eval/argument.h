#pragma once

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

}  // namespace bankscope::script
