#pragma once

#include <QObject>
#include <QTimer>
#include <memory>
#include <vector>

#include "explore/fix/fix.h"
#include "replay/plan.h"
#include "window/worker.h"

namespace bankscope {

class Measuring;

/// The fixes for one text.
struct FoundFixes {
  std::shared_ptr<const Analysis> analysis;
  FixSearch search;
  /// What the GPU must time for each fix.
  std::vector<std::shared_ptr<const ReplayPlan>> plans;
};

/// Keeps the fixes for a session's script up to date in the background, and adds them to what each GPU run measures.
class FixFinder : public QObject {
  Q_OBJECT

 public:
  explicit FixFinder(Measuring& measuring);

  Measuring& measuring() const { return measuring_; }
  /// The last search that ended, which may be of an earlier text. Null while the text is broken.
  const std::shared_ptr<const FoundFixes>& found() const { return found_; }
  /// Whether `found()` is of the present text.
  bool isCurrent() const;
  bool isSearching() const;

  /// Returns text such as "1,056 → 64.0 cycles, measured on NVIDIA H100". It is empty until both the script and the fix
  /// have been measured.
  QString measuredGainOf(std::size_t fix) const;

  /// Applies the fix as one undo step. Does nothing if the text has changed since the search.
  void apply(std::size_t fix);

 signals:
  void changed();

 private:
  void invalidate();
  void start();

  Measuring& measuring_;
  std::shared_ptr<const FoundFixes> found_;
  /// The analysis whose search has started.
  std::weak_ptr<const Analysis> searched_;
  /// Delays the search until typing or a slider's drag pauses, since those need the processor more.
  QTimer delay_;
  Worker worker_;
};

}  // namespace bankscope
