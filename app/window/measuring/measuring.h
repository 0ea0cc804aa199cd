#pragma once

#include <QTimer>
#include <memory>
#include <optional>
#include <span>

#include "figure/plots/agreement_plot.h"
#include "figure/plots/cost_plot.h"
#include "figure/plots/sweep_plot.h"
#include "window/measuring/gpu_link.h"
#include "window/measuring/sweeper.h"

namespace bankscope {

/// One window's measurements. Each is shown only beside exactly the requests that it is of.
class Measuring : public QObject {
  Q_OBJECT

 public:
  explicit Measuring(Session& session);

  Session& session() const { return session_; }
  Sweeper& sweeper() { return sweeper_; }

  const GpuSettings& settings() const { return settings_; }
  /// For this window alone, as `--probe` does. Forgets what another GPU measured.
  void setSettings(const GpuSettings& settings);

  /// Measures the script and its companions, and then the sweep. A text still being analysed is waited for.
  void run();
  void cancel();
  bool isRunning() const { return wanted_ != Stage::None; }
  /// Why the last run failed, until the next run or edit.
  const std::optional<GpuFault>& fault() const { return fault_; }

  /// Other scripts to measure on each run, such as the ones that fixes would leave.
  void setExtraPlans(std::vector<std::shared_ptr<const ReplayPlan>> plans) { extraPlans_ = std::move(plans); }
  /// Shows what ships with a built-in lesson, until another document is loaded. Call it after loading the lesson.
  void showRecording(const QString& lesson);
  /// Keeps saved measurements if one of them is of the script's requests, and says whether one was.
  bool adopt(const std::vector<Measurement>& saved);

  /// The newest first, for `replayOf` and the plots. None while the text is broken.
  std::span<const Measurement> measurements() const;
  /// Of `session().analysis()`, which must not be null.
  const ReplayPlan& plan() const { return *sharedPlan(); }
  /// The measured cycles of each site of `session().analysis()`. None unless these very requests were measured.
  std::optional<Replay> replay() const;

  /// The plots as they are on show. None where there is no request, sweep or site.
  std::optional<CostPlot> costPlot() const;
  std::optional<SweepPlot> sweepPlot() const;
  std::optional<AgreementPlot> agreementPlot() const;

  /// What the sweep's plot counts.
  enum class Scope : std::uint8_t { Site, Written, Compiled };
  Scope scope() const { return scope_; }
  void setScope(Scope scope);
  /// The same, with the chosen site.
  SweepScope sweepScope() const;

 signals:
  /// Any of the above may have changed.
  void changed();
  void progressed(int percent);

 private:
  /// What a run has yet to measure.
  enum class Stage : std::uint8_t { None, Script, Sweep };

  const std::shared_ptr<const ReplayPlan>& sharedPlan() const;
  /// An empty one while there is no measurement to look up, which spares a keystroke the planning.
  const ReplayPlan& planIfMeasured() const;
  /// Starts the stage that is wanted, once all that it measures is ready.
  void proceed();
  void measureScript();
  void measureSweep();
  void accept(GpuResult<std::vector<Measurement>> result);
  void forgetLive();

  Session& session_;
  Sweeper sweeper_;
  GpuSettings settings_ = GpuSettings::load();
  /// Those just taken, then those from files, and last the lesson's.
  std::vector<Measurement> measurements_;
  std::size_t lessonMeasurements_ = 0;
  std::vector<std::shared_ptr<const ReplayPlan>> extraPlans_;
  std::optional<GpuFault> fault_;
  Stage wanted_ = Stage::None;
  Scope scope_ = Scope::Site;

  /// Runs from an edit until a measurement beside the old analysis would be noticed.
  QTimer outdating_;
  mutable std::weak_ptr<const Analysis> planned_;
  mutable std::shared_ptr<const ReplayPlan> plan_;
  GpuLink link_;
};

}  // namespace bankscope
