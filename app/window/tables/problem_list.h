#pragma once

#include <QListWidget>

#include "window/problems.h"

namespace bankscope {

/// The errors, warnings and notes of the present text, the gravest first.
class ProblemList : public QListWidget {
  Q_OBJECT

 public:
  explicit ProblemList(Session& session);

 signals:
  void problemChosen(std::uint32_t position);

 private:
  void refresh();

  Session& session_;
  std::vector<Problem> problems_;
};

}  // namespace bankscope
