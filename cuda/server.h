#pragma once

#include <array>
#include <iosfwd>
#include <map>
#include <memory>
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

/// A job's kernels and buffers, loaded on a GPU. Kernels go by their numbers in the job, since each has variables of
/// its own. Each function may throw a GpuError.
class Bench {
 public:
  virtual ~Bench() = default;

  /// Gives a buffer its first contents again.
  virtual void restore(std::size_t kernel, std::size_t buffer) = 0;
  /// Launches the kernel `untimed` times and then `timed` times, back to back, and returns the microseconds of those.
  virtual double launch(std::size_t kernel, int untimed, int timed) = 0;
  virtual Digests digests(std::size_t kernel) = 0;
  virtual double megahertz() = 0;
};

/// The bytes that a job refers to by number.
using Parts = std::map<int, std::string>;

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
  /// The job and its parts must outlive the result.
  virtual std::unique_ptr<Bench> load(const Device& device, const GridJob& job, const Parts& parts) = 0;
};

/// Writes the greeting, and then answers each line until the input ends. It returns false, early, if a kernel that does
/// not end has been left on the GPU. Only the end of the process stops that.
bool serve(std::istream& input, std::ostream& output, Gpus& gpus);

}  // namespace bankscope::probe
