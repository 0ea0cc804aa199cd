#pragma once

#include <optional>
#include <span>
#include <utility>

#include "script/resolve/templates.h"

namespace bankscope::script {

/// The functions that the name in a call may refer to, with what a call of any of them needs.
struct Overloads {
  std::span<const Function* const> functions;
  /// The frame in which they are declared.
  Frame* outer = nullptr;
  /// The object, for member functions.
  Value self;
  std::vector<Value> templateArguments;
  /// CUDA has a function of this name for every arithmetic type, as it has `min`. One of those is then a better match
  /// than any function of the script that would need a number converted.
  bool besideBuiltin = false;
};

/// Looks a name up in a struct and then in its bases. Returns the symbol and the struct that declares it, or two nulls.
std::pair<const Symbol*, const Type*> memberSymbol(const Type* type, std::string_view name);
/// The object's member functions of that name, if it has any.
std::optional<Overloads> methodsOf(const Value& object, std::string_view name);

/// Chooses the function that a call runs. It does not run it.
///
/// This is simpler than the C++ rule, which compares two candidates argument by argument. Here each candidate gets one
/// score, and the highest wins:
///
///     4 for each step of each argument's `ConversionRank`, so 12 for an exact match
///     1 for each parameter that is written as a pointer, so that `f(T*)` beats `f(T)`
///     1 if the function is not a template
///
/// For `f(1.0f)`, `f(double)` scores 9 and `f(int)` 5, and `template <class T> f(T)` beats both with 12. If the best
/// two tie and their bodies differ, one is run and the call is reported as not analysed.
class OverloadResolver {
 public:
  OverloadResolver(Machine& machine, Templates& templates, FrameEvaluator& evaluator)
      : m_(machine), templates_(templates), evaluator_(evaluator) {}

  /// The function to run, or null if none that has a body accepts the arguments. `frame` is left ready for the call,
  /// with the template arguments bound.
  const Function* resolve(const Overloads& overloads, std::span<const Argument> arguments, Frame& frame,
                          const Expr& at);
  /// The same, but without going on from a template to its explicit specializations.
  const Function* resolvePrimary(const Overloads& overloads, std::span<const Argument> arguments, Frame& frame,
                                 const Expr& at) {
    return bestOf(overloads, Candidates::Primaries, arguments, frame, at);
  }

 private:
  enum class Candidates : std::uint8_t { Primaries, Specializations };

  /// How well an argument fits a parameter, from worst to best.
  enum class ConversionRank : std::uint8_t {
    /// A constructor, a conversion operator, an unknown type, or anything else that may or may not be allowed.
    Possible,
    /// One number to another, or a pointer to `void*`.
    Conversion,
    /// `short` to `int`, `float` to `double`, or a struct to its base. Also `auto`, and a list in braces.
    Promotion,
    Exact,
  };

  const Function* bestOf(const Overloads& overloads, Candidates candidates, std::span<const Argument> arguments,
                         Frame& frame, const Expr& at);
  std::optional<int> tryCandidate(const Function& function, const Overloads& overloads,
                                  std::span<const Argument> arguments, Frame& frame);
  std::optional<int> scoreOf(const Function& function, const Overloads& overloads, std::span<const Argument> arguments,
                             Frame& frame);
  std::optional<ConversionRank> rankOf(const Type* parameter, const Value& argument);

  Machine& m_;
  Templates& templates_;
  FrameEvaluator& evaluator_;
};

}  // namespace bankscope::script
