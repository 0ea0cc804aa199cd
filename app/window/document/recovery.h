#pragma once

#include <QLockFile>
#include <QString>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "window/worker.h"

namespace bankscope {

struct UnsavedText {
  /// The file that it was edited from; empty if there was none.
  QString path;
  std::string bytes;
  /// The digest of the version of that file. It is empty in a copy from release 1.0.
  QByteArray version;
  /// The script's unsaved headers. If there are any, the script itself may have no changes.
  std::vector<UnsavedText> headers;
};

/// A copy on disk of one window's unsaved text. A lock file marks it as in use, and goes stale if the program is
/// killed.
class RecoveryFile {
 public:
  RecoveryFile();
  RecoveryFile(const RecoveryFile&) = delete;
  RecoveryFile& operator=(const RecoveryFile&) = delete;
  /// A window that closes has saved its text or been told to drop it, so this removes the copy.
  ~RecoveryFile();

  /// Writes the copy in the background, or removes it if there is no text.
  void keep(std::optional<UnsavedText> text);
  void keepAtOnce(const std::optional<UnsavedText>& text);

  /// Takes over one copy that no running program holds. The copy stays on disk until `keep` replaces it.
  std::optional<UnsavedText> adoptOrphan();
  static bool orphanExists();

 private:
  QString path_;
  std::unique_ptr<QLockFile> lock_;
  std::optional<Worker> worker_;
};

}  // namespace bankscope
