#pragma once

#include "grading/grade.h"

// What can be said against one run by itself, before its output is compared.

namespace bankscope::grading {

struct Failure {
  Verdict verdict = Verdict::NotAnalysed;
  std::string reason;
};

bool hasDiagnostic(const Reading& reading, DiagnosticCode code);

/// Says why a run's output is not worth comparing.
std::optional<Failure> failureOf(const Reading& reading, bool allowsWarpRaces);

/// Says where a run reads shared memory that nothing has written.
std::optional<std::string> unwrittenReadOf(const Reading& reading);

/// "the load on line 12 is 32-way". It is empty without conflicts.
std::string worstAccessOf(const Reading& reading);

}  // namespace bankscope::grading
