#pragma once

#include <vector>

#include "script/syntax/ast.h"
#include "script/values/value.h"

namespace bankscope::script {

/// What the names of one layout stand for: in the file, in one call, or in a struct with its template arguments.
struct Frame {
  const Layout* layout = nullptr;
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

  void reset(const Layout& to, Frame* around) {
    layout = &to;
    outer = around;
    slots.clear();
    slots.resize(to.slots);
    self = {};
  }
};

/// An argument of a call, or an item of an initializer.
struct Argument {
  /// Perhaps a place. Without a `type` for a `{...}`, which needs to know what it initializes.
  Value value;
  const Expr* expr = nullptr;
};

/// What host code launches a kernel with, as far as it is constant.
struct HostLaunch {
  std::string_view kernel;
  std::vector<Value> templateArguments;
  std::optional<Dim3> grid;
  std::optional<Dim3> block;
  std::optional<std::uint64_t> dynamicBytes;
  std::vector<Argument> arguments;
  TokenSpan span;
};

}  // namespace bankscope::script
