#pragma once

#include <array>
#include <iosfwd>
#include <span>
#include <stdexcept>
#include <vector>

#include "kernels.h"
#include "protocol.h"

namespace bankscope::probe {

/// Cycles a request, once for each repeat.
using Repeats = std::array<double, kernels::repeats>;

struct Samples {
  Repeats cycles{};
  /// For loads.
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

  /// At least one.
  virtual const std::vector<Device>& devices() = 0;
  /// The capability that the kernels which this GPU runs were compiled for, which may be less than its own.
  virtual Capability compiledFor(const Device& device) = 0;
  /// Takes only requests that the GPU can issue.
  virtual std::vector<Samples> sample(const Device& device, std::span<const Request> requests) = 0;
};

/// Greets, then answers each line until the input ends.
void serve(std::istream& input, std::ostream& output, Gpus& gpus);

}  // namespace bankscope::probe
