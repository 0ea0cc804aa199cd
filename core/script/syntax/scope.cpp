#include <algorithm>

#include "script/syntax/ast.h"

namespace bankscope::script {

Symbol* Scope::member(std::string_view name) const {
  if (const auto found = names.find(name); found != names.end()) return found->second;
  for (const Scope* other : borrowed) {
    if (const auto found = other->names.find(name); found != other->names.end()) return found->second;
  }
  return nullptr;
}

Symbol* Scope::lookUp(std::string_view name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    if (Symbol* symbol = scope->member(name)) return symbol;
  }
  return nullptr;
}

void Scope::borrow(const Scope& other) {
  constexpr std::size_t mostBorrowed = 64;
  std::vector<const Scope*> added = other.borrowed;
  added.insert(added.begin(), &other);
  for (const Scope* scope : added) {
    if (borrowed.size() < mostBorrowed && std::ranges::find(borrowed, scope) == borrowed.end())
      borrowed.push_back(scope);
  }
}

}  // namespace bankscope::script
