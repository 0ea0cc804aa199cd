#pragma once

#include <array>
#include <iosfwd>
#include <span>
#include <stdexcept>
#include <vector>

#include "kernels.h"
#include "protocol.h"

namespace bankscope::probe {

/// The cycles per request that each repeat measured.
using Repeats = std::array<double, kernels::repeats>;

struct Samples {
  Repeats cycles{};
  /// Only loads have a latency.
  std::optional<Repeats> latency;
};

class GpuError : public std::runtime_error {
 public:
  GpuError(protocol::Failure::Code code, const std::string& message) : std::runtime_error(message), code_(code) {}

  protocol::Failure::Code code() const { return code_; }

 private:
  protocol::Failure::Code code_;
};

/// The GPUs of this machine. Each function may throw a GpuError.
class Gpus {
 public:
  virtual ~Gpus() = default;

  /// Returns at least one device.
  virtual const std::vector<Device>& devices() = 0;
  /// Returns the compute capability for which this GPU's kernels were compiled, which may be lower than the GPU's own.
  virtual Capability compiledFor(const Device& device) = 0;
  /// Times the requests, all of which must be ones that the GPU can issue.
  virtual std::vector<Samples> sample(const Device& device, std::span<const Request> requests) = 0;
};

/// Writes the greeting, and then answers each line until the input ends.
void serve(std::istream& input, std::ostream& output, Gpus& gpus);

}  // namespace bankscope::probe
