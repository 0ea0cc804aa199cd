#pragma once

#include <QTimer>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace bankscope {

/// Tells when another program has changed a script or a file that it includes.
///
/// It looks at the files a few times a second. The system's notices would miss a file whose folder is not there yet, or
/// is removed and made again, and any change on a network drive.
class DiskWatch : public QObject {
  Q_OBJECT

 public:
  DiskWatch();

  /// The path is empty if the script has no file. The headers of the script before it are no longer watched.
  void watchScript(const std::string& path);
  void watchHeader(const std::string& path);
  /// `absent` are the places where a header was looked for in vain.
  void watchHeaders(std::span<const std::string> read, std::span<const std::string> absent);

 signals:
  /// `includes` is false if only the script itself has changed.
  void changed(bool includes);

 private:
  /// What tells one version of a regular file from the next. There is none if there is no such file.
  using Stamp = std::optional<std::array<std::int64_t, 4>>;

  static Stamp stampOf(const std::string& path);
  void look();

  std::string script_;
  Stamp scriptStamp_;
  std::map<std::string, Stamp> headers_;
  /// These are set until the disk is quiet. An editor saves in several steps, and the file is complete only after the
  /// last.
  bool scriptChanged_ = false;
  bool headersChanged_ = false;
  QTimer timer_;
};

}  // namespace bankscope
