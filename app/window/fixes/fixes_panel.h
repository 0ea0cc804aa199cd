#pragma once

#include <QWidget>
#include <memory>
#include <vector>

#include "window/fixes/fix_finder.h"

class QBoxLayout;
class QLabel;

namespace bankscope {

/// Lists the script's proved fixes, each with buttons to preview and apply it, or says why there are none.
class FixesPanel : public QWidget {
 public:
  explicit FixesPanel(Measuring& measuring);

  FixFinder& finder() { return finder_; }
  /// On a tab of its own, the tab is its title.
  void setTitled(bool titled);

  /// With no more than a note to show, it leaves its room to the table above.
  QSize sizeHint() const override { return {460, hasOnlyANote() ? noteHeight : 240}; }
  QSize minimumSizeHint() const override { return {300, hasOnlyANote() ? noteHeight : 136}; }

 private:
  /// The height of the heading and two lines of text.
  static constexpr int noteHeight = 80;

  bool hasOnlyANote() const;
  void refresh();
  void rebuild();
  QWidget* makeCard(std::size_t fix);
  void preview(std::size_t fix);

  FixFinder finder_;
  QLabel* title_;
  QLabel* status_;
  QWidget* content_;
  QBoxLayout* list_;
  /// The fixes that the list shows, and the label in each card that shows its measurement.
  std::shared_ptr<const FoundFixes> shown_;
  std::vector<QLabel*> measured_;
  /// If it is not empty, this is shown in place of the search's result.
  QString limit_;
};

}  // namespace bankscope
