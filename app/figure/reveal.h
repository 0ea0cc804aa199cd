#pragma once

#include <cstdint>

namespace bankscope {

/// How much of the answer a view gives away.
enum class Reveal : std::uint8_t {
  All,
  /// No colours and no wavefronts but those served so far, while a class guesses.
  Concealed,
  /// A worksheet: each lane's index, and an empty grid to fill in.
  Worksheet,
  /// The worksheet, filled in.
  Key,
};

inline bool tellsAnswer(Reveal reveal) { return reveal == Reveal::All || reveal == Reveal::Key; }
inline bool isSheet(Reveal reveal) { return reveal == Reveal::Worksheet || reveal == Reveal::Key; }

}  // namespace bankscope
