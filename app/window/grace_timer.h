#pragma once

#include <QTimer>
#include <chrono>
#include <utility>

namespace bankscope {

/// Is active from the start of some work until it has taken long enough to be worth showing.
class GraceTimer : public QTimer {
 public:
  explicit GraceTimer(std::chrono::milliseconds grace) {
    setSingleShot(true);
    setInterval(grace);
  }

  void setWorking(bool working) {
    if (std::exchange(working_, working) != working) working ? start() : stop();
  }

 private:
  bool working_ = false;
};

}  // namespace bankscope
