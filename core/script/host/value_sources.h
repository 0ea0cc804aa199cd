#pragma once

#include "script/syntax/program.h"

namespace bankscope::script {

/// The expressions that these may be worked out from, as far as the text shows, and no more than a few hundred. It
/// follows variables to their initializers and assignments, and the parameters of helpers to the arguments of their
/// calls. A root may be null.
std::vector<const Expr*> sourcesOf(const Program& program, std::span<const Expr* const> roots);

}  // namespace bankscope::script
