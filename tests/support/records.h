#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/request.h"

namespace bankscope::test {

/// A request and what an H100 made of it.
struct Record {
  std::string id;
  Request request;
  int wavefronts = 0;
  int conflicts = 0;
  std::optional<double> cycles;
  std::optional<double> latency;
};

/// All of tests/data/measured.
const std::vector<Record>& h100Records();

/// A request in which each lane takes the element of that index; a negative one switches it off.
Request requestOf(Op op, int bytes, const std::function<int(int lane)>& index);

/// A request in which lane l takes element l × `stride`.
Request strided(Op op, int bytes, int stride);

}  // namespace bankscope::test
