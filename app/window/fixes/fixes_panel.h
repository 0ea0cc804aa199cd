#pragma once

#include <QWidget>
#include <memory>
#include <vector>

#include "window/fixes/fix_finder.h"

class QBoxLayout;
class QLabel;

namespace bankscope {

/// The proved fixes for the script, each to preview or apply; or why there is none.
class FixesPanel : public QWidget {
 public:
  explicit FixesPanel(Measuring& measuring);

  const FixFinder& finder() const { return finder_; }

  /// With no more than a note to show, it leaves its room to the table above.
  QSize sizeHint() const override { return {460, hasOnlyANote() ? noteHeight : 240}; }
  QSize minimumSizeHint() const override { return {300, hasOnlyANote() ? noteHeight : 136}; }

 private:
  /// The heading and two lines.
  static constexpr int noteHeight = 80;

  bool hasOnlyANote() const;
  void refresh();
  void rebuild();
  QWidget* makeCard(std::size_t fix);
  void preview(std::size_t fix);

  FixFinder finder_;
  QLabel* status_;
  QWidget* content_;
  QBoxLayout* list_;
  /// What the list shows, and a label in each card for its measurement.
  std::shared_ptr<const FoundFixes> shown_;
  std::vector<QLabel*> measured_;
};

}  // namespace bankscope
