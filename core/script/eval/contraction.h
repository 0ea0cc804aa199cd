#pragma once

#include <array>

#include "script/machine/machine.h"

namespace bankscope::script {

/// nvcc contracts `a * b + c` into one fused multiply-add, which rounds only once. That decides the bin of a value at a
/// bin's edge. This does the same where the product is written as an operand of the sum.
class Contraction {
 public:
  explicit Contraction(Machine& machine) : m_(machine) {}

  /// Takes a floating-point operation whose result is known in some thread, and returns the result on a GPU.
  Value resultOf(Operator op, const Expr& at, const Value& left, const Value& right, Value unfused);

 private:
  struct Product {
    const Expr* expr = nullptr;
    Value left;
    Value right;
  };

  const Product* productAt(const Expr* operand, const Type* type) const;

  Machine& m_;
  /// The latest ones, since the right operand may work out others before the sum is reached.
  std::array<Product, 8> products_;
  std::size_t next_ = 0;
};

}  // namespace bankscope::script
