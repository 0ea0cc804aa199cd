#pragma once

#include <QObject>
#include <memory>
#include <vector>

#include "window/document/saved_file.h"

namespace bankscope {

/// A file that the script includes, and that has a tab.
struct OpenHeader {
  /// The canonical path, so that a file has one tab however it is included.
  std::string path;
  std::string text;
  SavedFile saved;
  /// It has differed from its file at some time, so its tab has something to undo.
  bool wasEdited = false;

  QString title() const;
  bool isModified() const { return text != saved.text; }
};

/// The texts of the open headers. The session analyses them, the tabs edit them, and the document saves them.
class OpenHeaders : public QObject {
  Q_OBJECT

 public:
  /// Whoever holds one of these may use it even after the header is closed.
  using Header = std::shared_ptr<OpenHeader>;

  /// Returns the path by which a header is known, given any name of its file.
  static std::string pathOf(const std::string& name);

  const std::vector<Header>& all() const { return all_; }
  /// Returns null if no such header is open.
  Header find(const std::string& name) const;
  /// The modified ones, as `ScriptOptions` takes them.
  std::vector<SourceFile> unsaved() const;
  bool areModified() const;

  /// Reads the file unless it is open already. The error says why it cannot be read.
  tl::expected<Header, std::string> open(const std::string& name);
  /// Opens a header with text that an earlier run left unsaved. `version` is the digest of the file that it came from.
  void recover(const std::string& path, std::string_view bytes, const QByteArray& version);
  void setText(OpenHeader& header, std::string text);
  /// These two drop unsaved text without asking.
  void close(const Header& header);
  void closeAll();

 signals:
  void opened(const bankscope::OpenHeaders::Header& header);
  void closed(const bankscope::OpenHeaders::Header& header);
  /// Emitted when a text or `isModified()` may have changed. Whoever changes a header's `saved` emits it.
  void changed();
  /// A tab emits this for the document, which asks about unsaved text first.
  void closeWanted(const bankscope::OpenHeaders::Header& header);

 private:
  std::vector<Header> all_;
};

}  // namespace bankscope
