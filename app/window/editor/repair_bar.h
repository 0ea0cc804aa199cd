#pragma once

#include <QWidget>

#include "window/session.h"

namespace bankscope {

/// A button for each repair that a problem names, which makes it everywhere.
class RepairBar : public QWidget {
 public:
  explicit RepairBar(Session& session);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void refresh();
  void fitTexts();

  Session& session_;
};

}  // namespace bankscope
