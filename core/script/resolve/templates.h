#pragma once

#include <map>
#include <span>
#include <vector>

#include "script/machine/frame.h"
#include "script/machine/machine.h"

namespace bankscope::script {

/// All that templates and overload resolution need from the evaluator. Each function evaluates an expression with its
/// names looked up in `frame`, which holds the template arguments that are being tried.
class FrameEvaluator {
 public:
  virtual ~FrameEvaluator() = default;

  /// The result always has `Role::Type`.
  virtual Value typeIn(Frame& frame, const Expr& expr) = 0;
  virtual Value valueIn(Frame& frame, const Expr& expr) = 0;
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
  /// Set in place of the others if the choice among specializations depends on an unknown argument.
  ReasonId unknown = 0;
};

/// Binds and deduces template arguments, chooses specializations, and owns the instances.
///
/// No syntax tree is ever copied. An instance is a `Frame` whose slots hold the template's arguments, and the one tree
/// is evaluated in that frame. A slot is filled from the first of three sources that has a value for it: `bind`,
/// `deduceFromCall` and `complete`. For `template <int N, class T, int PAD = 1> void f(T* p)` called as `f<8>(floats)`,
/// they give N = 8, T = float and PAD = 1.
class Templates {
 public:
  Templates(Machine& machine, FrameEvaluator& evaluator) : m_(machine), evaluator_(evaluator) {}

  /// Gives the frame's template parameters the arguments written in angle brackets. One without a type is skipped.
  void bind(Frame& frame, std::span<const Value> given);
  /// Gives the parameters that are still open the values that the call's arguments imply.
  void deduceFromCall(const Function& function, std::span<const Argument> arguments, Frame& frame);
  /// Fills in default arguments. If a parameter has none, it becomes unknown and the result is false.
  bool complete(Frame& frame);

  /// Whether a specialization, declared with `pattern` in its angle brackets, applies to these arguments. It also binds
  /// the specialization's own parameters in `frame`: matching `<T*>` with `<int*>` gives T = int.
  bool matches(std::span<const Expr* const> pattern, std::span<const Value> arguments, Frame& frame);
  /// Whether a `std::enable_if` in the function's result or among its template parameters rules it out.
  bool isDisabled(const Function& function, Frame& frame);

  /// The frame of a struct, alias or variable template for these arguments. Equal arguments give the same frame.
  Frame& instantiate(const FrameDescriptor& descriptor, Frame* outer, std::span<const Value> arguments);

  /// The explicit specialization among `overloads` for the template arguments in `frame`, or null if there is none.
  const Function* specializeFunction(const Function& primary, Frame& frame, std::span<const Function* const> overloads);
  /// Takes the matching specialization that has the fewest parameters of its own, or else the primary template.
  /// `general` is the primary template's frame, from `instantiate`.
  VariableInstance specializeVariable(const Symbol& primary, Frame& general);
  /// Points a new struct type at its specialization, by the same rule. If that cannot be decided, the type becomes
  /// unknown and the result is false.
  bool specializeRecord(Type& type);

 private:
  void deduce(const Expr& pattern, const Value& actual, Frame& frame);
  void deduceThrough(const Expr& pattern, const Type& type, Frame& frame);
  bool takesDefaults(const Frame& instance, std::size_t first);
  std::vector<const Type*> parameterTypes(const Function& function, Frame& frame);
  Value unknown(ReasonId reason) { return Value::unknownOf(m_.types.unknownFor(reason), reason); }

  Machine& m_;
  FrameEvaluator& evaluator_;
  std::map<InstanceKey, Frame> instances_;
};

}  // namespace bankscope::script
