#pragma once

#include <QDialog>

#include "figure/export/figure.h"
#include "figure/plots/sweep_plot.h"
#include "io/figure_call.h"
#include "window/session.h"

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace bankscope {

class FigureForm;
class FigurePreview;

/// What the export dialog needs from the window that the session does not hold.
struct ExportExtras {
  struct Pinned {
    std::shared_ptr<const Analysis> analysis;
    RequestChoice request;
  };

  /// What the window's sweep varies.
  std::optional<Variation> variation;
  /// Which requests the window's sweep counts.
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
  /// Returns the source for the present script, or for the pinned one if that is the "before" side.
  FigureSource source() const;
  /// Returns the form's choices, with the request added.
  tl::expected<io::FigureCall, QString> choices() const;
  /// Returns `choices()` with the paths added. Call it only while there is a figure.
  io::FigureCall call() const;

  /// What to tell the user, or why it failed.
  using Outcome = tl::expected<QString, std::string>;

  void save();
  void saveAt(const QString& path);
  void writeFigure();
  void saveFrames();
  void writeFrames(const QString& folder);
  /// Runs a job that writes that file or folder, and then saves the measurements that the figure shows.
  void write(const std::function<Outcome()>& job, const QString& path);
  void saveMeasurementsAfter(const Outcome& outcome);
  void copy();
  void report(const tl::expected<QString, std::string>& outcome);

  FigureSource present_;
  std::vector<std::string> compilerFlags_;
  RequestChoice request_;
  SweepScope sweepScope_;
  std::optional<ExportExtras::Pinned> pinned_;
  /// Where the figure is saved. It has no extension until the user chooses one.
  QString path_;
  /// Set after frames are saved, so that the command shown is the one that writes those frames.
  std::optional<QString> framesFolder_;

  /// What `content_` was, or is being, worked out for: a call without its style and page, and whether it has
  /// measurements.
  std::optional<std::pair<io::FigureCall, bool>> gathered_;
  tl::expected<FigureContent, std::string> content_;

  std::optional<Figure> figure_;
  /// Set from the choice of a name until its figure is ready, since the name may have changed the format.
  bool isSaving_ = false;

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
