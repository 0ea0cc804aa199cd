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
  /// The number of elements in a row: the last extent, or for a flat array the pitch that its accesses suggest.
  std::uint32_t pitch = 1;
  /// The number of elements at the end of each row that the block never touches.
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
  /// The arrays, in the trace's order. An implicit array extends to the end of the GPU's shared memory.
  std::vector<SceneArray> arrays;
  /// The array that the request accesses.
  std::optional<ArrayId> array;
  /// The swizzle of that array, if the script applies one.
  std::optional<RowSwizzle> swizzle;
  /// The access as the script spells it: "tile[tx][y]".
  std::string code;
  /// Which of the site's requests this is, such as "warp 0, y = 8". It is empty if the site has only one.
  std::string place;
  /// `estimate` is set if no exact rule exists for the site, and `assumed` if the site runs on an assumption.
  bool estimate = false;
  bool assumed = false;
  bool isDataDependent = false;
  /// The report that the request comes from is complete.
  bool isComplete = true;
  Reader reader = Reader::Source;
  /// What made the machine code, if that is known: "nvcc 13.0".
  std::string compiler;
  /// If the block has a race, this opens the verdict: "Race on line 14".
  std::string race;

  const SceneArray* arrayAt(Address byte) const;
};

/// Returns a row length that puts a strided request in one column, as its author thinks of it. Without a clear stride,
/// a row spans the banks once.
std::uint32_t pitchSuggestedBy(const Request& request, const Arch& arch, std::uint32_t elementBytes);

/// "warp 0, y = 8"
std::string requestPlaceOf(const Trace& trace, RequestId request);

Scene sceneOf(const Reading& reading, RequestId request);
/// Unlike the other, this tells of a race under any reading, although the estimate finds none itself.
Scene sceneOf(const Analysis& analysis, ReadingKind reading, RequestId request);

/// Returns a scene with no active lane for the user to draw on. It has the script's GPU, operation and element type.
Scene blankScene(const Analysis& analysis);

/// Replaces the scene's request and keeps its arrays. This takes microseconds, so it can follow a drag.
Scene withRequest(Scene scene, const Request& request);

/// How much of the answer a view gives away.
enum class AnswerMode : std::uint8_t {
  Shown,
  /// The view has no colours, and only the wavefronts served so far, so that a class can guess.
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
