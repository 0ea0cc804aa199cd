#pragma once

#include <string>
#include <vector>

#include "lessons/lesson.h"

namespace bankscope {

/// One step of a lesson that is presented.
struct Slide {
  /// A paragraph in Markdown. The link that is being shown is the only one left in it.
  std::string caption;
  /// A "set:" link, or empty if the script stays as it is.
  std::string link;
  /// The caption starts with a picture, which takes the place of the script and its view.
  bool hasPicture = false;
  /// It comes after the question.
  bool isAnswered = false;

  bool operator==(const Slide&) const = default;
};

/// The first slide is the title. After it each paragraph has one, or one for each of its links.
std::vector<Slide> slidesOf(const Lesson& lesson);

}  // namespace bankscope
