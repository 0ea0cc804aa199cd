#pragma once

#include <optional>
#include <string>

#include "script/preprocess/token_stream.h"

// What a typist or a web page got wrong, and what was meant.

namespace bankscope::script {

/// What may have been meant by the undeclared name at token `at`: one of CUDA's, or one that the script declares above.
std::optional<std::string> likelyMeant(const TokenStream& stream, std::uint32_t at);

/// "__global__" for `global`, as forums show it.
std::optional<std::string_view> withEatenUnderscores(std::string_view word);

/// What is wrong with a stray token, and what to type in its place.
std::string complaintAbout(const Token& stray);

}  // namespace bankscope::script
