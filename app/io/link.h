#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "figure/choice.h"
#include "figure/view.h"

// A link to the browser's build holds all that it opens in its fragment, the part after "#", which no server sees.
// docs/browser.md describes the format. Errors are worded as a diagnostic's message.

namespace bankscope::io {

struct LinkedLesson {
  /// `Course` is the folder of a teacher's lessons that is served beside the page.
  enum class Source : std::uint8_t { Lessons, Exercises, Course };

  Source source = Source::Lessons;
  std::string name;

  bool operator==(const LinkedLesson&) const = default;
};

struct Link {
  std::optional<std::string> script;
  std::optional<LinkedLesson> lesson;
  std::optional<ViewKind> view;
  RequestChoice request;
  /// It opens with Draw switched on.
  bool draws = false;

  bool operator==(const Link&) const = default;
};

/// Whether this is a web address with a fragment, and so should be read as a link and not as a path.
bool isLink(std::string_view text);

/// Whether the script names headers or data files, which a link does not hold.
bool namesOtherFiles(const Analysis& analysis);

tl::expected<std::string, std::string> fragmentOf(const Link& link);

/// `base` is the page's address. Any fragment of its own is dropped.
tl::expected<std::string, std::string> addressOf(const Link& link, std::string_view base);

/// Takes a whole address, or only its fragment.
tl::expected<Link, std::string> linkIn(std::string_view address);

}  // namespace bankscope::io
