#pragma once

#include <QDialog>

#include "figure/plots/sweep_plot.h"
#include "io/figure_call.h"
#include "window/session.h"

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace bankscope {

class FigureForm;
class FigurePreview;

/// What the window knows beyond its session.
struct ExportExtras {
  struct Pinned {
    std::shared_ptr<const Analysis> analysis;
    RequestChoice request;
  };

  /// What the window's sweep varies.
  std::optional<Variation> variation;
  /// And what it counts.
  SweepScope sweepScope;
  std::vector<Measurement> measurements;
  std::optional<Pinned> pinned;
};

/// Makes a figure of what the session shows when it opens, with a preview and the command that makes the same file.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  /// The session must have an analysis.
  ExportDialog(const Session& session, QWidget* parent, const ExportExtras& extras);

 private:
  QWidget* makeResults();
  void refresh();
  void showFigure();
  void showProblem(const QString& problem);
  /// The present script's, or the pinned one's where that is the "before".
  FigureSource source() const;
  /// The form's, with the request.
  tl::expected<io::FigureCall, QString> choices() const;
  /// Those, with the paths. Only while there is a figure.
  io::FigureCall call() const;

  void save();
  void saveFrames();
  tl::expected<void, std::string> saveMeasurements() const;
  void copy();
  void report(const tl::expected<QString, std::string>& outcome);

  FigureSource present_;
  RequestChoice request_;
  SweepScope sweepScope_;
  std::optional<ExportExtras::Pinned> pinned_;
  /// Where it goes, without an ending unless one was chosen.
  QString path_;
  /// Set while the command is that of the frames just saved.
  std::optional<QString> framesFolder_;

  /// What `content_` is, or is being, gathered for: a call without its look, and whether with measurements.
  std::optional<std::pair<io::FigureCall, bool>> gathered_;
  tl::expected<FigureContent, std::string> content_;

  FigureForm* form_;
  FigurePreview* preview_;
  QLabel* facts_;
  QPlainTextEdit* altText_ = nullptr;
  QPlainTextEdit* command_ = nullptr;
  QLabel* status_;
  QPushButton* frames_;
  std::vector<QPushButton*> needingFigure_;
  Worker worker_;
};

}  // namespace bankscope
