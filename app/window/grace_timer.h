#pragma once

#include <QTimer>
#include <chrono>
#include <utility>

namespace bankscope {

/// Is active from the start of some work until it has taken long enough to be worth showing.
class BusyDelayTimer : public QTimer {
 public:
  explicit BusyDelayTimer(std::chrono::milliseconds delay) {
    setSingleShot(true);
    setInterval(delay);
  }

  void setWorking(bool working) {
    if (std::exchange(working_, working) != working) working ? start() : stop();
  }

 private:
  bool working_ = false;
};

}  // namespace bankscope
