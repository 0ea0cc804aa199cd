#pragma once

#include <vector>

#include "script/record/reporter.h"
#include "script/values/threads.h"

namespace bankscope::script {

/// Collects undeclared names that have subscripts. If a script accesses no shared memory at all, the user probably
/// meant one of them as a shared array and left out its declaration.
class UndeclaredArrays {
 public:
  UndeclaredArrays(Threads& threads, Reporter& reporter) : threads_(threads), reporter_(reporter) {}

  /// Notes the largest index. A subscript on anything but an undeclared name is ignored.
  void note(const Expr& subscript, const Value& index);
  /// Suggests a declaration for each name, and warns about the likeliest. Returns false if there are none.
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
