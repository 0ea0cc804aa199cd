#pragma once

#include <cstdint>
#include <string_view>

#include "model/arch.h"
#include "model/op.h"

namespace bankscope {

/// How well a GPU's rules are established, from the strongest evidence to the weakest.
enum class Evidence : std::uint8_t { Verified, Reported, Documented, Assumed };

std::string_view nameOf(Evidence evidence);

Evidence evidenceFor(Op op, int bytes, const Arch& arch);

/// The rule for copies that bypass the cache has been measured on one GPU only.
Evidence evidenceForCopies(const Arch& arch);

/// The evidence for this GPU's rules in a sentence.
std::string_view evidenceNote(const Arch& arch);

}  // namespace bankscope
