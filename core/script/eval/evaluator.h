#pragma once

#include <deque>
#include <map>

#include "script/builtins/builtins.h"
#include "script/builtins/ptx.h"
#include "script/eval/control.h"
#include "script/host/launch_finder.h"
#include "script/machine/frame.h"
#include "script/machine/kernel_arguments.h"
#include "script/syntax/program.h"

namespace bankscope::script {

/// Runs a program for all threads of a block at once, statement by statement, under a mask of the active ones. So a
/// barrier needs no switching between warps, and a value that all threads share is computed once.
///
/// Types are found as it goes, which gives templates for free. Its parts stand in the eval_*.cpp files.
class Evaluator final : private FrameEvaluator, private HostRunner, private SymbolicEvaluator {
 public:
  /// It starts as the host: one thread, which reports nothing.
  Evaluator(const Program& program, Machine& machine);

  LaunchFinder& launchFinder() { return launchFinder_; }
  /// Forgets the file's variables, as after a change of `sizeof(long)`.
  void resetFile();
  /// Turns from the host to one block.
  void startBlock(const Launch& launch, std::optional<std::uint64_t> dynamicBytes);
  KernelArguments& kernelArguments() { return kernelArguments_; }
  /// `launched` are the arguments of its launch, if it has one.
  void runKernel(const Function& kernel, std::span<const Value> templateArguments, std::span<const Argument> launched);
  void runFragment(std::span<const Stmt* const> body);

  /// Perhaps a place or a type.
  Value evaluate(const Expr& expr);
  Value valueOf(const Expr& expr) { return loaded(evaluate(expr), expr); }
  Value valueOf(const Symbol& symbol, const Expr& at) { return loaded(symbolValue(symbol, at), at); }
  const Type* typeOf(const Expr& expr) { return typeValueOf(expr).type; }
  /// Throws `Fatal` for a real.
  Value integerIndex(Value index, const Expr& at);
  /// Runs `work`, and if that ends in a `Fatal` undoes enough to go on. For the host alone.
  void attempt(const std::function<void()>& work);

  /// The innermost loop that is running, or else the statement.
  TokenSpan position() const { return runningLoop_ != nullptr ? TokenSpan::of(runningLoop_->span.begin) : position_; }

 private:
  /// What was looked up for a node by its text, once.
  struct Memo {
    bool lookedUp = false;
    const Type* type = nullptr;
    const Value* value = nullptr;
    Builtin builtin;
    Member member;
  };
  struct Call {
    Exit returning;
    /// Null until an `auto` function has returned.
    const Type* resultType = nullptr;
    /// A scalar, a reference's place, or each scalar of a struct.
    std::vector<Value> result;
    /// Those whose result depends on an unknown condition.
    ThreadMask unsure;
    bool returnsPlace = false;
    bool isKernel = false;
  };
  /// How code that cannot be followed takes an argument.
  enum class Passing : std::uint8_t { ByValue, MaybeByReference };
  struct LoopRun;

  // What the parts in resolve/, host/ and compiler/ may ask of the evaluator.
  Value typeIn(Frame& frame, const Expr& expr) override;
  Value valueIn(Frame& frame, const Expr& expr) override;
  Value typeOrValueIn(Frame& frame, const Expr& expr) override;
  const Type* dryRunIn(Frame& frame, const Expr& expr) override;
  void runOnHost(std::span<const Stmt* const> statements) override;
  void runOnHost(const Function& function) override;
  Symbolic formOf(const Expr& expr) override;
  std::optional<std::uint64_t> constantOf(const Expr& expr) override;
  const Value* slotOf(const Symbol& variable) override;

  // evaluator.cpp
  Memo& memoOf(const Expr& expr);
  Value evaluateNode(const Expr& expr);
  Value literal(const Expr& expr);
  Value loaded(Value value, const Expr& at);
  Value dryRun(const Expr& expr);
  Value valueAs(const Expr& expr, const Type* type);
  Value placeOf(const Expr& expr);
  Value unknown(ReasonId reason, ObjectId target = {}) {
    return Value::unknownOf(m_.types.unknownFor(reason), reason, target);
  }
  std::optional<std::uint64_t> constantOf(const Expr& expr, ReasonId& reason);

  // eval_names.cpp
  Value named(const Expr& expr);
  Value undeclared(const Expr& expr, Cause cause);
  Cause causeFor(const Expr& name, Cause ifPlain) const;
  Frame* frameOf(const FrameDescriptor* descriptor);
  Value symbolValue(const Symbol& symbol, const Expr& at);
  Value functionValue(const Symbol& symbol, const Expr& at);
  Value closure(const Expr& expr);
  Value slotIn(Frame& frame, const Symbol& symbol, const Expr& at);
  Value scoped(const Expr& expr);
  std::vector<Value> templateArguments(const Expr& name);
  Frame& instanceOf(const FrameDescriptor& descriptor, const Expr& at);

  // eval_types.cpp
  Value derivedType(const Expr& expr);
  Value typeValueOf(const Expr& expr);
  std::uint32_t alignmentOf(const Expr* expr, ReasonId& reason);
  const Type* recordType(const Record& primary, const Expr& at);
  void layOut(Type& type);

  // eval_operators.cpp
  Value unary(const Expr& expr);
  Value binary(Operator op, const Expr& at, const Value& left, const Value& right);
  Value binary(const Expr& expr);
  Value onRecords(Operator op, const Expr& at, const Value& left, const Value& right);
  Value assignment(const Expr& expr, Role wanted);
  Value increment(const Expr& expr, Role wanted);
  Value cast(const Expr& expr);
  Value converted(Value value, const Type* type, const Expr& at);
  Value sizeQuery(const Expr& expr);
  void assign(const Value& target, const Value& value, const Expr& at);

  // eval_places.cpp
  Value member(const Value& object, std::string_view name, const Expr& at);
  Value addressOf(const Expr& operand);
  Value subscript(const Expr& expr);
  Value dereference(const Value& operand, const Expr& at);
  Value boundPart(const Expr& expr);
  Value length(const Expr& expr);

  // eval_variables.cpp
  void declare(const Variable& variable, Space space);
  Value define(const Variable& variable, Argument given, Frame* giver, Space space);
  Value initialValue(const Variable& variable, const Type* type, const Argument& given);
  Value uninitialized(const Variable& variable, const Type* type, Space space);
  Value sharedVariable(const Variable& variable);
  const Type* completed(const Type* type, const Argument& given);
  Value referenceTo(const Type* type, const Argument& given);
  Value carved(Value address, const Variable* variable);

  // eval_initializers.cpp
  Argument argumentFrom(const Expr& expr);
  std::vector<Argument> argumentsOf(const Expr& expr, std::span<const Function* const> callees = {});
  Value construct(const Type* type, std::span<const Argument> arguments, const Expr& at);
  void initialize(const Value& place, const Argument& given);
  void initializeFromList(const Value& place, std::span<const Argument> items, const Expr& at);
  void fill(const Value& place, std::span<const Argument>& items, const Expr& list);
  void initializeByDefault(const Value& place, const Expr& at, std::uint64_t first = 0);
  void initializeMembers(const Value& place, const Function* constructor, const Expr& at, std::size_t first = 0);

  // eval_calls.cpp
  Value call(const Expr& expr);
  Value callMember(const Expr& expr);
  Value callValue(const Value& callee, const Expr& expr);
  std::optional<Value> callOperator(std::string_view name, std::span<const Argument> operands, const Expr& at);
  std::optional<Value> callOverloads(const Overloads& overloads, std::span<const Argument> arguments, const Expr& at);
  Value requiredOperator(std::string_view name, std::span<const Argument> operands, const Expr& at);
  std::optional<Value> callAssociated(std::string_view name, std::span<const Argument> arguments, const Expr& at);
  Value callBuiltin(const Builtin& builtin, std::span<const Argument> arguments, const Expr& expr);
  Value invoke(const Function& function, Frame& frame, std::span<const Argument> arguments, const Expr& at);
  void runBody(const Function& function, Call& call);
  void returnFrom(const Stmt& stmt);
  std::vector<Value> returnedParts(const Expr& expr);
  Value resultOf(const Call& call);
  Value launch(const Expr& expr);

  // eval_outside.cpp
  Value callOutside(const Expr& expr, std::span<const Argument> arguments, const Value& object);
  void reportOutsideCall(const Expr& expr, ObjectId reached);
  void handOverClosure(const Type& closure, const Expr& at);
  Value reachableThrough(const Value& value, const Expr& at);
  ObjectId handOver(const Argument& argument, const Expr& call, Passing passing);
  void skip(const Stmt& stmt);

  // eval_statements.cpp
  void execute(const Stmt& stmt);
  void executeNode(const Stmt& stmt);
  void discard(const Expr& expr);
  void runAsm(const Stmt& stmt);

  // eval_branches.cpp
  void ifStatement(const Stmt& stmt);
  void switchStatement(const Stmt& stmt);
  Value conditional(const Expr& expr, Role wanted);
  Value logical(const Expr& expr);
  Value table(const Expr& expr);

  // eval_loops.cpp
  void loop(const Stmt& stmt);
  bool testLoop(LoopRun& run);
  void runRound(LoopRun& run);
  void labelRound(const LoopRun& run);
  void runBodyWithExits(LoopRun& run);
  void cutShort(LoopRun& run, const ThreadMask& threads, ReasonId reason, const Expr& condition);

  const Program& program_;
  Machine& m_;
  std::deque<Memo> memos_;
  /// By `Expr::id`.
  std::vector<Memo*> memoIndex_;
  Frame file_;
  Frame* frame_ = &file_;
  /// One for each depth of call.
  std::deque<Frame> callFrames_;
  int callDepth_ = 0;
  /// The frames that types point to, which must outlive their call: those of kernels, lambdas and function values. A
  /// lambda has one for each depth of call, so that recursion does not overwrite its captures.
  std::map<std::pair<const void*, int>, Frame> lastingFrames_;
  std::map<InstanceKey, Value> sharedVariables_;
  ThreadVariables threadVariables_;
  KernelArguments kernelArguments_{m_};
  std::unordered_map<const Asm*, std::vector<PtxInstruction>> ptx_;

  Call outermost_{.isKernel = true};
  Call* call_ = &outermost_;
  /// For a `break` or `continue` outside all loops.
  Exit nowhere_;
  Exits exits_{&nowhere_, &nowhere_, &outermost_.returning};
  const Stmt* runningLoop_ = nullptr;
  TokenSpan position_;
  /// The expression whose value nothing uses.
  const Expr* discarded_ = nullptr;
  /// Where pointers into the dynamic allocation name arrays: the kernel's own body.
  const FrameDescriptor* kernelDescriptor_ = program_.fileScope->descriptor;

  Templates templates_{m_, *this};
  OverloadResolver resolver_{m_, templates_, *this};
  LaunchFinder launchFinder_{program_, m_, resolver_, file_, *this};
  CompilerModel compiler_{program_, m_, *this};
};

}  // namespace bankscope::script
