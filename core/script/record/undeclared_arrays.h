#pragma once

#include <vector>

#include "script/record/reporter.h"
#include "script/values/threads.h"

namespace bankscope::script {

/// Subscripted names that are not declared. In a script with no shared access, they may be meant as shared arrays.
class UndeclaredArrays {
 public:
  UndeclaredArrays(Threads& threads, Reporter& reporter) : threads_(threads), reporter_(reporter) {}

  /// Ignores a subscript on anything but an undeclared name.
  void note(const Expr& subscript, const Value& index);
  /// Suggests a declaration for each, and warns of the likeliest. False if there are none.
  bool offerDeclarations() const;

 private:
  struct Array {
    const Expr* name = nullptr;
    /// The largest index seen in each dimension.
    std::vector<std::int64_t> largest;
  };

  Threads& threads_;
  Reporter& reporter_;
  std::vector<Array> arrays_;
};

}  // namespace bankscope::script
