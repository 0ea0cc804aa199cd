#pragma once

#include <QTimer>
#include <memory>
#include <optional>
#include <span>

#include "explore/fix/fix.h"
#include "figure/plots/agreement_plot.h"
#include "figure/plots/cost_plot.h"
#include "figure/plots/sweep_plot.h"
#include "window/measuring/gpu_link.h"
#include "window/measuring/sweeper.h"

namespace bankscope {

/// Runs one window's measurements and keeps them. Each is shown only beside exactly the requests that it was taken of.
class Measuring : public QObject {
  Q_OBJECT

 public:
  explicit Measuring(Session& session);

  Session& session() const { return session_; }
  Sweeper& sweeper() { return sweeper_; }

  const GpuSettings& settings() const { return settings_; }
  /// Changes the GPU for this window only, as `--probe` does, and forgets what the previous GPU measured.
  void setSettings(const GpuSettings& settings);

  /// Measures the script and the extra plans, and then the sweep. If the text is still being analysed or compiled, it
  /// waits for that first.
  void run();
  /// Compiles the kernel and its fixes, and times each over the whole grid. It waits for the search for fixes first.
  void timeKernel();
  void cancel();
  bool isRunning() const { return wanted_ != Stage::None; }
  /// Why the last run failed. It is cleared by the next run or edit.
  const std::optional<GpuFault>& fault() const { return fault_; }
  void dismissFault();

  /// The last times of the whole kernel. They are cleared by the next run or edit.
  const std::optional<GridTimes>& kernelTimes() const { return kernelTimes_; }
  void forgetKernelTimes();
  /// Gives the fixes of the present text, or null while they are searched for.
  void setFixes(std::shared_ptr<const FixSearch> fixes);

  /// Sets the plans of other scripts to measure on each run, such as the script with each fix applied.
  void setExtraPlans(std::vector<std::shared_ptr<const ReplayPlan>> plans) { extraPlans_ = std::move(plans); }
  /// Shows the measurements that ship with a built-in lesson, until another document is loaded. Call it after loading
  /// the lesson.
  void showRecording(const QString& lesson);
  /// Keeps saved measurements if one of them was taken of the script's requests, and returns whether one was.
  bool adopt(const std::vector<Measurement>& saved);

  /// Returns the measurements, newest first, for `replayOf` and the plots. There are none while the text is broken.
  std::span<const Measurement> measurements() const;
  /// Returns the plan of `session().analysis()`, which must not be null.
  const ReplayPlan& plan() const { return *sharedPlan(); }
  /// Returns the measured cycles of each site of `session().analysis()`, if exactly these requests were measured.
  std::optional<Replay> replay() const;

  /// These return the plots that the window shows, or nothing if there is no request, sweep or site to plot.
  std::optional<CostPlot> costPlot() const;
  std::optional<SweepPlot> sweepPlot() const;
  std::optional<AgreementPlot> agreementPlot() const;

  /// What the sweep's plot counts. For a source file only the last uses the compiler, once for each value.
  enum class Scope : std::uint8_t { Site, Written, Estimated, MachineCode, Occupancy };
  bool offersScope(Scope scope) const;
  Scope scope() const { return offersScope(scope_) ? scope_ : Scope::Site; }
  void setScope(Scope scope);
  /// Returns `scope()` with the chosen site filled in.
  SweepScope sweepScope() const;

 signals:
  /// Emitted when the result of any function above may have changed.
  void changed();
  void progressed(int percent);
  /// Emitted when `kernelTimes()` has a version for each of these fixes.
  void fixesTimed(const FixSearch* fixes);

 private:
  /// What a run has yet to measure.
  enum class Stage : std::uint8_t { None, Script, Sweep, Kernel };

  /// Keeps the plan of the analysis that it was last asked about.
  class PlanCache {
   public:
    const std::shared_ptr<const ReplayPlan>& of(const std::shared_ptr<const Analysis>& analysis);

   private:
    std::weak_ptr<const Analysis> planned_;
    std::shared_ptr<const ReplayPlan> plan_;
  };

  const std::shared_ptr<const ReplayPlan>& sharedPlan() const { return plan_.of(session_.analysis()); }
  void followAnalysis();
  /// Returns an empty plan while there is no measurement to look up, so that a keystroke does not pay for planning.
  const ReplayPlan& planIfMeasured() const;
  /// Starts the stage that is wanted, once all that it measures is ready.
  void proceed();
  void measureScript();
  void measureSweep();
  void measureKernel();
  void start(Stage stage);
  void accept(GpuResult<std::vector<Measurement>> result);
  void forgetLive();

  Session& session_;
  Sweeper sweeper_;
  GpuSettings settings_ = GpuSettings::load();
  /// Live measurements come first, then those opened from files, and last the lesson's.
  std::vector<Measurement> measurements_;
  std::size_t lessonMeasurements_ = 0;
  std::vector<std::shared_ptr<const ReplayPlan>> extraPlans_;
  std::shared_ptr<const FixSearch> fixes_ = std::make_shared<const FixSearch>();
  std::optional<GridTimes> kernelTimes_;
  std::optional<GpuFault> fault_;
  Stage wanted_ = Stage::None;
  Scope scope_ = Scope::Site;
  /// Whether the user has picked a scope for this document.
  bool scopeIsPicked_ = false;

  /// Runs briefly after an edit, while the old measurements may stay on show without the user noticing that they are
  /// out of date.
  QTimer outdating_;
  mutable PlanCache plan_;
  GpuLink link_;
};

}  // namespace bankscope
