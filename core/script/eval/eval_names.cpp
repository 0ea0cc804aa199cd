
#include "script/eval/evaluator.h"

// Names: from the symbol that the parser bound to the frame and slot that hold its value now.

namespace bankscope::script {
namespace {

bool isCaptured(const Frame* frame, const Symbol& symbol) {
  return symbol.slot < frame->slots.size() && frame->slots[symbol.slot].type != nullptr;
}

}  // namespace

Value Evaluator::named(const Expr& expr) {
  if (expr.symbol != nullptr) return symbolValue(*expr.symbol, expr);
  // The parser cannot see into every base, so this may be one of its members.
  if (const Type* owner = frame_->self.type; owner != nullptr && owner->base != nullptr && !expr.qualified) {
    const Symbol* inherited = memberSymbol(owner->base, expr.text).first;
    if (inherited != nullptr && inherited->variable != nullptr)
      return member(sliced(frame_->self, owner->base), expr.text, expr);
  }
  Memo& memo = memoOf(expr);
  if (!std::exchange(memo.lookedUp, true)) {
    if (const auto found = threadVariables_.find(expr.text); found != threadVariables_.end())
      memo.value = &found->second;
    if (const Value* supplied = kernelArguments_.take(expr.text)) memo.value = supplied;
    if (memo.value == nullptr && m_.memory.globals.memory().isTracked())
      memo.value = kernelArguments_.undeclaredArray(expr);
  }
  return memo.value != nullptr ? *memo.value : undeclared(expr, Cause::UndeclaredName);
}

/// A name that is qualified, reserved or mentioned in a skipped statement most likely belongs to a library. Telling the
/// user to declare it would be wrong, so it gets `Cause::Library` in place of `ifPlain`.
Cause Evaluator::causeFor(const Expr& name, Cause ifPlain) const {
  const bool fromLibrary =
      name.qualified || name.text.starts_with("__") || (ifPlain == Cause::UndeclaredType && !name.items.empty());
  return fromLibrary || name.kind != ExprKind::Name || name.symbol != nullptr ||
                 program_.skippedNames.contains(name.text)
             ? Cause::Library
             : ifPlain;
}

Value Evaluator::undeclared(const Expr& expr, Cause cause) {
  cause = causeFor(expr, cause);
  const ReasonId reason = m_.reasons.because(cause, expr.span, cause == Cause::Library ? "" : expr.text);
  if (m_.threads.active.any()) m_.reporter.undeclared(reason);
  return unknown(reason);
}

/// Finds the nearest frame of that descriptor, outwards from the running one and through base classes. Returns null if
/// there is none, as for a lambda that has outlived its function.
Frame* Evaluator::frameOf(const FrameDescriptor* descriptor) {
  if (frame_->descriptor == descriptor) return frame_;

  Frame* frame = frame_;
  for (int hops = 0; frame != nullptr && hops < limits::nesting; ++hops, frame = frame->outer) {
    for (Frame* part = frame; part != nullptr; part = part->base) {
      if (part->descriptor == descriptor) return part;
    }
  }
  return descriptor == file_.descriptor ? &file_ : nullptr;
}

const Value* Evaluator::slotOf(const Symbol& variable) {
  const Frame* frame = frameOf(variable.descriptor);
  return frame != nullptr && variable.slot < frame->slots.size() ? &frame->slots[variable.slot] : nullptr;
}

Value Evaluator::symbolValue(const Symbol& symbol, const Expr& at) {
  if (symbol.kind == Symbol::Kind::Field && frame_->self.type != nullptr) {
    // Look in the base that declares it, since a derived struct may have a field of the same name.
    Value object = frame_->self;
    for (const Type* type = object.type; type != nullptr && type->frame != nullptr; type = type->base) {
      if (type->frame->descriptor == symbol.descriptor) object.type = type;
    }
    return member(object, symbol.name, at);
  }
  if (symbol.kind == Symbol::Kind::Function) return functionValue(symbol, at);
  if (symbol.partlyLost) return unknown(m_.reasons.because(Cause::Library, at.span));
  if (symbol.kind == Symbol::Kind::Record) return recordType(*symbol.record, at);
  // A file-level lambda has a copy of the file's frame. A variable that the copy lacks is defined in the real frame, so
  // that it exists only once.
  if (symbol.lazy && symbol.descriptor == file_.descriptor && !isCaptured(frameOf(symbol.descriptor), symbol))
    return slotIn(file_, symbol, at);
  if (symbol.templateDescriptor != nullptr) return instanceValue(symbol, at);
  Frame* frame = frameOf(symbol.descriptor);
  return frame != nullptr ? slotIn(*frame, symbol, at) : unknown(m_.reasons.because(Cause::Library, at.span));
}

/// Evaluates an instance of an alias template or a variable template.
Value Evaluator::instanceValue(const Symbol& symbol, const Expr& at) {
  if (!at.hasAngles) return unknown(m_.unmodelled(at, "a template without its arguments"));
  const std::vector<Value> arguments = templateArguments(at);
  // An alias such as `std::void_t` drops its arguments, but is valid only if they are.
  for (const Value& argument : arguments) {
    if (templates_.isIllFormed(argument) || (symbol.name == "void_t" && argument.type->kind == TypeKind::Unknown))
      return argument;
  }
  if (arguments.size() > symbol.templateDescriptor->parameters.size())
    return unknown(m_.reasons.because(Cause::Library, at.span));
  const VariableInstance instance =
      templates_.specializeVariable(symbol, instanceOf(*symbol.templateDescriptor, arguments), at);
  return instance.unknown != 0 ? unknown(instance.unknown) : slotIn(*instance.frame, *instance.symbol, at);
}

/// A function that is used as a value, as a template argument or through a pointer, is treated as a lambda without
/// captures.
Value Evaluator::functionValue(const Symbol& symbol, const Expr& at) {
  const auto defined = std::ranges::find_if(symbol.overloads, &Function::body);
  if (defined == symbol.overloads.end() || symbol.descriptor != file_.descriptor)
    return unknown(m_.reasons.because(Cause::Library, at.span));
  const bool isOverloaded = std::ranges::any_of(defined + 1, symbol.overloads.end(), &Function::body);
  if ((isOverloaded || symbol.partlyLost || (*defined)->isTemplate()))
    refuse(at, "a function that is passed on with overloads or template arguments");
  Frame& frame = lastingFrames_[{&symbol, 0}];
  if (frame.type == nullptr)
    frame.type = &m_.types.add({.kind = TypeKind::Closure,
                                .name = std::string(symbol.name),
                                .size = 1,
                                .doubt = untrackedReason,
                                .lambda = *defined,
                                .frame = &frame});
  return Value::constant(frame.type, 0);
}

/// The contents of a symbol's slot. A lazy symbol, such as a file-level constant, is evaluated here on its first use.
Value Evaluator::slotIn(Frame& frame, const Symbol& symbol, const Expr& at) {
  if (symbol.slot < frame.slots.size() && frame.slots[symbol.slot].type != nullptr) return frame.slots[symbol.slot];
  if (!symbol.lazy || symbol.slot >= frame.slots.size() || symbol.kind == Symbol::Kind::Field) {
    return unknown(m_.reasons.because(Cause::Library, at.span));
  }
  // A struct may name itself through an alias, so only a definition that keeps coming back is a circle.
  constexpr int mostReturns = 4;
  int& returns = beingDefined_[{&frame, &symbol}];
  if (returns == mostReturns)
    throw Fatal(DiagnosticCode::Limit, fmt::format("'{}' is defined in terms of itself", symbol.name));
  const Scoped defining(returns, returns + 1);
  // The value must hold for all threads and unconditionally, even if it is first needed inside a branch.
  const Scoped inside(frame_, &frame);
  const Scoped everyone(m_.threads.active, m_.threads.all());
  const Scoped certain(m_.threads.assumed, {});
  const Scoped testing(testingSignature_, testingSignature_ && symbol.templateDescriptor != nullptr);
  const std::size_t top = m_.memory.locals.top();
  if (symbol.kind == Symbol::Kind::Alias) {
    frame.slots[symbol.slot] = symbol.enumeration != nullptr ? enumType(symbol) : typeValueOf(*symbol.definition);
  } else if (symbol.variable->enumeration != nullptr) {
    // Making its enum sets all the enumerators.
    evaluate(*symbol.variable->type);
    if (frame.slots[symbol.slot].type == nullptr) return unknown(m_.reasons.because(Cause::Library, at.span));
  } else {
    declare(*symbol.variable, Space::Static);
  }
  m_.memory.locals.releaseTo(top);
  return frame.slots[symbol.slot];
}

/// Evaluates `Type::name`.
Value Evaluator::scoped(const Expr& expr) {
  const Type* outer = typeOf(*expr.left);
  const auto [symbol, holder] = memberSymbol(outer, expr.text);
  if (symbol == nullptr) return missingMember(*outer, expr);
  // A template that tests for a member does not find a private one, and that is not modelled.
  if (symbol->hidden && testingSignature_ && frameOf(symbol->descriptor) == nullptr)
    return unknown(m_.unmodelled(expr, "whether a private member may be used"));
  // In `A::f<N>`, `N` is the caller's name and `f` is the struct's. So evaluate in a frame that sees both.
  Frame both{.outer = frame_, .base = holder->frame, .self = frame_->self};
  if (both.self.type != nullptr && both.self.type->derivesFrom(holder)) both.self.type = holder;
  const Scoped inside(frame_, &both);
  return symbolValue(*symbol, expr);
}

/// The result of `Type::name` where no such member is found. It is ill-formed only if all of the type has been read.
Value Evaluator::missingMember(const Type& outer, const Expr& at) {
  if (outer.unknown != 0 && outer.kind != TypeKind::Record) return unknown(outer.unknown);
  bool isWhole = outer.kind != TypeKind::Inexact && (outer.kind != TypeKind::Record || outer.record != nullptr);
  for (const Type* type = &outer; type != nullptr && type->record != nullptr; type = type->base) {
    const Record& record = *type->record;
    // The prelude's structs have only some of their real members, and a struct has its own name as a member.
    const bool isSketch = record.isOfPrelude && record.name != "enable_if";
    isWhole &= record.isDefined && !record.lostMember && !isSketch && record.name != at.text &&
               (record.base == nullptr || (type->base != nullptr && type->base->record != nullptr));
  }
  if (isWhole) return unknown(templates_.illFormed(at));
  return unknown(reasonOr(outer.unknown, m_.reasons.because(Cause::Library, at.span)));
}

/// Evaluates what stands in a name's angle brackets. Each result is a type, a lambda, a constant or unknown.
std::vector<Value> Evaluator::templateArguments(const Expr& name) {
  std::vector<Value> arguments;
  if (name.items.empty()) return arguments;
  const Scoped someone(m_.threads.active, m_.threads.activeOrAll());
  for (const Expr* item : name.items) {
    const Value argument = evaluate(*item);
    const Value value = argument.role == Role::Type ? argument : loaded(argument, *item);
    const auto bits =
        value.role == Role::Value && value.type->isArithmetic() ? commonBits(m_.threads, value) : std::nullopt;
    if (value.role == Role::Type || value.type->kind == TypeKind::Closure) {
      arguments.push_back(value);
    } else {
      arguments.push_back(bits ? Value::constant(value.type, *bits)
                               : unknown(reasonOr(value.unknown, untrackedReason)));
    }
  }
  return arguments;
}

/// The frame of a struct, alias or variable template for these arguments.
Frame& Evaluator::instanceOf(const FrameDescriptor& descriptor, std::span<const Value> arguments) {
  m_.threads.spend(10 + descriptor.slots / 4);
  return templates_.instantiate(descriptor, frameOf(descriptor.outer), arguments);
}

}  // namespace bankscope::script
