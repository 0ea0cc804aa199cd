#include "toolchain/work_folder.h"

#include <QDir>
#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bankscope::toolchain {
namespace {

constexpr const char* messagesFile = "bankscope-messages";
/// It holds the process group of the tool that is running, for the watcher.
constexpr const char* groupFile = "bankscope-group";
constexpr const char* watcherScript =
    R"(read -r _; read -r group <bankscope-group && kill -s KILL -- "-$group"; rm -rf -- "$0" || rm -rf -- "$0")";

/// A script can make a compiler read or write without end, as `#include "/dev/zero"` does.
constexpr rlim_t mostToolMemory = rlim_t{8} << 30;
constexpr rlim_t mostToolFileBytes = rlim_t{1} << 30;

std::string lastError() { return std::generic_category().message(errno); }

/// nvcc hands the folder's whole path to a shell, so it must mean nothing to one.
std::filesystem::path plainTemporaryFolder() {
  const std::string usual = QDir(QDir::tempPath()).filesystemCanonicalPath().string();
  const auto isPlain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-';
  };
  return !usual.empty() && std::ranges::all_of(usual, isPlain) ? usual : "/tmp";
}

std::vector<char*> pointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

/// Starts a program in the folder, as the leader of a new session and process group. It reads from `input`, or else
/// from nothing. Returns -1 if there can be no new process.
pid_t spawn(const std::filesystem::path& folder, std::vector<std::string> command, int input = -1) {
  // Temporary files stay in the folder, and messages are in the language in which they are parsed.
  std::vector<std::string> variables{"TMPDIR=" + folder.string(), "LC_ALL=C"};
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view variable = *each;
    if (!variable.starts_with("TMPDIR=") && !variable.starts_with("LC_ALL=")) variables.emplace_back(variable);
  }
  const std::vector<char*> arguments = pointersTo(command);
  const std::vector<char*> environment = pointersTo(variables);
  const pid_t child = fork();
  if (child != 0) return child;

  // Another thread may have held a lock at the fork, so only system calls follow.
  setsid();
  const bool isWatcher = input >= 0;
  for (const auto& [resource, most] :
       {std::pair{RLIMIT_DATA, mostToolMemory}, {RLIMIT_FSIZE, mostToolFileBytes}, {RLIMIT_CORE, rlim_t{0}}}) {
    const rlimit limit{most, most};
    setrlimit(resource, &limit);
  }
  const auto opened = [&](const char* name) { return creat(isWatcher ? "/dev/null" : name, S_IRUSR | S_IWUSR); };
  if (chdir(folder.c_str()) == 0 && dup2(isWatcher ? input : open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 &&
      dup2(opened(WorkFolder::output), STDOUT_FILENO) >= 0 && dup2(opened(messagesFile), STDERR_FILENO) >= 0) {
    execve(arguments.front(), arguments.data(), environment.data());
    constexpr std::string_view message = "it could not be started\n";
    [[maybe_unused]] const auto written = ::write(STDERR_FILENO, message.data(), message.size());
  }
  _exit(EXIT_FAILURE);
}

/// It leaves the process to be collected, so that its number is not given to another meanwhile.
bool hasEnded(pid_t process) {
  siginfo_t info{};
  return waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/// Kills the process and its group, and returns its status.
int endGroup(pid_t leader) {
  // The leader is named too, since a child that was only just forked has no group of its own yet.
  kill(leader, SIGKILL);
  kill(-leader, SIGKILL);
  int status = 0;
  while (waitpid(leader, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace

Result<std::unique_ptr<WorkFolder>> WorkFolder::create() {
  std::string name = plainTemporaryFolder() / "bankscope-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    return failure(DiagnosticCode::Io, fmt::format("cannot make a folder to build in, at {}: {}", name, lastError()));
  std::unique_ptr<WorkFolder> folder(new WorkFolder(name));
  if (std::array<int, 2> ends{}; pipe2(ends.data(), O_CLOEXEC) == 0) {
    folder->lifeline_ = ends[1];
    folder->watcher_ = spawn(name, {"/bin/sh", "-c", watcherScript, name}, ends[0]);
    close(ends[0]);
  }
  if (folder->watcher_ < 0) return failure(DiagnosticCode::Toolchain, "cannot start a process: " + lastError());
  return folder;
}

WorkFolder::~WorkFolder() {
  // A tool that was just killed may add one last file while the folder is being emptied.
  std::error_code error;
  for (int attempt = 0; attempt == 0 || (error && attempt < 3); ++attempt) std::filesystem::remove_all(path_, error);
  if (watcher_ >= 0) endGroup(watcher_);
  if (lifeline_ >= 0) close(lifeline_);
}

Result<void> WorkFolder::write(const std::filesystem::path& name, std::string_view bytes) const {
  std::error_code ignored;
  std::filesystem::create_directories((path_ / name).parent_path(), ignored);
  if (std::ofstream(path_ / name, std::ios::binary) << bytes << std::flush) return {};
  return failure(DiagnosticCode::Io, fmt::format("cannot write to {}: {}", path_.string(), lastError()));
}

Result<void> WorkFolder::link(const std::filesystem::path& name, const std::filesystem::path& target) const {
  std::error_code error;
  std::filesystem::create_symlink(std::filesystem::absolute(target.empty() ? "." : target, error), path_ / name, error);
  if (!error) return {};
  return failure(DiagnosticCode::Io, fmt::format("cannot write to {}: {}", path_.string(), error.message()));
}

Result<ToolExit> WorkFolder::run(const std::filesystem::path& program, std::vector<std::string> arguments,
                                 std::chrono::milliseconds timeLimit, const std::stop_token& stop) const {
  const std::string name = program.filename().string();
  arguments.insert(arguments.begin(), program.string());
  const auto deadline = std::chrono::steady_clock::now() + timeLimit;
  const pid_t tool = spawn(path_, std::move(arguments));
  if (tool < 0) return failure(DiagnosticCode::Toolchain, fmt::format("cannot start {}: {}", name, lastError()));
  std::ofstream(path_ / groupFile) << tool << '\n';
  while (!hasEnded(tool) && !stop.stop_requested() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  const bool endedItself = hasEnded(tool);
  const int status = endGroup(tool);
  std::error_code ignored;
  std::filesystem::remove(path_ / groupFile, ignored);

  if (stop.stop_requested()) return failure(DiagnosticCode::Limit, "the build was cancelled");
  if (!endedItself) {
    return failure(DiagnosticCode::Limit, fmt::format("{} was stopped after {:g} s; --compile-timeout gives it longer",
                                                      name, std::chrono::duration<double>(timeLimit).count()));
  }
  ToolExit exit{.succeeded = status == 0, .messages = std::string(std::size_t{1} << 20, '\0')};
  exit.messages.resize(
      std::ifstream(path_ / messagesFile).read(exit.messages.data(), std::ssize(exit.messages)).gcount());
  if (WIFSIGNALED(status)) exit.messages += fmt::format("\nit was ended by signal {}", WTERMSIG(status));
  return exit;
}

}  // namespace bankscope::toolchain
