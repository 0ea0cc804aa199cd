#pragma once

#include <optional>
#include <string>

#include "script/preprocess/token_stream.h"

namespace bankscope::script {

/// What may have been meant by the undeclared name at token `at`: one of CUDA's, or one that the script declares above.
std::optional<std::string> likelyMeant(const TokenStream& stream, std::uint32_t at);

}  // namespace bankscope::script
