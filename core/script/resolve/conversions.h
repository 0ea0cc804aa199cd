#pragma once

#include <optional>

#include "script/machine/frame.h"
#include "script/resolve/verdict.h"
#include "script/types/type_table.h"

namespace bankscope::script {

/// The kinds of implicit conversion, from best to worst.
enum class Rank : std::uint8_t {
  Exact,
  /// `short` to `int`, an enum to its integer, or `float` to `double`.
  Promotion,
  /// Any other number to another, a struct to its base, or a pointer to `void*` or `bool`.
  Standard,
  /// Through a constructor or a conversion operator.
  UserDefined,
  /// To C's `...`.
  Ellipsis,
  /// It involves an unknown type or a list in braces. So it may be of any rank, or not exist at all.
  Unknown,
};

/// How one argument is passed to one parameter: C++'s implicit conversion sequence.
struct Conversion {
  Rank rank = Rank::Exact;
  /// The parameter's type, which may be a reference. It is null where no type takes part, as for the object of a static
  /// member function.
  const Type* parameter = nullptr;
  /// The parameter's type as it is written, by which two unknown ones are compared.
  const Expr* written = nullptr;
  /// The number of bases that it climbs. `void*` is farther than any base, and `bool` farther still.
  int distance = 0;
  /// It adds `const` or `volatile` to what a pointer leads to.
  bool addsQualifiers = false;
  /// It passes the object of a member function that has no `&` or `&&`.
  bool isObject = false;
  /// For a conversion operator: which one, and the rank of converting its result to the parameter.
  const Function* through = nullptr;
  Rank afterwards = Rank::Exact;
};

enum class Comparison : std::uint8_t { Better, Same, Worse, Unknown };

/// The conversion that needs no constructor and no conversion operator, if there is one.
std::optional<Conversion> standardConversion(TypeTable& types, const Argument& argument, const Type* parameter);

/// Compares two ways of passing the same argument.
Comparison compare(const Conversion& a, const Conversion& b, const TokenStream& stream);

}  // namespace bankscope::script
