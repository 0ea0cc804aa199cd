#pragma once

#include <memory>
#include <stop_token>

#include <tl/expected.hpp>

#include "figure/handout/handout_options.h"
#include "figure/scene.h"

namespace bankscope {

struct Question {
  Scene scene;
  /// The line of the access, without its comments.
  std::string code;
  /// What else a student must be told, such as "PAD = 3" and "warp 0, y = 8".
  std::vector<std::string> givens;
  /// The script with its numbers written in, if it is to be listed, and the line of the access in it.
  std::string listing;
  int line = 0;
};

/// What one student gets.
struct Sheet {
  int seed = 0;
  std::vector<std::shared_ptr<const Question>> questions;

  /// Whether it asks about one request twice, because its scripts have too few.
  bool repeats() const;
};

/// Makes each student's sheet. The questions take the scripts in turn, or the standard ones if there are none. A sheet
/// depends only on its own seed, and is the same on every machine. It draws nothing, so it may run on any thread.
tl::expected<std::vector<Sheet>, std::string> sheetsOf(const std::vector<SourceFile>& scripts, const Analyzer& analyzer,
                                                       const HandoutOptions& options, const std::stop_token& stop = {});

}  // namespace bankscope
