#pragma once

#include <optional>
#include <string>

#include "script/preprocess/token_stream.h"
#include "trace/diagnostic.h"

// Guesses what was meant where a typist or a web page has damaged the code.

namespace bankscope::script {

/// A likely correction for the undeclared name at token `at`. It is one of CUDA's names, or one that the script
/// declares above.
std::optional<Repair> likelyMeant(const TokenStream& stream, std::uint32_t at);

/// Forums turn `__global__` into a bold `global`. Given such a word, this returns the qualifier that was meant.
std::optional<std::string_view> withEatenUnderscores(std::string_view word);

/// A message that says what is wrong with a stray token, and what to type in its place.
std::string complaintAbout(const Token& stray);

/// The repair for a syntax error at this text, if it is a stray look-alike or a qualifier without its underscores.
std::optional<Repair> repairOfDamaged(std::string_view text, SourceRange place);

}  // namespace bankscope::script
