#pragma once

#include <QObject>
#include <QTimer>
#include <map>
#include <memory>
#include <optional>

#include "explore/sweep/sweep.h"
#include "window/measuring/template_finder.h"
#include "window/session.h"

namespace bankscope {

/// Keeps a sweep of the session's script up to date, in the background. Until the user asks for it, a sweep that is not
/// quick is given up.
class Sweeper : public QObject {
  Q_OBJECT

 public:
  explicit Sweeper(Session& session);

  /// Brings the sweep up to date with the session's analysis. With `exact` it is a sweep of the machine code.
  void follow(bool exact);

  /// The parameters of the analysis that is on show.
  const std::vector<SweepParameter>& parameters() const { return parameters_; }
  /// Returns the parameter to sweep, with any range that the user gave it. It is the one that the user chose, or else
  /// the one that was changed last, or else the first.
  std::optional<SweepParameter> parameter() const;
  void choose(const std::string& name);
  void setRange(const Variation& variation);

  /// The sweep of `parameter()` in the present text, which does not depend on that parameter's present value. It is
  /// null until a sweep has finished.
  const std::shared_ptr<const Sweep>& sweep() const { return sweep_; }
  bool isBusy() const { return delay_.isActive() || worker_.isBusy() || templates_.isBusy(); }
  /// A sweep that compiles the script for each value may take minutes, so only `restart` starts it.
  bool compiles() const { return exact_ && !session_.isMachineCodeFile(); }
  bool waitsToBeAsked() const { return (compiles() || isSlow_) && subject_ && !sweep_ && !isBusy(); }
  /// Whether the user has asked for sweeps of this document, by a press or by choosing a parameter or a range.
  bool isAsked() const { return isAsked_; }
  /// From now on, this document's sweeps run however long they take.
  void ask();
  /// Stops sweeping until the next edit, or until `restart` is called.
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
    bool compiles = false;
    /// A sweep knows its sites by their lines, which move when a value needs a new line of settings.
    std::size_t lines = 0;

    bool operator==(const Subject&) const = default;
  };

  std::optional<Subject> presentSubject() const;
  void refresh();
  void start();

  Session& session_;
  TemplateFinder& templates_;
  std::vector<SweepParameter> parameters_;
  std::string chosen_;
  bool chosenByUser_ = false;
  bool exact_ = false;
  bool isAsked_ = false;
  /// The sweep of the present subject was given up.
  bool isSlow_ = false;
  std::map<std::string, Variation> ranges_;
  std::optional<Subject> subject_;
  std::shared_ptr<const Sweep> sweep_;
  QTimer delay_;
  Worker worker_;
};

}  // namespace bankscope
