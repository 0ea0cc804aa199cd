#include "script/values/threads.h"

#include <fmt/format.h>

#include "model/pausing.h"
#include "trace/numbers.h"

namespace bankscope::script {

void Threads::start(Dim3 shape) {
  shape_ = shape;
  active = all_ = ThreadMask::firstThreads(static_cast<int>(shape.volume()));
  assumed = doubted = exited = {};
  premise = {};
  for (Varying& varying : varyings_) varying.bits.resize(std::size_t{warpLanes} * all_.warpCount());
}

std::string Threads::nameOf(const ThreadMask& threads) const {
  const int others = threads.count() - 1;
  const std::string first = threadName(shape_, threads.first());
  return others == 0 ? first : fmt::format("{} and {}", first, counted(others, "other"));
}

VaryingRef Threads::newVarying() {
  if (spares_.empty()) {
    const std::size_t length = std::size_t{warpLanes} * all_.warpCount();
    if (varyings_.size() * (sizeof(Varying) + length * sizeof(std::uint64_t)) > limits::valueBytes) {
      throw Fatal(DiagnosticCode::Limit,
                  fmt::format("the threads' variables take more than {} MiB", limits::valueBytes >> 20));
    }
    spares_.push_back(&varyings_.emplace_back(Varying{.bits = std::vector<std::uint64_t>(length), .spares = &spares_}));
  }
  Varying* varying = spares_.back();
  spares_.pop_back();
  return VaryingRef(varying);
}

void Threads::check() {
  spent_ = spent();
  untilCheck_ = stepsBetweenChecks;
  if (shouldStop(stop_)) throw Fatal(DiagnosticCode::Limit, "the run was stopped before its end");
  if (spent_ > stepLimit)
    throw TooMuchWork(fmt::format("the block is still running after {} million steps", stepLimit / 1'000'000));
}

}  // namespace bankscope::script
