#include "figure/export/output_file.h"

#include <QRandomGenerator>
#include <cerrno>
#include <optional>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

// QSaveFile cannot do this job: it takes only names that are valid Unicode, and in Qt 6.4 it replaces pipes and
// devices.

namespace bankscope {
namespace {

namespace fs = std::filesystem;

/// An open file. Its functions return false with `errno` set.
class Descriptor {
 public:
  Descriptor(const fs::path& path, int flags) : number_(::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, 0666)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (isOpen()) ::close(number_);
  }

  bool isOpen() const { return number_ >= 0; }
  int number() const { return number_; }
  bool close() { return ::close(std::exchange(number_, -1)) == 0; }

  bool write(std::string_view bytes) const {
    constexpr int patienceMilliseconds = 1000;
    while (!bytes.empty()) {
      if (const ssize_t written = ::write(number_, bytes.data(), bytes.size()); written >= 0) {
        bytes.remove_prefix(written);
        continue;
      }
      pollfd room{.fd = number_, .events = POLLOUT};
      if (errno != EINTR && (errno != EAGAIN || ::poll(&room, 1, patienceMilliseconds) == 0)) return false;
    }
    return true;
  }

 private:
  int number_;
};

/// Follows links to the name that is to be replaced, which need not exist yet. There is none if the path leads to
/// something other than a regular file, or to a file that this process has open, as `/dev/stdout` does.
std::optional<fs::path> replaceableName(fs::path path) {
  constexpr int mostLinks = 40;
  std::error_code error;
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) return std::nullopt;
  for (int links = 0; fs::is_symlink(path, error); ++links) {
    if (links == mostLinks || fs::equivalent(path.parent_path(), "/proc/self/fd", error)) return std::nullopt;
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

/// These two return 0, or else the value of `errno`.
int writeThrough(const fs::path& path, std::string_view bytes, IdlePipe idle) {
  Descriptor stream(path, O_WRONLY | O_APPEND | (idle == IdlePipe::Fail ? O_NONBLOCK : 0));
  return stream.isOpen() && stream.write(bytes) && stream.close() ? 0 : errno;
}

int replace(const fs::path& path, std::string_view bytes) {
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (exists && ::access(path.c_str(), W_OK) != 0) return errno;
  const fs::path draft =
      path.parent_path() / fmt::format(".bankscope-{:016x}", QRandomGenerator::system()->generate64());
  Descriptor file(draft, O_WRONLY | O_CREAT | O_EXCL);
  if (!file.isOpen()) return errno;
  if (exists) {
    // Only root may give a file away, and some file systems have no modes. The contents matter more than either.
    std::ignore = ::fchown(file.number(), old.st_uid, old.st_gid);
    ::fchmod(file.number(), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
  }
  if (file.write(bytes) && ::fsync(file.number()) == 0 && file.close() && ::rename(draft.c_str(), path.c_str()) == 0)
    return 0;
  const int cause = errno;
  ::unlink(draft.c_str());
  return cause;
}

}  // namespace

bool isStream(const fs::path& path) {
  std::error_code error;
  return !replaceableName(path) && !fs::is_directory(path, error);
}

tl::expected<void, std::string> writeOutput(const fs::path& path, std::string_view bytes, IdlePipe idle) {
  const std::optional<fs::path> name = replaceableName(path);
  const int cause = name ? replace(*name, bytes) : writeThrough(path, bytes, idle);
  if (cause == 0) return {};
  const bool isIdle = !name && (cause == ENXIO || cause == EAGAIN);
  return tl::unexpected(fmt::format("cannot write '{}': {}", path.string(),
                                    isIdle ? "nothing is reading from it" : std::generic_category().message(cause)));
}

}  // namespace bankscope
