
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
  Memo& memo = memoOf(expr);
  if (!std::exchange(memo.lookedUp, true)) {
    if (const auto found = threadVariables_.find(expr.text); found != threadVariables_.end())
      memo.value = &found->second;
    if (const Value* supplied = kernelArguments_.supplied(expr.text)) memo.value = supplied;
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
  if (symbol.kind == Symbol::Kind::Field && frame_->self.type != nullptr) return member(frame_->self, symbol.name, at);
  if (symbol.kind == Symbol::Kind::Function) return functionValue(symbol, at);
  if (symbol.kind == Symbol::Kind::Record) return Value::ofType(recordType(*symbol.record, at));
  // A file-level lambda has a copy of the file's frame. A variable that the copy lacks is defined in the real frame, so
  // that it exists only once.
  if (symbol.lazy && symbol.descriptor == file_.descriptor && !isCaptured(frameOf(symbol.descriptor), symbol))
    return slotIn(file_, symbol, at);
  if (symbol.templateDescriptor != nullptr) {
    const VariableInstance instance = templates_.specializeVariable(symbol, instanceOf(*symbol.templateDescriptor, at));
    return instance.unknown != 0 ? unknown(instance.unknown) : slotIn(*instance.frame, *instance.symbol, at);
  }
  Frame* frame = frameOf(symbol.descriptor);
  return frame != nullptr ? slotIn(*frame, symbol, at) : unknown(m_.reasons.because(Cause::Library, at.span));
}

/// A function that is used as a value, as a template argument or through a pointer, is treated as a lambda without
/// captures.
Value Evaluator::functionValue(const Symbol& symbol, const Expr& at) {
  const auto defined = std::ranges::find_if(symbol.overloads, &Function::body);
  if (defined == symbol.overloads.end() || symbol.descriptor != file_.descriptor)
    return unknown(m_.reasons.because(Cause::Library, at.span));
  const bool isOverloaded = std::ranges::any_of(defined + 1, symbol.overloads.end(), &Function::body);
  if ((isOverloaded || !at.items.empty()) && m_.threads.active.any())
    m_.reporter.unsupported(at.span, "a function that is passed on with overloads or template arguments");
  Frame& frame = lastingFrames_[{&symbol, 0}];
  if (frame.type == nullptr)
    frame.type = &m_.types.add(
        {.kind = TypeKind::Closure, .name = std::string(symbol.name), .size = 1, .lambda = *defined, .frame = &frame});
  return Value::constant(frame.type, 0);
}

/// A lambda holds a copy of the frame around it. The copied slots still refer to the same variables, which is capture
/// by reference. A variable that is captured by value gets a new object.
Value Evaluator::closure(const Expr& expr) {
  Frame& captured = lastingFrames_[{&expr, callDepth_}];
  if (captured.type == nullptr) {
    captured.type = &m_.types.add(
        {.kind = TypeKind::Closure, .name = "lambda", .size = 1, .lambda = expr.lambda, .frame = &captured});
  }
  if (m_.threads.active.any() && frame_->descriptor == expr.lambda->descriptor().outer) {
    m_.threads.spend(std::ssize(frame_->slots));
    for (const Variable* variable : expr.lambda->captures) declare(*variable, Space::Stack);
    captured.reset(*frame_->descriptor, frame_->outer);
    captured.slots = frame_->slots;
    captured.self = frame_->self;
    for (const Symbol* symbol : expr.lambda->copies) {
      Value& slot = captured.slots[symbol->slot];
      if (!slot.isPlace() || !slot.target.isLocal()) continue;
      const Value copy = m_.memory.locals.create(slot.type, Space::Stack, untrackedReason);
      m_.memory.store(copy, slot.type->isAggregate() ? slot : loaded(slot, expr), expr);
      slot = copy;
    }
  }
  return Value::constant(captured.type, 0);
}

/// The contents of a symbol's slot. A lazy symbol, such as a file-level constant, is evaluated here on its first use.
Value Evaluator::slotIn(Frame& frame, const Symbol& symbol, const Expr& at) {
  if (symbol.slot < frame.slots.size() && frame.slots[symbol.slot].type != nullptr) return frame.slots[symbol.slot];
  if (!symbol.lazy || symbol.slot >= frame.slots.size() || symbol.kind == Symbol::Kind::Field) {
    return unknown(m_.reasons.because(Cause::Library, at.span));
  }
  // The value must hold for all threads and unconditionally, even if it is first needed inside a branch.
  const Scoped inside(frame_, &frame);
  const Scoped everyone(m_.threads.active, m_.threads.all());
  const Scoped certain(m_.threads.assumed, {});
  const std::size_t top = m_.memory.locals.top();
  if (symbol.kind == Symbol::Kind::Alias) {
    frame.slots[symbol.slot] = typeValueOf(*symbol.definition);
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
  if (symbol == nullptr)
    return unknown(outer->unknown != 0 ? outer->unknown : m_.reasons.because(Cause::Library, expr.span));
  // In `A::f<N>`, `N` is the caller's name and `f` is the struct's. So evaluate in a frame that sees both.
  Frame both{.outer = frame_, .base = holder->frame, .self = frame_->self};
  if (both.self.type != nullptr && both.self.type->derivesFrom(holder)) both.self.type = holder;
  const Scoped inside(frame_, &both);
  return symbolValue(*symbol, expr);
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

/// The frame of a struct, alias or variable template, with the arguments that the name `at` gives it.
Frame& Evaluator::instanceOf(const FrameDescriptor& descriptor, const Expr& at) {
  m_.threads.spend(10 + descriptor.slots / 4);
  Frame* outer = frameOf(descriptor.outer);
  return templates_.instantiate(descriptor, outer, templateArguments(at));
}

}  // namespace bankscope::script
