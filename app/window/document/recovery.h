#pragma once

#include <QLockFile>
#include <QString>
#include <memory>
#include <optional>
#include <string>

#include "window/worker.h"

namespace bankscope {

struct UnsavedText {
  /// The file that it was edited from; empty if there was none.
  QString path;
  std::string bytes;
};

/// One window's copy of its unsaved text, on disk. A lock marks it as in use; a killed program's lock is stale.
class RecoveryFile {
 public:
  RecoveryFile();
  RecoveryFile(const RecoveryFile&) = delete;
  RecoveryFile& operator=(const RecoveryFile&) = delete;
  /// A window that closes has saved its text or been told to drop it, so this removes the copy.
  ~RecoveryFile();

  /// In the background. None removes the copy.
  void keep(std::optional<UnsavedText> text);

  /// Takes over one copy that no running program holds. It stays on disk until this one replaces it.
  std::optional<UnsavedText> adoptOrphan();
  static bool orphanExists();

 private:
  QString path_;
  std::unique_ptr<QLockFile> lock_;
  std::optional<Worker> worker_;
};

}  // namespace bankscope
