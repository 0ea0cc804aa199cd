#pragma once

#include <QByteArray>
#include <QString>
#include <optional>
#include <string>

#include <tl/expected.hpp>

#include "io/files.h"

namespace bankscope {

/// Reads a script or a header, but refuses one that is too large to be analysed, since the editor would take minutes to
/// lay it out.
tl::expected<io::ScriptFile, std::string> scriptAt(const QString& path);

QByteArray digestOf(std::string_view bytes);

/// What the window knows of the file behind an edited text.
struct SavedFile {
  /// This is not set if the file has gone, in which case the window has the only copy.
  std::optional<std::string> text = "";
  /// The digest of the file's last version that the user has seen, and of one that they chose not to load.
  QByteArray knownVersion;
  QByteArray declinedVersion;
  /// The byte-order mark is kept out of the editor, where it would be an invisible character.
  bool hasByteOrderMark = false;

  /// Records these bytes as what is on disk.
  void set(std::string_view bytes);
  /// What saving that text writes.
  std::string bytesOf(std::string_view edited) const;
  /// Whether the file now holds something that the user has neither seen nor been asked about.
  bool wouldLoseAnotherVersion(const QString& path, std::string_view edited) const;
};

}  // namespace bankscope
