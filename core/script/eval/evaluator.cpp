#include "script/eval/evaluator.h"

namespace bankscope::script {
namespace {

/// The predefined macros of <nv/target> test this. It is the GPU's compute capability, such as 90, and 0 in host code.
constexpr const char* targetName = "__nv_target";

}  // namespace

Evaluator::Evaluator(const Program& program, Machine& machine) : program_(program), m_(machine) {
  m_.reporter.muted = true;
  threadVariables_["warpSize"] = Value::constant(m_.types.intType, warpLanes);
  threadVariables_[targetName] = Value::constant(m_.types.intType, 0);
  resetFile();
}

void Evaluator::resetFile() {
  file_.reset(*program_.fileScope->descriptor, nullptr);
  lastingVariables_.clear();
  m_.memory.locals.releaseTo(0);
}

void Evaluator::startBlock(const Launch& launch, std::optional<std::uint64_t> dynamicBytes) {
  resetFile();
  outermost_.returning = {};
  m_.reporter.muted = false;
  m_.threads.start(launch.block);
  m_.memory.allocator.start(launch.arch, dynamicBytes);
  threadVariables_.merge(threadVariablesOf(m_, launch));
  const Capability target = launch.arch.capability;
  threadVariables_[targetName] = Value::constant(m_.types.intType, target.majorVersion * 10 + target.minorVersion);
  for (auto& [name, variable] : threadVariables_) {
    variable.isConst = true;
    if (!variable.isPlace()) variable.category = Category::Named;
  }
  for (Memo& memo : memos_) memo = {};
}

void Evaluator::runKernel(const Function& kernel, std::span<const Value> templateArguments,
                          std::span<const Argument> launched) {
  // The types of lambdas and structs inside the kernel point to its frame, so the frame must outlive this call.
  Frame& frame = lastingFrames_[{&kernel, 0}];
  frame.reset(kernel.descriptor(), &file_);
  const Scoped inside(frame_, &frame);
  const Scoped carving(kernelDescriptor_, frame.descriptor);
  templates_.bind(frame, templateArguments);
  templates_.deduceFromCall(kernel, launched, frame);
  templates_.complete(frame);
  std::vector<const Function*> namesakes;
  for (const Function& other : program_.functions) {
    if (kernel.isKernel && other.name == kernel.name) namesakes.push_back(&other);
  }
  const FunctionInstance instance = templates_.specializeFunction(kernel, frame, namesakes);
  const Symbol* symbol = kernel.scope->outer->member(kernel.name);
  if (!instance.certain || (kernel.isTemplate() && symbol != nullptr && symbol->partlyLost))
    m_.reporter.unsupported(TokenSpan::of(kernel.nameToken),
                            "the specializations of this kernel, of which one may apply");
  if (instance.special != nullptr && instance.special->body != nullptr) {
    runKernel(*instance.special, {}, launched);
    return;
  }
  for (std::size_t at = 0; at < kernel.parameters.size(); ++at) {
    const Variable& parameter = *kernel.parameters[at];
    const Value type = typeValueOf(*parameter.type);
    Value place = kernelArguments_.create(parameter, static_cast<std::uint32_t>(at),
                                          m_.types.decayed(type.type, type.qualifiers()),
                                          at < launched.size() ? &launched[at].value : nullptr);
    place.isConst = type.isConst && type.type->kind != TypeKind::Array;
    frame.slots[parameter.symbol->slot] = place;
  }
  Call call{.isKernel = true};
  runBody(kernel, call);
}

KernelSignature Evaluator::signatureOf(const Function& kernel, std::span<const Value> templateArguments,
                                       std::span<const Argument> launched) {
  Frame& frame = lastingFrames_[{&kernel, 0}];
  frame.reset(kernel.descriptor(), &file_);
  const Scoped inside(frame_, &frame);
  templates_.bind(frame, templateArguments);
  templates_.deduceFromCall(kernel, launched, frame);
  templates_.complete(frame);
  KernelSignature signature{.templateArguments = frame.templateArguments()};
  for (const Variable* parameter : kernel.parameters)
    signature.parameters.push_back(m_.types.decayed(typeOf(*parameter->type)));
  return signature;
}

void Evaluator::runFragment(std::span<const Stmt* const> body) {
  for (const Stmt* stmt : body) {
    if (m_.threads.active.any()) execute(*stmt);
    if (!stmt->span.empty()) m_.passPlace(stmt->span.end);
  }
  outermost_.returning.assumption.end(m_);
}

void Evaluator::runOnHost(std::span<const Stmt* const> statements) {
  for (const Stmt* stmt : statements) attempt([&] { execute(*stmt); });
  resetFile();
}

void Evaluator::runOnHost(const Function& function) {
  const Scoped inside(inHostFunction_, true);
  attempt([&] { runKernel(function, {}, {}); });
  resetFile();
}

void Evaluator::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const Fatal&) {  // NOLINT(bugprone-empty-catch): what the host cannot work out stays unknown.
  }
  m_.threads.active = m_.threads.all();
  m_.threads.assumed = m_.threads.doubted = m_.threads.exited = {};
  m_.threads.premise = {};
  outermost_.returning = {};
  runningLoop_ = nullptr;
  launchFinder_.leaveLoop();
  m_.recorder.leaveAll();
}

Evaluator::Memo& Evaluator::memoOf(const Expr& expr) {
  if (expr.id >= memoIndex_.size()) memoIndex_.resize(program_.exprs.size());
  Memo*& memo = memoIndex_[expr.id];
  if (memo == nullptr) memo = &memos_.emplace_back();
  return *memo;
}

Value Evaluator::evaluate(const Expr& expr) {
  const auto level = m_.deeper();
  Value value = evaluateNode(expr);
  if (expr.constant && value.type->kind != TypeKind::Reference) value.isConst = true;
  return value;
}

Value Evaluator::evaluateNode(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Literal:
      return literal(expr);
    case ExprKind::Name:
      return named(expr);
    case ExprKind::This:
      return frame_->self.type != nullptr ? m_.memory.addressOf(frame_->self) : unknown(untrackedReason);
    case ExprKind::Scoped:
      return scoped(expr);
    case ExprKind::Member:
      return member(placeOf(*expr.left), expr.text, expr);
    case ExprKind::Subscript:
      return subscript(expr);
    case ExprKind::Part:
      return boundPart(expr);
    case ExprKind::Length:
      return length(expr);
    case ExprKind::Call:
      return call(expr);
    case ExprKind::Launch:
      return launch(expr);
    case ExprKind::Negate:
    case ExprKind::Promote:
    case ExprKind::Not:
    case ExprKind::Complement:
      return unary(expr);
    case ExprKind::Dereference:
      return dereference(evaluate(*expr.left), expr);
    case ExprKind::AddressOf:
      refuseIfOverloaded(expr, "&");
      return addressOf(*expr.left);
    case ExprKind::Increment:
      return increment(expr, Role::Value);
    case ExprKind::Binary:
      return binary(expr);
    case ExprKind::Logical:
      refuseIfOverloaded(expr, spellingOf(expr.op));
      return logical(expr);
    case ExprKind::Assign:
      return assignment(expr, Role::Value);
    case ExprKind::Conditional:
      return conditional(expr, Role::Value);
    case ExprKind::Comma:
      refuseIfOverloaded(expr, ",");
      discard(*expr.left);
      return evaluate(*expr.right);
    case ExprKind::Cast:
      return cast(expr);
    case ExprKind::Sizeof:
    case ExprKind::Alignof:
      return sizeQuery(expr);
    case ExprKind::Table:
      return table(expr);
    case ExprKind::Lambda:
      return closure(expr);
    case ExprKind::List:
      for (const Expr* item : expr.items) handOver({evaluate(*item), item}, expr, Passing::ByValue);
      return unknown(m_.untracked(expr, "a list in braces that initializes nothing"));
    case ExprKind::Opaque:
      return unknown(m_.untracked(expr, "a string"));
    default:
      return derivedType(expr);
  }
}

Value Evaluator::literal(const Expr& expr) {
  const NumberLiteral& number = expr.number;
  if (number.isReal) {
    const Type* type = m_.types.typeOf(number);
    return Value::constant(type, bitsOfReal(number.real, *type));
  }
  const Type*& type = memoOf(expr).type;
  if (type == nullptr) type = expr.text.empty() ? m_.types.typeOf(number) : m_.types.builtin(expr.text);
  return Value::constant(type, fitted(number.integer, *type));
}

/// Reads a place, as C++'s lvalue-to-rvalue conversion does. An array decays to a pointer and is not read.
Value Evaluator::loaded(Value value, const Expr& at) {
  if (value.role == Role::Value) {
    value.isConst = false;
    value.category = Category::Usual;
    return value;
  }
  if (value.role == Role::Type) return unknown(m_.untracked(at, "a type that stands in place of a value"));
  if (value.isVolatile && value.type->kind != TypeKind::Array && !value.target.isLocal()) ++polls_;
  if (value.type->kind != TypeKind::Array) return m_.memory.load(value, at);
  value.type = value.type->target;
  return m_.memory.addressOf(std::move(value));
}

/// Evaluates with no thread active. That has no effect, but still gives the type and the symbolic form.
Value Evaluator::dryRun(const Expr& expr) {
  const Scoped none(m_.threads.active, {});
  return evaluate(expr);
}

Symbolic Evaluator::formOf(const Expr& expr) {
  const Scoped none(m_.threads.active, {});
  return valueOf(expr).form;
}

Value Evaluator::valueAs(const Expr& expr, const Type* type) {
  Value value = evaluate(expr);
  if (value.type->record == nullptr) return converted(loaded(std::move(value), expr), type, expr);
  // A condition may use an `explicit operator bool`.
  return initializerOf(type, {value, &expr}, type == m_.types.boolType ? Initialization::Direct : Initialization::Copy);
}

/// Like `evaluate`, but `c ? a : b`, `a = b` and `++a` give their places, so that they can be assigned to or bound.
Value Evaluator::placeOf(const Expr& expr) {
  const auto level = m_.deeper();
  if (expr.kind == ExprKind::Assign) return assignment(expr, Role::Place);
  if (expr.kind == ExprKind::Increment) return increment(expr, Role::Place);
  if (expr.kind == ExprKind::Comma) {
    refuseIfOverloaded(expr, ",");
    discard(*expr.left);
    return placeOf(*expr.right);
  }
  return expr.kind == ExprKind::Conditional ? conditional(expr, Role::Place) : evaluateNode(expr);
}

/// Like `placeOf`, but a named constant gets an object, which it otherwise does without.
Value Evaluator::lvalueOf(const Expr& expr) {
  Value value = placeOf(expr);
  if (value.category != Category::Named || !value.type->isArithmetic()) return value;
  return referenceTo(nullptr, {value, &expr});
}

/// The value, if it is known and the same in all threads. Otherwise `reason` is set to why not.
std::optional<std::uint64_t> Evaluator::constantOf(const Expr& expr, ReasonId& reason) {
  const Scoped someone(m_.threads.active, m_.threads.activeOrAll());
  const Value value = valueAs(expr, m_.types.longLongType);
  const std::optional<std::uint64_t> bits = commonBits(m_.threads, value);
  if (!bits) reason = value.unknown != 0 ? value.unknown : m_.untracked(expr, "a value that differs between threads");
  return bits;
}

std::optional<std::uint64_t> Evaluator::constantOf(const Expr& expr) {
  ReasonId ignored = 0;
  return constantOf(expr, ignored);
}

Value Evaluator::typeIn(Frame& frame, const Expr& expr) {
  const Scoped inside(frame_, &frame);
  return typeValueOf(expr);
}

Value Evaluator::typeOrValueIn(Frame& frame, const Expr& expr) {
  const Scoped inside(frame_, &frame);
  const Scoped testing(testingSignature_, true);
  const Value value = evaluate(expr);
  return value.role == Role::Type ? value : loaded(value, expr);
}

const Type* Evaluator::dryRunIn(Frame& frame, const Expr& expr) {
  const Scoped inside(frame_, &frame);
  const Scoped testing(testingSignature_, true);
  return dryRun(expr).type;
}

}  // namespace bankscope::script
