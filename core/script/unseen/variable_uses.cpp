#include "script/unseen/variable_uses.h"

#include <algorithm>

#include "script/lex/word_list.h"

namespace bankscope::script {
namespace {

int rankOf(const Expr* type) { return type->kind == ExprKind::ArrayOf ? 1 + rankOf(type->left) : 0; }

/// Whether a variable of this type can be used to change what it is initialized with.
bool writesThrough(const Expr& type, bool isAddress) {
  const bool isIndirect = type.kind == ExprKind::PointerTo || type.kind == ExprKind::ReferenceTo;
  return isIndirect ? !type.left->constant && (isAddress || type.kind == ExprKind::ReferenceTo) : isAddress;
}

/// Whether this is `stream >> a >> b`, and not a shift.
bool readsFromStream(const Expr* expr) {
  while (expr->kind == ExprKind::Binary && expr->op == Operator::ShiftRight) expr = expr->left;
  const Variable* variable = expr->symbol != nullptr ? expr->symbol->variable : nullptr;
  return expr->text == "cin" || (variable != nullptr && variable->type->text.ends_with("stream"));
}

/// Whether the result of a cast or a binary operator no longer leads to its operand.
bool givesOnlyAValue(const Expr& user, bool isAddress) {
  const bool keepsPlace = user.kind == ExprKind::Cast && user.right->kind == ExprKind::ReferenceTo;
  return !keepsPlace && (!isAddress || isComparison(user.op));
}

}  // namespace

CalledName calledNameOf(const Expr& callee, const TokenStream& stream) {
  const std::span<const Token> tokens = stream.in(callee.span);
  const bool isQualified = callee.kind == ExprKind::Name && tokens.size() > 2 && tokens[1].is("::");
  return {callee.text, isQualified ? tokens.front().text : "", callee.kind == ExprKind::Member};
}

void VariableUses::index() {
  if (std::exchange(isIndexed_, true)) return;
  parents_.resize(program_.exprs.size());
  for (const Expr& expr : program_.exprs) indexExpression(expr);
  std::ranges::stable_sort(names_, {}, [](const Expr* name) { return name->span.begin; });
  for (const Expr* name : names_) namesOf_[name->symbol->variable].push_back(name);
  for (const Variable& variable : program_.variables) initialized_[variable.initializer] = &variable;
  for (const Asm& assembly : program_.assemblies) {
    for (const AsmOperand& operand : assembly.operands) {
      if (operand.isOutput()) outputsOfAsm_.insert(operand.value);
    }
  }
  for (const Stmt* stmt : program_.skipped) indexSkipped(*stmt);
  isDeviceCode_.resize(stream_.tokens.size());
  for (const Function& function : program_.functions) {
    if (function.body == nullptr || function.span.empty()) continue;
    const auto heading = stream_.in({function.span.begin, function.body->span.begin});
    if (function.isKernel || contains(heading, "__device__"))
      std::fill(isDeviceCode_.begin() + function.body->span.begin, isDeviceCode_.begin() + function.body->span.end,
                true);
  }
}

void VariableUses::indexExpression(const Expr& expr) {
  for (const Expr* operand : {expr.left, expr.right, expr.third}) {
    if (operand != nullptr) parents_[operand->id] = &expr;
  }
  for (const Expr* item : expr.items) {
    if (item != nullptr) parents_[item->id] = &expr;
  }
  if (expr.symbol != nullptr && expr.symbol->variable != nullptr) names_.push_back(&expr);
  const bool copiesToSymbol = expr.kind == ExprKind::Call && expr.left->text.find("Symbol") != std::string_view::npos;
  for (const Expr* item : copiesToSymbol ? expr.items : std::vector<const Expr*>()) {
    if (item->text.starts_with('"')) changedInText_.insert(item->text.substr(1, item->text.size() - 2));
  }
}

void VariableUses::indexSkipped(const Stmt& stmt) {
  for (std::uint32_t at = std::max(stmt.span.begin, 1U); at < stmt.span.end; ++at) {
    if (!stream_.tokens[at].isIdentifier()) continue;
    const std::string_view before = stream_.tokens[at - 1].text;
    const std::string_view after = stream_.tokens[at + 1].text;
    const bool isAssigned = after.ends_with('=') && !WordList{"== != <= >="}.has(after);
    const bool isArgument = WordList{"( ,"}.has(before) && WordList{") ,"}.has(after);
    if (isAssigned || isArgument || WordList{"& ++ -- >"}.has(before) || WordList{"++ -- [ ."}.has(after))
      changedInText_.insert(stream_.tokens[at].text);
  }
}

std::span<const Expr* const> VariableUses::namesIn(TokenSpan code) {
  index();
  const auto startOf = [](const Expr* name) { return name->span.begin; };
  return {std::ranges::lower_bound(names_, code.begin, {}, startOf),
          std::ranges::lower_bound(names_, code.end, {}, startOf)};
}

bool VariableUses::mayChange(const Expr& name) {
  index();
  const Variable& variable = *name.symbol->variable;
  if (variable.constant) return false;
  // Go outwards for as long as the expression is still a part of the variable, or an address in it.
  const Expr* use = &name;
  int rank = rankOf(variable.type);
  bool isAddress = false;
  for (const Expr* user = parents_[use->id]; user != nullptr; use = user, user = parents_[user->id]) {
    const bool isFirst = user->left == use;
    if (isFirst && (user->kind == ExprKind::Subscript || user->kind == ExprKind::Dereference)) {
      // What a pointer leads to is no part of the pointer.
      if (!isAddress && variable.type->kind == ExprKind::PointerTo) return false;
      rank -= static_cast<int>(rank > 0);
      isAddress = false;
    } else if (user->kind == ExprKind::AddressOf) {
      isAddress = true;
    } else if (user->kind == ExprKind::Cast || user->kind == ExprKind::Binary) {
      if (user->op == Operator::ShiftRight && !isFirst && readsFromStream(user)) return true;
      if (givesOnlyAValue(*user, isAddress || rank > 0)) return false;
    } else if (user->kind != ExprKind::Member && (user->kind != ExprKind::Conditional || isFirst)) {
      break;
    }
  }
  return mayChangeIn(parents_[use->id], *use, isAddress || rank > 0);
}

bool VariableUses::mayChangeIn(const Expr* user, const Expr& use, bool isAddress) const {
  if (user == nullptr) {
    const auto found = initialized_.find(&use);
    return found != initialized_.end() ? writesThrough(*found->second->type, isAddress)
                                       : isAddress || outputsOfAsm_.contains(&use);
  }
  switch (user->kind) {
    case ExprKind::Increment:
      return true;
    case ExprKind::Assign:
      return user->left == &use || isAddress;
    case ExprKind::Call:
      return user->left == &use ? use.kind == ExprKind::Member : callMayChange(*user, use, isAddress);
    case ExprKind::Sizeof:
    case ExprKind::Decltype:
    case ExprKind::Length:
      return false;
    default:
      return isAddress;
  }
}

bool VariableUses::callMayChange(const Expr& call, const Expr& argument, bool isAddress) const {
  const Expr& callee = *call.left;
  const auto place = static_cast<std::size_t>(std::ranges::find(call.items, &argument) - call.items.begin());
  if (callee.symbol != nullptr && !callee.symbol->overloads.empty()) {
    return std::ranges::any_of(callee.symbol->overloads, [&](const Function* each) {
      return place < each->parameters.size() ? writesThrough(*each->parameters[place]->type, isAddress) : isAddress;
    });
  }
  if (callee.kind == ExprKind::BuiltinType || (callee.symbol != nullptr && callee.symbol->namesType()))
    return isAddress;
  if (callee.text.find("MemcpyToSymbol") != std::string_view::npos) return place == 0;
  if (callee.text.ends_with("GetSymbolAddress")) return true;
  constexpr WordList onlyRead{
      "cudaMemcpyFromSymbol* __ld* printf assert min max abs sqrt* pow* ceil* floor* log* exp* make_*"};
  return !onlyRead.has(callee.text) && (isAddress || !calledNameOf(callee, stream_).takesValues());
}

/// CUDA's functions take the variable that they copy to as `const`, so a wrapper around them does too.
bool VariableUses::isPassedAsSymbol(const Expr& name) const {
  const Expr* use =
      parents_[name.id] != nullptr && parents_[name.id]->kind == ExprKind::AddressOf ? parents_[name.id] : &name;
  const Expr* call = parents_[use->id];
  if (call == nullptr || call->kind != ExprKind::Call || call->left->symbol == nullptr) return false;
  const auto place = static_cast<std::size_t>(std::ranges::find(call->items, use) - call->items.begin());
  return std::ranges::any_of(call->left->symbol->overloads, [&](const Function* each) {
    const ExprKind kind = place < each->parameters.size() ? each->parameters[place]->type->kind : ExprKind::Opaque;
    return kind == ExprKind::ReferenceTo || kind == ExprKind::PointerTo;
  });
}

bool VariableUses::isInConstantMemory(const Variable& variable) const {
  for (std::uint32_t at = variable.nameToken; at-- > 0;) {
    if (stream_.tokens[at].is(";")) break;
    if (stream_.tokens[at].is("__constant__")) return true;
    if (stream_.tokens[at].is("__device__") && !stream_.tokens[at - std::min(at, 1U)].is("__constant__")) return false;
  }
  return false;
}

bool VariableUses::isEverChanged(const Variable& variable) {
  index();
  if (variable.constant) return false;
  const auto [answer, isNew] = everChanged_.try_emplace(&variable);
  if (!isNew) return answer->second;
  const bool onlyHostCan = isInConstantMemory(variable);
  const auto changes = [&](const Expr* name) {
    if (isDeviceCode_[name->span.begin]) return !onlyHostCan && mayChange(*name);
    return mayChange(*name) || (variable.deviceMemory && isPassedAsSymbol(*name));
  };
  answer->second = changedInText_.contains(variable.name) || std::ranges::any_of(namesOf_[&variable], changes);
  return answer->second;
}

}  // namespace bankscope::script
