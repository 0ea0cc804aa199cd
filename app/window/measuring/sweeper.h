#pragma once

#include <QObject>
#include <QTimer>
#include <map>
#include <memory>
#include <optional>

#include "explore/sweep/sweep.h"
#include "window/session.h"

namespace bankscope {

/// Keeps a sweep of the session's script up to date, in the background.
class Sweeper : public QObject {
  Q_OBJECT

 public:
  explicit Sweeper(Session& session);

  /// Of the analysis on show.
  const std::vector<SweepParameter>& parameters() const { return parameters_; }
  /// The one that the user chose, or else changed last, or else the first; with the range that the user gave it.
  std::optional<SweepParameter> parameter() const;
  void choose(const std::string& name);
  void setRange(const Variation& variation);

  /// Of `parameter()` in the present text, whatever value that gives it. Null while there is none yet.
  const std::shared_ptr<const Sweep>& sweep() const { return sweep_; }
  bool isBusy() const { return delay_.isActive() || worker_.isBusy(); }
  /// Until the next edit, or `restart`.
  void cancel();
  void restart();

 signals:
  void changed();
  void progressed(int percent);

 private:
  /// All that a sweep depends on.
  struct Subject {
    Variation variation;
    /// The script with the parameter at its first value, and the files that it includes.
    std::vector<std::string> texts;

    bool operator==(const Subject&) const = default;
  };

  std::optional<Subject> presentSubject() const;
  void refresh();
  void start();

  Session& session_;
  std::vector<SweepParameter> parameters_;
  std::string chosen_;
  bool chosenByUser_ = false;
  std::map<std::string, Variation> ranges_;
  std::optional<Subject> subject_;
  std::shared_ptr<const Sweep> sweep_;
  QTimer delay_;
  Worker worker_;
};

}  // namespace bankscope
