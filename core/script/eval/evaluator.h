#pragma once

#include <deque>
#include <map>

#include "script/builtins/builtins.h"
#include "script/builtins/ptx.h"
#include "script/eval/contraction.h"
#include "script/eval/control.h"
#include "script/eval/loop_forecast.h"
#include "script/host/launch_finder.h"
#include "script/machine/frame.h"
#include "script/machine/kernel_arguments.h"
#include "script/syntax/program.h"
#include "script/unseen/text_search.h"
#include "script/unseen/variable_uses.h"

namespace bankscope::script {

/// One instance of a kernel, without its body.
struct KernelSignature {
  std::vector<Value> templateArguments;
  std::vector<const Type*> parameters;
};

/// Runs a program for all threads of a block at once, statement by statement, under a mask of the active threads. So a
/// barrier needs no switching between warps, and a value that all threads share is computed only once.
///
/// How to read it: `execute` (eval_statements.cpp) and `evaluateNode` (evaluator.cpp) switch on the kind of node, and
/// each case leads to one of the eval_*.cpp files listed below. Read values/value.h first, and keep three things in
/// mind.
///
/// - An expression gives a number, a place (an lvalue) or a type. `evaluate` returns any of them, and `loaded` reads a
///   place. Reading or writing a place in shared memory is what records a request.
/// - There is no separate type checker. Types are found while the code runs, so a template is ordinary code whose frame
///   holds its arguments. To get only a type, `dryRun` evaluates with no thread active.
/// - A value may be unknown, such as one read from global memory. That is reported only once a shared access depends on
///   it. control.h says how a branch on such a value is run.
///
/// Four parts stand alone, and call back only through this class's three interfaces: `Templates` and `OverloadResolver`
/// in resolve/, `LaunchFinder` in host/, and `CompilerModel` in compiler/.
class Evaluator final : private FrameEvaluator, private HostRunner, private SymbolicEvaluator {
 public:
  /// It starts in host mode, for settings and host code. There it has one thread and reports nothing.
  Evaluator(const Program& program, Machine& machine);

  LaunchFinder& launchFinder() { return launchFinder_; }
  /// Forgets the values of all file-level variables, which may be out of date, as after a change of `sizeof(long)`.
  void resetFile();
  /// Leaves host mode, and sets up the threads of one block.
  void startBlock(const Launch& launch, std::optional<std::uint64_t> dynamicBytes);
  /// Makes the threads' indices, the block's shape and the arguments unknown, as they are to a compiler.
  void forgetLaunch();
  KernelArguments& kernelArguments() { return kernelArguments_; }
  /// `launched` holds the arguments that the host's launch passes. It is empty if no launch was found.
  void runKernel(const Function& kernel, std::span<const Value> templateArguments, std::span<const Argument> launched);
  /// Works out the instance that `runKernel` would run.
  KernelSignature signatureOf(const Function& kernel, std::span<const Value> templateArguments,
                              std::span<const Argument> launched);
  /// Evaluates a type or a constant of the kernel's heading, in the instance that `signatureOf` last worked out.
  Value inHeadingOf(const Function& kernel, const Expr& expr) {
    return typeOrValueIn(lastingFrames_.at({&kernel, 0}), expr);
  }
  /// Runs statements that stand outside any function, as if they were a kernel's body.
  void runFragment(std::span<const Stmt* const> body);

  /// The result may be a place or a type. `valueOf` also reads the place.
  Value evaluate(const Expr& expr);
  Value valueOf(const Expr& expr) { return loaded(evaluate(expr), expr); }
  Value valueOf(const Symbol& symbol, const Expr& at) { return loaded(symbolValue(symbol, at), at); }
  const Type* typeOf(const Expr& expr) { return typeValueOf(expr).type; }
  /// Converts a subscript to a 64-bit integer. Throws `Fatal` if it is a floating-point number.
  Value integerIndex(Value index, const Expr& at);
  /// Runs `work`, and swallows any `Fatal` that it throws. Use it only in host mode, where an error just means that
  /// some value stays unknown.
  void attempt(const std::function<void()>& work);

  /// Where to report an error that has no place of its own, such as a limit: at the innermost running loop, or else at
  /// the running statement.
  TokenSpan position() const { return runningLoop_ != nullptr ? TokenSpan::of(runningLoop_->span.begin) : position_; }

 private:
  /// Caches what an expression's text refers to, so that a loop does not look it up in every round.
  struct Memo {
    bool lookedUp = false;
    const Type* type = nullptr;
    const Value* value = nullptr;
    Builtin builtin;
    Member member;
  };
  /// One running call of a function.
  struct Call {
    Exit returning;
    /// For a function that returns `auto`, this is null until its first `return`.
    const Type* resultType = nullptr;
    /// Those that its result is declared with, which only a struct keeps.
    Qualifiers resultQualifiers;
    /// What has been returned so far: one scalar, the place that a reference refers to, or each scalar of a struct.
    std::vector<Value> result;
    /// The threads whose result depends on an unknown condition.
    ThreadMask unsure;
    /// The objects on the stack from this one on are its own.
    std::size_t firstObject = 0;
    const Function* function = nullptr;
    bool returnsPlace = false;
    bool isKernel = false;
    /// The caller does not use the result.
    bool isDiscarded = false;
  };
  /// How a function whose body we cannot see is taken to receive an argument.
  enum class Passing : std::uint8_t {
    ByValue,
    /// A variable may be changed. An element of shared memory is taken to be loaded, and its contents may be changed.
    LoadedOrByReference,
    /// An element of shared memory is handed over itself, so how it is accessed is unknown.
    MaybeByReference,
  };
  /// Whether an initialization may use `explicit` constructors and conversion operators, as `T x(y)` and a cast may.
  enum class Initialization : std::uint8_t { Copy, Direct };
  struct LoopRun;

  // What the parts in resolve/, host/ and compiler/ may ask of the evaluator.
  Value typeIn(Frame& frame, const Expr& expr) override;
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
  Value lvalueOf(const Expr& expr);
  /// Reports C++ that is not modelled, if any thread runs it.
  void refuse(const Expr& at, std::string_view what) {
    if (m_.threads.active.any()) m_.reporter.unsupported(m_.reporter.visible(at).span, what);
  }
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
  Value slotIn(Frame& frame, const Symbol& symbol, const Expr& at);
  Value instanceValue(const Symbol& symbol, const Expr& at);
  Value scoped(const Expr& expr);
  Value missingMember(const Type& outer, const Expr& at);
  std::vector<Value> templateArguments(const Expr& name);
  Frame& instanceOf(const FrameDescriptor& descriptor, std::span<const Value> arguments);

  // eval_lambdas.cpp
  Value closure(const Expr& expr);
  Value capturedCopy(const Value& variable, const Expr& lambda);
  void checkCaptures(const Value& closure, const Expr& at);
  void endCaptures(const Function& function);

  // eval_types.cpp
  Value derivedType(const Expr& expr);
  Value typeValueOf(const Expr& expr);
  std::uint32_t alignmentOf(const Expr* expr, ReasonId& reason);
  Value declaredTypeOf(const Expr& operand);
  Value recordType(const Record& primary, const Expr& at);
  void layOut(Type& type, const Expr& at);
  bool inheritsOuterName(const Type& type);

  // eval_enums.cpp
  Value enumType(const Symbol& symbol);
  void setEnumerators(Type& type, Frame& frame);

  // eval_operators.cpp
  Value unary(const Expr& expr);
  Value binary(Operator op, const Expr& at, const Value& left, const Value& right);
  Value binary(const Expr& expr);
  Value onRecords(Operator op, const Expr& at, const Value& left, const Value& right);
  Value assignedObject(const Expr& expr, const Type* type, const Argument& given);
  Value assignment(const Expr& expr, Role wanted);
  Value increment(const Expr& expr, Role wanted);
  std::optional<Value> assignRecord(const Expr& expr, const Argument& target, const Argument& given);
  Value sizeQuery(const Expr& expr);
  void assign(const Value& target, const Value& value, const Expr& at);
  bool mayBeOverloaded(const Value& operand) const;
  void refuseIfOverloaded(const Expr& expr, std::string_view name);

  // eval_conversions.cpp
  Value cast(const Expr& expr);
  Value initializerOf(const Type* type, const Argument& given, Initialization how = Initialization::Copy);
  Value converted(Value value, const Type* type, const Expr& at);
  Value copied(const Argument& given);
  std::optional<Value> callConversion(const Value& object, const Type* type, const Expr& at,
                                      Initialization how = Initialization::Copy);

  // eval_places.cpp
  Value field(const Value& object, const Member& member, const Expr& at);
  Value indexOf(const Expr& expr);
  Value member(const Value& object, std::string_view name, const Expr& at);
  Value addressOf(const Expr& operand);
  Value subscript(const Expr& expr);
  Value dereference(const Value& operand, const Expr& at);
  Value boundPart(const Expr& expr);
  Value length(const Expr& expr);

  // eval_variables.cpp
  void declare(const Variable& variable, Space space);
  Value define(const Variable& variable, Argument given, Frame* giver, Space space);
  Value staticVariable(const Variable& variable);
  Value bindReference(const Variable& variable, const Type* type, const Argument& given);
  Value initialized(const Variable& variable, const Value& declared, Argument given, Space space, Initialization how);
  Value newObject(const Type* type, const Argument& given, Space space);
  Value initialValue(const Variable& variable, const Type* type, const Argument& given, Initialization how);
  Value uninitialized(const Variable& variable, const Type* type, Space space);
  Value sharedVariable(const Variable& variable);
  const Type* completed(const Type* type, const Argument& given);
  Value referenceTo(const Type* type, const Argument& given, Space space = Space::Stack);
  Value carved(Value address, const Variable* variable);

  // eval_initializers.cpp
  Argument argumentFrom(const Expr& expr);
  std::vector<Argument> argumentsOf(const Expr& expr, std::span<const Function* const> callees = {});
  Value construct(const Type* type, std::span<const Argument> arguments, const Expr& at,
                  Initialization how = Initialization::Direct);
  void initialize(const Value& place, const Argument& given);
  void initializeFromList(const Value& place, std::span<const Argument> items, const Expr& at,
                          Initialization how = Initialization::Direct);
  bool runConstructor(const Value& place, std::span<const Argument> items, const Expr& at, Initialization how);
  void giveUpInitializing(const Value& place, std::span<const Argument> items, const Expr& at);
  bool lacksBraces(const Type& type, const Argument& item);
  void skipItemsOf(const Type& type, std::span<const Expr* const>& items);
  bool convertInto(const Value& place, const Argument& item, const Expr& at, Initialization how);
  void fill(const Value& place, std::span<const Argument>& items, const Expr& list);
  void initializeByDefault(const Value& place, const Expr& at, std::uint64_t first = 0);
  void initializeMembers(const Value& place, const Function* constructor, const Expr& at, std::size_t first = 0);

  // eval_overloads.cpp
  std::optional<Overloads> overloadsNamed(const Expr& callee);
  void addAssociated(Overloads& overloads, std::string_view name, const Type* type);
  std::optional<Value> callOperator(std::string_view name, std::span<const Argument> operands, const Expr& at);
  Value requiredOperator(std::string_view name, std::span<const Argument> operands, const Expr& at);
  Frame& frameForCall();
  std::optional<Value> callOverloads(const Overloads& overloads, std::span<const Argument> arguments, const Expr& at);
  Value uncertainCall(std::span<const Argument> arguments, const Value& object, const Expr& at,
                      Choice::Outcome why = Choice::Outcome::Uncertain);

  // eval_calls.cpp
  Value call(const Expr& expr);
  Value callMember(const Expr& expr);
  Value callValue(const Value& callee, const Expr& expr);
  Value passedOn(const Expr& expr, Value argument);
  Value callBuiltin(const Builtin& builtin, std::span<const Argument> arguments, const Expr& expr);
  Value invoke(const Function& function, Frame& frame, std::span<const Argument> arguments, const Expr& at);
  void declareResult(const Function& function, Call& call);
  void passArguments(const Function& function, std::span<const Argument> arguments, Frame* caller);
  void deduceResult(const Function& function, Call& call, std::span<const Argument> arguments, Frame* caller);
  void runBody(const Function& function, Call& call);
  void returnFrom(const Stmt& stmt);
  std::vector<Value> returnedParts(const Expr& expr);
  Value returnedValue(Argument given);
  Value resultOf(const Call& call);
  Value launch(const Expr& expr);

  // eval_outside.cpp
  Value callOutside(const Expr& expr, std::span<const Argument> arguments, const Value& object);
  Value fetchTexture(const Expr& expr, std::span<const Argument> arguments);
  bool reportOutsideCall(const Expr& expr, const Type* object, ObjectId reached);
  void noteUnseenBarrier(TokenSpan at, std::string_view what);
  std::span<const Token> nameOfUnknown(const Type* type) const;
  Passing passingTo(const Expr& call, std::size_t place);
  bool isCastTo(const Type* type) const;
  Value constructOutside(const Type* type, std::span<const Argument> arguments, const Expr& at);
  bool callsOutside(const Expr& expr, const Value& left, const Value& right, bool isForEffect) const;
  Value operatorOutside(const Expr& expr, const Value& left, const Value& right, bool isForEffect);
  void refuseIfSuspect(const Value& pointer, const Expr& at);
  void loseAddress(const Value& pointer, const Expr& at);
  void handOverClosure(const Type& closure, const Expr& at);
  OwnEffects giveUpCaptures(const Type& closure, ReasonId reason);
  void forgetLvalues(const Expr& argument, std::string_view callee);
  void forgetArgument(const Value& place, const Expr& argument, std::string_view callee);
  void forgetIfChangedElsewhere(const Variable& variable, const Value& place);
  Value reachableThrough(const Value& value, const Expr& at);
  ObjectId handOver(const Argument& argument, const Expr& call, Passing passing);
  void skip(const Stmt& stmt);

  // eval_statements.cpp
  void execute(const Stmt& stmt);
  void executeNode(const Stmt& stmt);
  void block(const Stmt& stmt);
  void discard(const Expr& expr);
  void runAsm(const Stmt& stmt);

  // eval_branches.cpp
  void ifStatement(const Stmt& stmt);
  void switchStatement(const Stmt& stmt);
  Value conditional(const Expr& expr, Role wanted);
  void takeEither(Value& result, const Value& ifTrue, const Value& condition, const ThreadMask& unsure);
  Value logical(const Expr& expr);
  Value table(const Expr& expr);

  // eval_loops.cpp
  void loop(const Stmt& stmt);
  bool testLoop(LoopRun& run);
  void runRound(LoopRun& run);
  void labelRound(const LoopRun& run);
  void runBodyWithExits(LoopRun& run);
  void exploreLaterRounds(LoopRun& run);
  void noteSpinWait(const LoopRun& run);
  void cutShort(LoopRun& run, const ThreadMask& threads, ReasonId reason, const Expr& condition);

  const Program& program_;
  Machine& m_;
  std::deque<Memo> memos_;
  /// Indexed by `Expr::id`. An entry is null until that expression needs a memo.
  std::vector<Memo*> memoIndex_;
  /// Holds the file-level variables and constants.
  Frame file_;
  /// The frame in which names are looked up now.
  Frame* frame_ = &file_;
  /// There is one frame for each depth of call, and it is reused, so that a call allocates nothing.
  std::deque<Frame> callFrames_;
  int callDepth_ = 0;
  /// The frames that types point to, which must outlive their call: those of kernels and function values.
  std::map<std::pair<const void*, int>, Frame> lastingFrames_;
  /// A lambda's copies of the frames around it, innermost first. It has these for each depth of call, so that recursion
  /// does not overwrite its captures.
  std::map<std::pair<const Expr*, int>, std::deque<Frame>> captures_;
  /// A `__shared__` or `static` variable is made once for each template instance, however often its declaration runs.
  std::map<InstanceKey, Value> lastingVariables_;
  std::map<InstanceKey, Type*> enumTypes_;
  ThreadVariables threadVariables_;
  KernelArguments kernelArguments_{m_};
  std::unordered_map<const Asm*, std::vector<PtxInstruction>> ptx_;

  /// Stands in for the call while statements outside any function run.
  Call outermost_{.isKernel = true};
  Call* call_ = &outermost_;
  /// The target of a `break` or `continue` that stands outside all loops.
  Exit nowhere_;
  Exits exits_{&nowhere_, &nowhere_, &outermost_.returning};
  const Stmt* runningLoop_ = nullptr;
  LoopForecast forecast_{m_};
  Contraction contraction_{m_};
  /// Counts the reads that can see what another thread stores meanwhile: volatile loads, and atomics whose result is
  /// used.
  std::uint64_t polls_ = 0;
  /// Set while a pattern or a signature is evaluated for resolve/, to learn whether it is valid.
  bool testingSignature_ = false;
  /// How often each definition that is worked out on first use has been begun and not ended.
  std::map<std::pair<const Frame*, const Symbol*>, int> beingDefined_;
  bool deducingResult_ = false;
  bool exploringRounds_ = false;
  TokenSpan position_;
  /// The running expression whose value is thrown away. It matters for atomics and for calls of unseen functions.
  const Expr* discarded_ = nullptr;
  /// Only the kernel's own variables give names to parts of the dynamic allocation, not those of its helpers. See
  /// `carved`.
  const FrameDescriptor* kernelDescriptor_ = program_.fileScope->descriptor;

  /// A host function is being run by itself, so other host code may have run before it.
  bool inHostFunction_ = false;

  TextSearch textSearch_{program_, m_.reporter.stream()};
  VariableUses variableUses_{program_, m_.reporter.stream()};
  Templates templates_{m_, *this};
  OverloadResolver resolver_{m_, templates_, *this};
  LaunchFinder launchFinder_{program_, m_, resolver_, file_, *this};
  CompilerModel compiler_{program_, m_, *this};
};

}  // namespace bankscope::script
