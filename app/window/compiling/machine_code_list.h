#pragma once

#include <QListView>
#include <memory>
#include <optional>
#include <vector>

#include "window/session.h"

namespace bankscope {

/// One instruction of the kernel, with what the analysis knows of it.
struct CodeRow {
  const sass::ListedInstruction* instruction = nullptr;
  /// The place in the user's own file that leads to it.
  Location place;
  /// Its worst site. An instruction has several only if it reaches several arrays.
  std::optional<SiteId> site;
  bool uncosted = false;

  bool isShared() const { return site || uncosted; }
};

/// The instructions of the session's exact reading, each with its line, its offset and its verdict. Only the rows in
/// sight are laid out, so a kernel's length does not matter.
class MachineCodeList : public QListView {
 public:
  explicit MachineCodeList(const Session& session);

  /// Shows the listing of this analysis, which may be null, and stays where it was scrolled to.
  void setCode(std::shared_ptr<const Analysis> analysis, bool onlyShared);
  const std::shared_ptr<const Analysis>& analysis() const;
  const std::vector<CodeRow>& rows() const;
  /// It is null if no row is the current one.
  const CodeRow* currentRow() const;
  /// Makes the row the current one, and scrolls it to the middle if it is out of sight.
  void goToRow(int row);
  /// Puts the selected instructions on the clipboard.
  void copy() const;

 private:
  class Model;
  class Painter;

  Model* model_;
};

}  // namespace bankscope
