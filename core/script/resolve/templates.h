#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "script/machine/frame.h"
#include "script/machine/machine.h"
#include "script/resolve/patterns.h"

namespace bankscope::script {

/// All that templates and overload resolution need from the evaluator. Each function evaluates an expression with its
/// names looked up in `frame`, which holds the template arguments that are being tried.
class FrameEvaluator {
 public:
  virtual ~FrameEvaluator() = default;

  /// The result always has `Role::Type`.
  virtual Value typeIn(Frame& frame, const Expr& expr) = 0;
  /// For a template argument, which may be either.
  virtual Value typeOrValueIn(Frame& frame, const Expr& expr) = 0;
  /// Finds the type with no thread active, so that the expression has no effect and reports nothing.
  virtual const Type* dryRunIn(Frame& frame, const Expr& expr) = 0;
};

/// Identifies a declaration together with the template arguments in force around it.
using InstanceKey = std::vector<std::uint64_t>;
InstanceKey instanceKeyOf(const void* declaration, const Frame* frame);

/// The definition that a variable template or an alias template has for some arguments.
struct VariableInstance {
  const Symbol* symbol = nullptr;
  Frame* frame = nullptr;
  /// Set in place of the others if the choice among specializations is not certain.
  ReasonId unknown = 0;
};

/// The explicit specialization that a call of a function template runs.
struct FunctionInstance {
  /// Null if none applies.
  const Function* special = nullptr;
  bool certain = true;
};

/// Binds and deduces template arguments, chooses specializations, and owns the instances.
///
/// No syntax tree is ever copied. An instance is a `Frame` whose slots hold the template's arguments, and the one tree
/// is evaluated in that frame. A slot is filled from the first of three sources that has a value for it: `bind`,
/// `deduceFromCall` and `complete`. For `template <int N, class T, int PAD = 1> void f(T* p)` called as `f<8>(floats)`,
/// they give N = 8, T = float and PAD = 1.
///
/// A choice goes ahead only where it is certain. Each test gives a `Verdict`, and a `Maybe` that could change the
/// choice makes the result unknown.
class Templates {
 public:
  Templates(Machine& machine, FrameEvaluator& evaluator) : m_(machine), evaluator_(evaluator) {}

  /// Gives the frame's template parameters the arguments written in angle brackets. One without a type is skipped.
  void bind(Frame& frame, std::span<const Value> given);
  /// Gives the parameters that are still open the values that the call's arguments imply. Returns `No` if the arguments
  /// do not fit, and `Maybe` if some parameter is left open that C++ might deduce.
  Verdict deduceFromCall(const Function& function, std::span<const Argument> arguments, Frame& frame);
  /// Fills in default arguments. If a parameter has none, it becomes unknown and the result is false.
  bool complete(Frame& frame);

  /// Whether the function's signature is valid with the template arguments in `frame`. If not, as `std::enable_if`
  /// arranges, C++ drops the function from the overloads.
  Verdict isEnabled(const Function& function, Frame& frame);
  /// The reason for what surely does not exist, such as a missing member or a pointer to a reference. It marks all that
  /// is made from it as ill-formed.
  ReasonId illFormed(const Expr& at);
  bool isIllFormed(const Value& value) const;

  /// The frame of a struct, alias or variable template for these arguments. Equal arguments give the same frame.
  Frame& instantiate(const FrameDescriptor& descriptor, Frame* outer, std::span<const Value> arguments);

  /// Chooses among the explicit specializations in `overloads`, for the template arguments in `frame`.
  FunctionInstance specializeFunction(const Function& primary, Frame& frame,
                                      std::span<const Function* const> overloads);
  /// Takes the most specialized of the specializations that fit, or else the primary template. `general` is the primary
  /// template's frame, from `instantiate`.
  VariableInstance specializeVariable(const Symbol& primary, Frame& general, const Expr& at);
  /// Points a new struct type at its specialization, by the same rule. If that is not certain, the type becomes unknown
  /// and the result is false.
  bool specializeRecord(Type& type, const Expr& at);

 private:
  struct Deduction;
  struct Specialization;

  void bindOne(Frame& frame, const TemplateParameter& parameter, Value value);

  // deduction.cpp
  void deduce(const Expr& pattern, Value actual, Deduction& deduction);
  void deduceParameter(std::size_t index, const Value& actual, Deduction& deduction);
  void deduceThrough(const Expr& pattern, const Value& actual, Deduction& deduction);
  void deduceFromInstance(const Expr& pattern, const Type& type, Deduction& deduction);
  Verdict matches(std::span<const Expr* const> pattern, const Frame& general, Frame& trial);

  // specializations.cpp
  Verdict takesDefaults(const Frame& instance, std::size_t first);
  Verdict hasSameSignature(const Function& special, Frame& trial, const Function& primary, Frame& frame);
  void tryOn(Specialization& candidate, const Frame& general);
  ReasonId choose(std::vector<Specialization>& candidates, const Frame& general, const Expr& at);

  Value unknown(ReasonId reason) { return Value::unknownOf(m_.types.unknownFor(reason), reason); }

  Machine& m_;
  FrameEvaluator& evaluator_;
  std::map<InstanceKey, Frame> instances_;
  std::set<ReasonId> illFormed_;
};

}  // namespace bankscope::script
