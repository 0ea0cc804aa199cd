#pragma once

#include <tl/expected.hpp>

#include "pipeline/machine_code.h"
#include "script/handover.h"

namespace bankscope::toolchain {

template <class Value>
using Result = tl::expected<Value, BuildFailure>;

inline tl::unexpected<BuildFailure> failure(DiagnosticCode code, std::string message) {
  return tl::unexpected<BuildFailure>(Diagnostic{.code = code, .message = std::move(message)});
}

/// A setting's place is in the source reader's files, so its error joins the handover's own.
inline tl::unexpected<BuildFailure> refuseSetting(Handover& handover, std::string message, Location place) {
  handover.errors.push_back({Severity::Error, DiagnosticCode::Setting, std::move(message), place});
  return tl::unexpected(BuildFailure());
}

}  // namespace bankscope::toolchain
