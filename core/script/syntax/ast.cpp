#include "script/syntax/ast.h"

#include <algorithm>

namespace bankscope::script {
namespace {

/// Adds a scope and those that it has added itself.
void addScopes(std::vector<const Scope*>& into, const Scope& scope, std::vector<const Scope*> itsOwn) {
  constexpr std::size_t mostScopes = 256;
  itsOwn.insert(itsOwn.begin(), &scope);
  for (const Scope* each : itsOwn) {
    if (into.size() < mostScopes && std::ranges::find(into, each) == into.end()) into.push_back(each);
  }
}

bool isInsideTemplate(const Symbol& symbol) {
  const bool isTemplate = symbol.templateDescriptor != nullptr;
  const FrameDescriptor* descriptor = isTemplate ? symbol.templateDescriptor->outer : symbol.descriptor;
  for (; descriptor != nullptr; descriptor = descriptor->outer) {
    if (!descriptor->parameters.empty()) return true;
  }
  return false;
}

}  // namespace

bool Expr::isMutableReference() const {
  const Expr& type = symbol != nullptr && symbol->definition != nullptr ? *symbol->definition : *this;
  return type.kind == ExprKind::ReferenceTo && !type.left->constant;
}

// A long chain of operators makes a tree too deep for recursion.
bool Expr::anyPart(const std::function<bool(const Expr&)>& test) const {
  for (std::vector<const Expr*> open{this}; !open.empty();) {
    const Expr* part = open.back();
    open.pop_back();
    if (part == nullptr) continue;
    if (test(*part)) return true;
    open.insert(open.end(), {part->left, part->right, part->third});
    open.insert(open.end(), part->items.begin(), part->items.end());
  }
  return false;
}

bool Expr::isDependent() const {
  return anyPart([](const Expr& part) { return part.symbol != nullptr && isInsideTemplate(*part.symbol); });
}

bool Expr::testsExpression() const {
  return anyPart([](const Expr& part) {
    if (part.symbol != nullptr) return part.symbol->testsExpression;
    const bool asksAboutValue = part.kind == ExprKind::Decltype || part.kind == ExprKind::Sizeof;
    if (asksAboutValue) return part.left->core().kind != ExprKind::Name && part.left->isDependent();
    // An array whose extent is a condition, as in `char (*)[N > 0]`, is invalid where that is false.
    return part.kind == ExprKind::ArrayOf && part.right != nullptr && part.right->kind != ExprKind::Name &&
           part.right->isDependent();
  });
}

std::uint32_t Symbol::visibilityOf(const Function& overload) const {
  const auto found = std::ranges::find(imported, &overload, &decltype(imported)::value_type::first);
  return found != imported.end() ? found->second : overload.visibleFrom;
}

Symbol* Scope::declared(std::string_view name) const {
  if (const auto found = names.find(name); found != names.end()) return found->second;
  if (lostNames.contains(name)) return nullptr;
  for (const Scope* other : borrowed) {
    if (const auto found = other->names.find(name); found != other->names.end()) return found->second;
  }
  return nullptr;
}

Symbol* Scope::member(std::string_view name) const {
  Symbol* found = declared(name);
  for (auto other = nominated.begin(); found == nullptr && other != nominated.end(); ++other)
    found = (*other)->declared(name);
  return found;
}

// `using namespace n` does not put n's names where it stands, but into the nearest namespace around both it and n.
Symbol* Scope::lookUp(std::string_view name, std::vector<Symbol*>* others) const {
  std::vector<const Scope*> offering;
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    Symbol* found = scope->declared(name);
    for (const Scope* other : scope->nominated) {
      if (other->declared(name) != nullptr) offering.push_back(other);
    }
    for (const Scope* other : offering) {
      if (!scope->encloses(*other)) continue;
      if (found == nullptr) found = other->declared(name);
      if (others != nullptr && other->declared(name) != found) others->push_back(other->declared(name));
    }
    if (found != nullptr || scope->lostNames.contains(name)) return found;
  }
  return nullptr;
}

void Scope::borrow(const Scope& other) { addScopes(borrowed, other, other.borrowed); }

void Scope::nominate(const Scope& other) { addScopes(nominated, other, other.nominated); }

bool Scope::encloses(const Scope& inner) const {
  const Scope* scope = &inner;
  while (scope != nullptr && scope != this) scope = scope->outer;
  return scope != nullptr;
}

}  // namespace bankscope::script
