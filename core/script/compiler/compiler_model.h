#pragma once

#include <optional>

#include "script/machine/machine.h"
#include "script/syntax/program.h"

namespace bankscope::script {

// What nvcc would know about the code at compile time: which branches it folds, how far it unrolls a loop, and which
// addresses it can relate to each other. The evaluator tells these classes what it is running, and they annotate the
// requests for the estimate of the count as compiled. Nothing here changes an address or the count as written.
//
// The estimate merges or drops accesses only as far as a compiler could, which depends on their regions. A region is
// an arm of a branch, or one pass through a loop's body, that is still there after compilation.

/// All that the model needs from the evaluator. Names are looked up in the frame that is running.
class SymbolicEvaluator {
 public:
  virtual ~SymbolicEvaluator() = default;

  /// What a compiler knows of the expression's value. The expression is not run.
  virtual Symbolic formOf(const Expr& expr) = 0;
  /// Its value, if that is known and the same in all threads.
  virtual std::optional<std::uint64_t> constantOf(const Expr& expr) = 0;
  /// The place of a variable, or null if it is not in reach.
  virtual const Value* slotOf(const Symbol& variable) = 0;
};

/// Whether a compiler knows how many rounds a loop runs.
enum class TripCount : std::uint8_t { Constant, Runtime };

/// Decides how loops are unrolled, and keeps the symbolic form of each variable to what a compiler could prove.
class CompilerModel {
 public:
  CompilerModel(const Program& program, Machine& machine, SymbolicEvaluator& evaluator)
      : program_(program), m_(machine), evaluator_(evaluator) {}

  /// Call this where the paths through `stmt` meet again. After `if (c) i += 4;` a compiler no longer knows how `i`
  /// relates to its old value, though it still knows that a multiple of 4 stays one.
  void joinAfter(const Stmt& stmt) {
    if (stmt.firstAssignment != stmt.endAssignment) renewForms(stmt, 0);
  }
  /// A floating-point division by a variable compiles to a call, and no access is moved across a call.
  void noteRealDivision(const Value& divisor) {
    if (!divisor.form.isConstant()) m_.recorder.jump();
  }
  /// A bit for each byte of a struct variable that the script goes on to use, since a compiler does not load the rest.
  /// After `float4 v = tile[i];` that is bytes 0 to 3 if only `v.x` is ever named, and all of them if `v` stands alone.
  static std::uint16_t usedBytesOf(const Variable& variable, const Type& type);

  /// How many rounds of the loop stand one after another in the compiled code, or 0 if it is unrolled completely.
  std::uint64_t unrollFactor(const Stmt& loop, TripCount trips);
  /// Call this before the first round of a loop with run-time bounds.
  Unrolling unrollingOf(const Stmt& loop, std::uint64_t factor);
  /// The trip count of a `do` loop, which has to be judged before its condition is first run.
  TripCount tripCountOf(const Stmt& loop);
  /// Call this at the top of each pass through a compiled loop that does `rounds` rounds at a time.
  void joinAtLoopTop(const Stmt& loop, std::uint64_t rounds) { renewForms(loop, rounds); }

 private:
  int zerosAfter(const Assignment& change, const Value& value, std::uint64_t rounds);
  void renewForms(const Stmt& stmt, std::uint64_t rounds);

  const Program& program_;
  Machine& m_;
  SymbolicEvaluator& evaluator_;
  std::uint32_t loopRuns_ = 0;
};

/// Remembers which regions are open, so that all that are opened later can be closed together. That is needed at the
/// end of a function, a round or a `switch`, since a conditional exit opens a region that lasts until there.
class RegionMark {
 public:
  explicit RegionMark(Recorder& recorder) : recorder_(recorder), depth_(recorder.regionDepth()) {}

  void closeLaterRegions() const { recorder_.closeRegionsTo(depth_); }

 private:
  Recorder& recorder_;
  std::size_t depth_;
};

/// One run of an `if`, `switch`, `?:`, `&&` or `||`. A compiler folds a constant condition away, so that its arms are
/// straight-line code. Otherwise each arm is a region.
class CompiledBranch {
 public:
  CompiledBranch(Recorder& recorder, const Value& condition)
      : recorder_(recorder), start_(recorder), folded_(condition.form.isConstant()) {}

  bool isFolded() const { return folded_; }
  void enterArm() const {
    if (!folded_) recorder_.openArm();
  }
  void leaveArm() const {
    if (!folded_) start_.closeLaterRegions();
  }
  /// Even in a folded `switch`, a conditional `break` may have opened a region.
  void leaveCase() const { start_.closeLaterRegions(); }

 private:
  Recorder& recorder_;
  RegionMark start_;
  bool folded_;
};

/// One run of a loop. It counts as completely unrolled for as long as its condition is a constant to the compiler. From
/// the first test that is not, each group of `unrollFactor` rounds is a region.
class CompiledLoop {
 public:
  CompiledLoop(CompilerModel& model, Recorder& recorder, const Stmt& loop);

  /// Call this with the condition's value each time that it is tested.
  void noteCondition(const Value& condition) {
    if (trips_ == TripCount::Constant && !condition.form.isConstant()) becomeRuntime();
  }
  void startRound(std::uint64_t round) {
    if (factor_ != 0 && round % factor_ == 0) startPass();
  }
  void finish();

 private:
  void becomeRuntime();
  void startPass();

  CompilerModel& model_;
  Recorder& recorder_;
  const Stmt& loop_;
  RegionMark start_;
  TripCount trips_ = TripCount::Constant;
  std::uint64_t factor_;
  Unrolling unrolling_;
};

}  // namespace bankscope::script
