#pragma once

#include <optional>
#include <span>
#include <utility>

#include "script/resolve/conversions.h"
#include "script/resolve/templates.h"

namespace bankscope::script {

/// Functions of one name that are declared in one scope.
struct OverloadSet {
  std::span<const Function* const> functions;
  /// The frame in which they are declared.
  Frame* outer = nullptr;
  /// Their name in that scope, if they have one.
  const Symbol* symbol = nullptr;
};

/// The functions that the name in a call may refer to, with what a call of any of them needs.
struct Overloads {
  std::span<const Function* const> functions;
  /// The frame in which they are declared.
  Frame* outer = nullptr;
  /// The object, for member functions.
  Value self;
  std::vector<Value> templateArguments;
  /// Those of further scopes: of the arguments' namespaces, or of a base after `using Base::f`.
  std::vector<OverloadSet> more;
  /// CUDA has a function of this name for every arithmetic type, as it has `min`. One of those is then a better match
  /// than any function of the script that would need a number converted.
  bool besideBuiltin = false;
  /// The name has angle brackets, which leave only templates.
  bool onlyTemplates = false;
  /// It is an implicit conversion, which leaves no `explicit` constructor and allows no further conversion by another.
  bool isImplicit = false;
  /// The arguments are an operator's operands, so a member function takes the first as its object.
  bool isOperator = false;
  /// The call stands in a template, which may find a function below it through the arguments' namespaces.
  bool inTemplate = false;
  /// Some function of this name could not be read.
  bool partlyLost = false;
  /// The name of `functions`, if they have one.
  const Symbol* name = nullptr;

  void add(const Symbol& symbol, Frame* frame);
};

/// The function that a call runs.
struct Choice {
  enum class Outcome : std::uint8_t {
    /// No function takes these arguments.
    None,
    Found,
    /// The function is declared, but its body is not here or its template arguments cannot be deduced.
    Unseen,
    /// Which function C++ would choose is not certain.
    Uncertain,
  };

  Outcome outcome = Outcome::None;
  const Function* function = nullptr;
  Frame* outer = nullptr;
  /// For a conversion operator, how its result is converted further.
  Conversion conversion;
  /// For an operator: a bit for each of the first operands that it takes exactly, and for each that it takes without a
  /// constructor or a conversion operator.
  unsigned exact = 0;
  unsigned standard = 0;
  /// Its signature may rule it out, or it is declared below the call. That matters if there is a built-in operator too.
  bool mayBeAbsent = false;
};

/// Looks a name up in a struct and then in its bases. Returns the symbol and the struct that declares it, or two nulls.
std::pair<const Symbol*, const Type*> memberSymbol(const Type* type, std::string_view name);
/// The member functions of that name, if the struct has any. `object` is what they would be called on.
std::optional<Overloads> methodsOf(const Type* type, std::string_view name, const Value& object);
inline std::optional<Overloads> methodsOf(const Value& object, std::string_view name) {
  return methodsOf(object.type, name, object);
}
Overloads constructorsOf(const Value& place);

/// Chooses the function that a call runs, by C++'s rule. It does not run it.
///
/// Each function that can take the arguments is a candidate, with a `Conversion` for each argument. One candidate is
/// better than another if none of its conversions is worse and one is better. For `f(1.0f)`, `f(double)` is better than
/// `f(int)`, since a promotion is better than any other conversion of a number. A tie goes to the function that is no
/// template, and then to the more specialized template.
///
/// An unknown type can leave a comparison open. But in a valid program one candidate is better than all others, so it
/// is enough that only one *may* be. If several may, the choice is `Uncertain`.
class OverloadResolver {
 public:
  OverloadResolver(Machine& machine, Templates& templates, FrameEvaluator& evaluator)
      : m_(machine), templates_(templates), evaluator_(evaluator) {}

  /// If a function is found, `frame` is left ready for its call, with the template arguments bound.
  Choice resolve(const Overloads& overloads, std::span<const Argument> arguments, Frame& frame, const Expr& at);
  /// The same for an operator. The outcome is `None` where its built-in meaning is the better one.
  Choice resolveOperator(const Overloads& overloads, std::string_view name, std::span<const Argument> operands,
                         Frame& frame, const Expr& at);
  /// The same as `resolve`, but without going on from a template to its explicit specializations. Null unless one is
  /// found.
  const Function* resolvePrimary(const Overloads& overloads, std::span<const Argument> arguments, Frame& frame,
                                 const Expr& at);
  /// Whether any of the functions may take these arguments.
  bool mayTake(const Overloads& overloads, std::span<const Argument> arguments, const Expr& at) {
    Frame trial;
    return overloads.partlyLost || resolve(overloads, arguments, trial, at).outcome != Choice::Outcome::None;
  }
  /// Chooses the conversion operator that turns a struct into `target`. A null `target` stands for the operand of a
  /// built-in operator, which may be any number or pointer.
  Choice conversionOperator(const Value& object, const Type* target, bool allowExplicit);
  /// Whether a constructor or a conversion operator may turn the argument into a `parameter`.
  bool convertsByUser(const Argument& argument, const Type* parameter) {
    return userConversion(argument, parameter).has_value();
  }
  /// The implicit conversion of the argument to the struct `to` through one of its constructors, if there is one.
  std::optional<Conversion> constructorFrom(const Argument& argument, const Type* to);

 private:
  struct Candidate {
    const Function* function = nullptr;
    Frame* outer = nullptr;
    /// The first is for the object, and the rest are for the arguments. For an operator, each is for an operand.
    std::vector<Conversion> conversions;
    /// `Maybe` if its signature may rule it out.
    Verdict enabled = Verdict::Yes;
    /// False if some template argument could not be deduced.
    bool deduced = true;
    /// The `Expr::id` and the token of its first declaration.
    std::uint32_t visibleFrom = 0;
    std::uint32_t firstToken = 0;
  };

  // overloads.cpp
  Choice choose(const Overloads& overloads, std::span<const Argument> arguments, Frame& frame, const Expr& at,
                std::uint32_t& firstToken);
  bool tryCandidate(Candidate& candidate, const Overloads& overloads, std::span<const Argument> arguments,
                    Frame& frame);
  bool bindTemplate(Candidate& candidate, const Overloads& overloads, std::span<const Argument> arguments,
                    Frame& frame);
  void addCandidate(std::vector<Candidate>& candidates, Candidate candidate);
  static bool redeclares(const Candidate& a, const Candidate& b);
  Verdict isBetter(const Candidate& a, const Candidate& b, const Overloads& overloads) const;
  const Candidate* bestOf(std::span<const Candidate> candidates, const Overloads& overloads);

  // passing.cpp
  struct Way;
  std::optional<Way> wayThrough(const Function& function, const Value& result, const Value& object, const Type* target,
                                bool allowExplicit);
  std::optional<Conversion> convertArgument(const Variable& parameter, const Overloads& overloads,
                                            const Argument& argument, Frame& frame);
  bool convertArguments(Candidate& candidate, const Overloads& overloads, std::span<const Argument> arguments,
                        Frame& frame);
  std::optional<Conversion> objectConversion(const Function& method, const Value& object);
  std::optional<Conversion> passing(const Argument& argument, const Type* parameter, bool onlyStandard);
  const Type* parameterType(const Variable& parameter, const Argument& argument, Frame& frame);
  std::optional<Conversion> userConversion(const Argument& argument, const Type* parameter);

  Machine& m_;
  Templates& templates_;
  FrameEvaluator& evaluator_;
};

/// The type that `auto` in `pattern` stands for with this initializer, with all that the pattern adds to it. Its `type`
/// is null if the initializer does not have the pattern's shape.
Value deducedType(TypeTable& types, const Expr& pattern, const Value& initializer);

}  // namespace bankscope::script
