#pragma once

#include <QWidget>
#include <vector>

#include "window/session.h"

class QGridLayout;
class QLabel;
class QScrollArea;
class QSlider;

namespace bankscope {

class TemplateFinder;

/// A slider for each of the script's constants and of its kernel's template parameters. A drag edits the text live, and
/// is one undo step.
class SliderList : public QWidget {
  Q_OBJECT

 public:
  explicit SliderList(Session& session);

  void setScale(double scale);

 signals:
  void moved(const std::string& name);

 private:
  struct Row {
    std::string name;
    QSlider* slider;
    QLabel* value;
  };

  void refresh();
  void rebuild(const std::vector<ConstantOutline>& constants);
  void setConstantTo(const std::string& name, int value);

  Session& session_;
  TemplateFinder& templates_;
  QGridLayout* grid_;
  QScrollArea* scroller_;
  std::vector<Row> rows_;
  double scale_ = 1;
};

}  // namespace bankscope
