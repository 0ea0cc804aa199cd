#include "script/eval/contraction.h"

#include <cmath>

#include "script/values/per_thread.h"
#include "script/values/scalar_ops.h"

namespace bankscope::script {

const Contraction::Product* Contraction::productAt(const Expr* operand, const Type* type) const {
  for (std::size_t age = 1; operand != nullptr && age <= products_.size(); ++age) {
    const Product& product = products_[(next_ - age) % products_.size()];
    if (product.expr == operand) return product.left.type == type ? &product : nullptr;
  }
  return nullptr;
}

Value Contraction::resultOf(Operator op, const Expr& at, const Value& left, const Value& right, Value unfused) {
  const Type* type = unfused.type;
  if (m_.isHost()) return unfused;
  // The compiler works out a product of constants beforehand.
  if (op == Operator::Multiply && at.kind == ExprKind::Binary && !(left.form.isConstant() && right.form.isConstant()))
    products_[next_++ % products_.size()] = {&at, m_.alu.convert(left, type), m_.alu.convert(right, type)};
  if (op != Operator::Add && op != Operator::Subtract) return unfused;
  const Product* first = productAt(at.left, type);
  const Product* product = first != nullptr ? first : productAt(at.right, type);
  if (product == nullptr) return unfused;

  const Value other = m_.alu.convert(first != nullptr ? right : left, type);
  const double sign = op == Operator::Add ? 1 : -1;
  const auto fusedAt = [&](int thread) {
    // The same text may have made that product in an earlier call, and something else now.
    const Value& rounded = first != nullptr ? left : right;
    if (rounded.type != type || !product->left.isKnownAt(thread) || !product->right.isKnownAt(thread) ||
        rounded.at(thread) != realResult(Operator::Multiply, realFrom(product->left.at(thread), *type),
                                         realFrom(product->right.at(thread), *type), *type))
      return unfused.at(thread);
    const double a = realFrom(product->left.at(thread), *type) * (first != nullptr ? 1 : sign);
    const double b = realFrom(product->right.at(thread), *type);
    const double c = realFrom(other.at(thread), *type) * (first != nullptr ? sign : 1);
    return bitsOfReal(type->size == 4 ? std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c))
                                      : std::fma(a, b, c),
                      *type);
  };
  if (!unfused.varying) {
    if (m_.threads.active.any()) unfused.bits = fusedAt(m_.threads.active.first());
    return unfused;
  }
  m_.threads.spendEachWarp(8);
  Value fused = gather(m_.threads, type, unfused.unknown, [&](int thread) {
    return unfused.isKnownAt(thread) ? std::optional(fusedAt(thread)) : std::nullopt;
  });
  fused.form = unfused.form;
  fused.alike = unfused.alike;
  return fused;
}

}  // namespace bankscope::script
