#include "script/resolve/patterns.h"

#include <map>

namespace bankscope::script {
namespace {

/// A pattern with its outer `const` and `volatile` set apart.
struct Qualified {
  const Expr* bare = nullptr;
  Qualifiers qualifiers;

  static Qualified of(const Expr& pattern) {
    Qualified result{&pattern, {.isConst = pattern.constant}};
    for (; result.bare->kind == ExprKind::Volatile; result.bare = result.bare->left)
      result.qualifiers = {result.qualifiers.isConst || result.bare->left->constant, true};
    return result;
  }
};

bool mentionsParameter(const Expr& pattern, const FrameDescriptor& generic) {
  return pattern.anyPart(
      [&](const Expr& part) { return part.kind == ExprKind::Auto || parameterNamedBy(part, generic); });
}

/// Whether a parameter can be deduced from this pattern's outermost part. It cannot from `T::type` or `N + 1`.
bool isDeducible(const Expr& pattern) {
  return pattern.kind == ExprKind::PointerTo || pattern.kind == ExprKind::ReferenceTo ||
         pattern.kind == ExprKind::ArrayOf ||
         (pattern.kind == ExprKind::Name && pattern.symbol != nullptr && pattern.symbol->record != nullptr);
}

/// Deduces the parameters of the `general` template from the patterns of the `special` one.
class Unifier {
 public:
  Unifier(const FrameDescriptor& general, const FrameDescriptor& special) : general_(general), special_(special) {}

  Verdict fits(Qualified general, Qualified special) {
    const bool isConcrete = !mentionsParameter(*special.bare, special_);
    if (general.bare->kind == ExprKind::Auto || parameterNamedBy(*general.bare, general_)) {
      if (!isConcrete && !special.qualifiers.includes(general.qualifiers)) return Verdict::No;
      return general.bare->symbol != nullptr ? bind(*general.bare->symbol, special.bare, isConcrete) : Verdict::Yes;
    }
    const bool isParameter = special.bare->kind == ExprKind::Auto || parameterNamedBy(*special.bare, special_);
    if (!mentionsParameter(*general.bare, general_)) {
      if (isConcrete) return Verdict::Yes;
      return isParameter || isDeducible(*special.bare) ? Verdict::No : Verdict::Maybe;
    }
    if (!isDeducible(*general.bare)) return Verdict::Maybe;
    if (isConcrete) return bindAll(*general.bare, special.bare);
    if (isParameter) return Verdict::No;
    if (!isDeducible(*special.bare) || general.bare->kind != special.bare->kind ||
        general.bare->symbol != special.bare->symbol || general.bare->items.size() != special.bare->items.size())
      return Verdict::Maybe;
    return partsFit(*general.bare, *special.bare);
  }

 private:
  Verdict partsFit(const Expr& general, const Expr& special) {
    Verdict verdict = Verdict::Yes;
    const auto add = [&](const Expr* outer, const Expr* inner) {
      if (outer != nullptr && inner != nullptr) verdict &= fits(Qualified::of(*outer), Qualified::of(*inner));
    };
    add(general.left, special.left);
    add(general.right, special.right);
    for (std::size_t at = 0; at < general.items.size(); ++at) add(general.items[at], special.items[at]);
    return verdict;
  }

  /// A parameter that occurs twice must stand for the same thing both times.
  Verdict bind(const Symbol& parameter, const Expr* value, bool isConcrete) {
    const Expr* bound = isConcrete ? nullptr : value;
    const Expr* earlier = bound_.try_emplace(&parameter, bound).first->second;
    if (earlier == bound) return Verdict::Yes;
    if (earlier == nullptr || bound == nullptr) return Verdict::No;
    if (!parameterNamedBy(*earlier, special_) && !parameterNamedBy(*bound, special_)) return Verdict::Maybe;
    return verdictOf(earlier->symbol == bound->symbol);
  }

  Verdict bindAll(const Expr& general, const Expr* concrete) {
    Verdict verdict = Verdict::Yes;
    general.anyPart([&](const Expr& part) {
      if (parameterNamedBy(part, general_)) verdict &= bind(*part.symbol, concrete, true);
      return false;
    });
    return verdict;
  }

  const FrameDescriptor& general_;
  const FrameDescriptor& special_;
  /// Null stands for something without a template parameter in it.
  std::map<const Symbol*, const Expr*> bound_;
};

/// The type that a function's parameter is ordered by.
Qualified orderedType(const Expr& parameter) {
  return {Qualified::of(parameter.kind == ExprKind::ReferenceTo ? *parameter.left : parameter).bare};
}

/// Whether `general` fits whatever `special` fits.
template <class Prepare>
Verdict covers(const Patterns& general, const Patterns& special, Prepare prepare) {
  Unifier unifier(*general.generic, *special.generic);
  Verdict verdict = general.items.size() == special.items.size() ? Verdict::Yes : Verdict::Maybe;
  for (std::size_t at = 0; at < std::min(general.items.size(), special.items.size()); ++at)
    verdict &= unifier.fits(prepare(*general.items[at]), prepare(*special.items[at]));
  return verdict;
}

/// Of two references to the same pattern, `T&` is more specialized than `T&&`, and `const T&` than `T&`.
bool isNarrowerReference(const Expr& a, const Expr& b) {
  if (a.kind != ExprKind::ReferenceTo || b.kind != ExprKind::ReferenceTo) return false;
  if (a.rvalue != b.rvalue) return b.rvalue;
  const Qualifiers left = Qualified::of(*a.left).qualifiers;
  const Qualifiers right = Qualified::of(*b.left).qualifiers;
  return left != right && left.includes(right);
}

}  // namespace

std::optional<std::size_t> parameterNamedBy(const Expr& pattern, const FrameDescriptor& generic) {
  if (pattern.kind != ExprKind::Name || pattern.symbol == nullptr || pattern.symbol->descriptor != &generic)
    return std::nullopt;
  const auto found = std::ranges::find(generic.parameters, pattern.symbol, &TemplateParameter::symbol);
  return found == generic.parameters.end() ? std::nullopt : std::optional(found - generic.parameters.begin());
}

Verdict isMoreSpecialized(const Patterns& a, const Patterns& b) {
  if (a.generic->parameters.empty() || b.generic->parameters.empty()) return verdictOf(!b.generic->parameters.empty());
  return covers(b, a, Qualified::of) & !covers(a, b, Qualified::of);
}

Verdict hasMoreSpecializedParameters(const Patterns& a, const Patterns& b) {
  const Verdict forwards = covers(b, a, orderedType);
  const Verdict backwards = covers(a, b, orderedType);
  if (forwards == Verdict::No || backwards == Verdict::No) return forwards;
  if (forwards != Verdict::Yes || backwards != Verdict::Yes) return Verdict::Maybe;
  const auto isNarrower = [](const Patterns& left, const Patterns& right) {
    return !std::ranges::equal(left.items, right.items,
                               [](const Expr* x, const Expr* y) { return !isNarrowerReference(*x, *y); });
  };
  return verdictOf(isNarrower(a, b) && !isNarrower(b, a));
}

}  // namespace bankscope::script
