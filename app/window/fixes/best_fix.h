#pragma once

#include <QWidget>

class QLabel;

namespace bankscope {

class FixFinder;
struct Fix;

/// The best fix in two lines, with buttons to preview and apply it. While the text is typed in, it keeps its place and
/// is dimmed. It hides once a search finds no fix.
class BestFix : public QWidget {
 public:
  explicit BestFix(FixFinder& finder);

  /// How many fixes the last search that ended has found.
  int count() const { return count_; }
  /// It is wanted only where the list of fixes is not in sight.
  void setWanted(bool wanted);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  const Fix* best() const;
  void refresh();
  void fitLines();

  FixFinder& finder_;
  QLabel* title_;
  QLabel* gain_;
  QString titleText_;
  QString gainText_;
  int count_ = 0;
  bool wanted_ = false;
};

}  // namespace bankscope
