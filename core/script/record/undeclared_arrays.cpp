#include "script/record/undeclared_arrays.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/rounding.h"

namespace bankscope::script {

void UndeclaredArrays::note(const Expr& subscript, const Value& index) {
  constexpr std::size_t mostNoted = 8;
  std::size_t dimension = 0;
  const Expr* name = subscript.left;
  for (; name->kind == ExprKind::Subscript; name = name->left) ++dimension;
  if (name->kind != ExprKind::Name || name->symbol != nullptr || threads_.active.none() || reporter_.muted) return;
  auto found = std::ranges::find(arrays_, name->text, [](const Array& each) { return each.name->text; });
  if (found == arrays_.end()) {
    if (arrays_.size() == mostNoted) return;
    found = arrays_.insert(found, {name});
  }
  found->largest.resize(std::max(found->largest.size(), dimension + 1));
  threads_.spendEachWarp(3);
  std::int64_t& largest = found->largest[dimension];
  (threads_.active - index.unknownAmong(threads_.active)).forEach([&](int thread) {
    largest = std::max(largest, std::min(index.signedAt(thread), addressLimit));
  });
}

bool UndeclaredArrays::offerDeclarations() const {
  const auto likeliest = std::ranges::max_element(arrays_, {}, [](const Array& each) { return each.largest.size(); });
  for (const Array& array : arrays_) {
    const Expr& name = *array.name;
    std::string declaration = fmt::format("__shared__ float {}", name.text);
    for (const std::int64_t index : array.largest) declaration += fmt::format("[{}]", roundedUp(index + 1, warpLanes));
    declaration += ';';
    reporter_.askFor(
        {MissingOutline::Kind::Array, std::string(name.text), reporter_.stream().rangeOf(name.span), declaration});
    if (&array != &*likeliest) continue;
    reporter_.report(DiagnosticCode::NoSharedAccess, name.span,
                     fmt::format("nothing here accesses shared memory; if '{}' is meant to be shared, declare it: {}",
                                 name.text, declaration));
  }
  return !arrays_.empty();
}

}  // namespace bankscope::script
