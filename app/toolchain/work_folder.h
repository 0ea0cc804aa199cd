#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include <sys/types.h>

#include "toolchain/failure.h"

namespace bankscope::toolchain {

/// How a tool ended by itself.
struct ToolExit {
  bool succeeded = false;
  /// The start of its standard error. If a signal ended it, that is said last.
  std::string messages;
};

/// A private folder with a plain name, in which tools run one at a time.
///
/// Nothing outlives it. Each tool gets a process group of its own, which is killed as a whole. If this program is
/// itself killed or interrupted, a small watching process does the same, and removes the folder.
class WorkFolder {
 public:
  /// The file that a tool's standard output goes to.
  static constexpr const char* output = "bankscope-output";

  static Result<std::unique_ptr<WorkFolder>> create();
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();

  const std::filesystem::path& path() const { return path_; }
  Result<void> write(const std::filesystem::path& name, std::string_view bytes) const;
  /// Gives a file or folder a plain name in this folder.
  Result<void> link(const std::filesystem::path& name, const std::filesystem::path& target) const;

  /// Waits for the program to end. Passing the time limit, and a request to stop, are `limit` errors.
  Result<ToolExit> run(const std::filesystem::path& program, std::vector<std::string> arguments,
                       std::chrono::milliseconds timeLimit, const std::stop_token& stop) const;

 private:
  explicit WorkFolder(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
  pid_t watcher_ = -1;
  /// The watcher acts when this end of its pipe is closed.
  int lifeline_ = -1;
};

}  // namespace bankscope::toolchain
