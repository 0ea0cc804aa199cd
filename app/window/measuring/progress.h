#pragma once

#include <QObject>
#include <stop_token>

#include "explore/sweep/sweep.h"

namespace bankscope {

/// For a job in the background: has its owner emit `progressed(percent)` on the window's thread, until the job is
/// stopped or done.
template <typename Owner>
Progress progressInPercent(Owner& owner, const std::stop_token& stop) {
  return [&owner, stop](std::int64_t done, std::int64_t total) {
    QMetaObject::invokeMethod(&owner, [&owner, stop, done, total] {
      if (!stop.stop_requested() && done < total) emit owner.progressed(static_cast<int>(100 * done / total));
    });
  };
}

}  // namespace bankscope
