#pragma once

#include <optional>
#include <span>
#include <vector>

#include "script/resolve/overloads.h"
#include "script/syntax/program.h"
#include "trace/trace.h"

namespace bankscope::script {

/// Host code is run only to learn how it launches kernels, so the evaluator gives up on it early. What it gives up on
/// becomes unknown.
namespace host_limits {
/// A function of more tokens than this is not run, unless it launches a kernel.
inline constexpr std::uint32_t functionTokens = 400;
/// Enough for a loop that works out a size, such as the next power of two. A nested loop gets one round.
inline constexpr std::uint64_t loopRounds = 34;
/// The contents of a larger array are not tracked.
inline constexpr std::uint64_t scalars = 256;
}  // namespace host_limits

/// One launch of a kernel by host code. Whatever is not a known constant is left empty or unknown.
struct HostLaunch {
  /// The whole `kernel<<<...>>>(...)`.
  const Expr* expr = nullptr;
  /// Which of the kernels of that name it calls, or null if that cannot be told.
  const Function* overload = nullptr;
  std::vector<Value> templateArguments;
  std::optional<Dim3> grid;
  std::optional<Dim3> block;
  std::optional<std::uint64_t> dynamicBytes;
  std::vector<Argument> arguments;
};

/// The evaluated parts of `kernel<templateArguments><<<grid, block, dynamicBytes>>>(arguments)`.
struct LaunchOperands {
  std::vector<Value> templateArguments;
  /// Both are places that hold a `dim3`.
  Value grid;
  Value block;
  std::optional<std::uint64_t> dynamicBytes = 0;
  std::vector<Argument> arguments;
  /// It stands in a loop under an unknown condition, so the first launch may be that of a later round.
  bool mayBeSkipped = false;
};

/// All that the search for launches needs from the evaluator. An error in host code ends only that piece of it.
class HostRunner {
 public:
  virtual ~HostRunner() = default;

  /// Runs statements that stand outside functions, and afterwards forgets the variables that they set.
  virtual void runOnHost(std::span<const Stmt* const> statements) = 0;
  /// Runs a function with unknown arguments.
  virtual void runOnHost(const Function& function) = 0;
};

/// Finds the block, grid and arguments with which the file's host code launches a kernel.
///
/// Many pastes have no `main`, so every function that launches a kernel is run by itself. The evaluator passes each
/// `<<<...>>>` that it meets to `record`.
class LaunchFinder {
 public:
  /// `file` is the frame of the file's own names.
  LaunchFinder(const Program& program, Machine& machine, OverloadResolver& resolver, Frame& file, HostRunner& runner)
      : program_(program), m_(machine), resolver_(resolver), file_(file), runner_(runner) {}

  /// Runs the host code, and returns the launches of any instance of the kernel, in the order in which they were met.
  /// One that may be of another kernel of that name is left out.
  std::vector<HostLaunch> find(const Function& kernel);

  /// Once this is true, further launches need not be evaluated.
  bool isFull() const { return launches_.size() >= mostLaunches; }
  void record(const Expr& launch, LaunchOperands operands);
  /// Call this when an outermost loop ends.
  void leaveLoop() { skippable_.clear(); }

 private:
  static constexpr std::size_t mostLaunches = 1000;

  void runHostCode();
  std::optional<Dim3> dimensionsOf(const Value& place, const Expr& at);
  Value passedToKernel(const Value& argument);

  const Program& program_;
  Machine& m_;
  OverloadResolver& resolver_;
  Frame& file_;
  HostRunner& runner_;
  std::vector<HostLaunch> launches_;
  /// The indices of the running loop's launches that may be skipped. Each keeps only what its later rounds agree on.
  std::vector<std::size_t> skippable_;
};

}  // namespace bankscope::script
