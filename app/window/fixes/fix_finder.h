#pragma once

#include <QObject>
#include <QTimer>
#include <map>
#include <memory>

#include "explore/fix/fix.h"
#include "replay/plan.h"
#include "window/worker.h"

namespace bankscope {

class Measuring;

/// The fixes for one text.
struct FoundFixes {
  std::shared_ptr<const Analysis> analysis;
  /// The machine code that the fixes were confirmed against, or null.
  std::shared_ptr<const Analysis> exact;
  FixSearch search;
  /// What the GPU must time for the script and for each fix, by their texts.
  std::map<std::string, std::shared_ptr<const ReplayPlan>> plans;
};

/// Keeps the fixes for a session's script up to date in the background, confirms them once its machine code is there,
/// and adds them to what each GPU run measures.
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

  /// The present search's fix with that text, or null if it has none.
  const Fix* stillOffered(const Fix& fix) const;

  /// Returns what the GPU has said of the fix: its kernel's time, or else text such as "1,056 → 64.0 cycles, measured
  /// on NVIDIA H100". It is empty until both the script and the fix have been measured.
  QString measuredGainOf(const Fix& fix) const;

  /// Applies the fix as one undo step in each of its files, and saves none. Does nothing if the text has changed since
  /// the search.
  void apply(const Fix& fix);

 signals:
  void changed();

 private:
  void invalidate();
  void start();
  void confirm();
  void accept(std::shared_ptr<const FoundFixes> found);
  void takeTimes(const FixSearch* timed);

  Measuring& measuring_;
  std::shared_ptr<const FoundFixes> found_;
  /// The analysis whose search has started.
  std::weak_ptr<const Analysis> searched_;
  /// Delays the search until typing or a slider's drag pauses, since those need the processor more.
  QTimer delay_;
  Worker worker_;
};

}  // namespace bankscope
