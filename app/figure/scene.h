#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explain.h"
#include "figure/row_swizzle.h"
#include "pipeline/analysis.h"

namespace bankscope {

/// An array, with the rows in which it is shown.
struct SceneArray {
  SharedArray declared;
  /// The elements of a row: the last extent, or for a flat array the pitch that its accesses suggest.
  std::uint32_t pitch = 1;
  /// The elements that end each row and that the block never touches.
  std::uint32_t padding = 0;

  bool holds(Address byte) const { return byte >= declared.base && byte - declared.base < declared.bytes; }
  /// Whether the byte is in a row's padding, or between the members of a struct.
  bool pads(Address byte) const;
  bool isPadded() const;
};

/// All that a view shows: one request, how it is served, and the memory around it.
struct Scene {
  Arch arch = defaultArch();
  Request request;
  Schedule schedule;
  Cost cost;
  Explanation explanation;
  /// In the trace's order. An implicit one reaches to the end of the GPU's shared memory.
  std::vector<SceneArray> arrays;
  /// The one that the request goes to.
  std::optional<ArrayId> array;
  /// That array's, if the script swizzles it.
  std::optional<RowSwizzle> swizzle;
  /// The access as the script spells it: "tile[tx][y]".
  std::string code;
  /// Its request's; empty where its site has no other request.
  std::string place;
  /// No exact rule exists for its site, or the site runs on an assumption.
  bool estimate = false;
  bool assumed = false;
  Reader reader = Reader::Source;

  const SceneArray* arrayAt(Address byte) const;
};

/// "warp 0, y = 8"
std::string requestPlaceOf(const Trace& trace, RequestId request);

Scene sceneOf(const Reading& reading, RequestId request);

/// A scene with no active lane, to draw on, with the GPU, operation and element of the script.
Scene blankScene(const Analysis& analysis);

/// The same memory under another request. Takes microseconds, so it can follow a drag.
Scene withRequest(Scene scene, const Request& request);

/// How much of the answer a view gives away.
enum class AnswerMode : std::uint8_t {
  Shown,
  /// No colours and no wavefronts but those served so far, while a class guesses.
  Concealed,
  /// A worksheet: each lane's index, and an empty grid to fill in.
  Worksheet,
  /// The worksheet, filled in.
  AnswerKey,
};

inline bool showsAnswer(AnswerMode answerMode) {
  return answerMode == AnswerMode::Shown || answerMode == AnswerMode::AnswerKey;
}
inline bool isWorksheetOrKey(AnswerMode answerMode) {
  return answerMode == AnswerMode::Worksheet || answerMode == AnswerMode::AnswerKey;
}

}  // namespace bankscope
