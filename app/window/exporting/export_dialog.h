#pragma once

#include <QDialog>

#include "cli/render/figure_flags.h"
#include "figure/export/content.h"
#include "window/session.h"

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace bankscope {

class FigureForm;
class FigurePreview;

/// What the window knows beyond its session.
struct ExportExtras {
  /// To start from, in place of the session's view.
  std::optional<Panel> panel;
  std::optional<Variation> variation;
  std::vector<Measurement> measurements;
};

/// Makes a figure of what the session shows when it opens, with a preview and the command that makes the same file.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  /// The session must have an analysis.
  explicit ExportDialog(Session& session, QWidget* parent = nullptr, ExportExtras extras = {});

  /// What follows `bankscope` in that command. Empty while there is no figure.
  std::vector<std::string> arguments() const;

 private:
  QWidget* makeResults();
  void refresh();
  void gather(const cli::FigureCall& call);
  void showFigure();
  void showProblem(const QString& problem);
  /// With the request and the paths that the form does not know.
  tl::expected<cli::FigureCall, QString> call() const;

  void save();
  void saveFrames();
  tl::expected<void, std::string> saveMeasurements() const;
  void copy();
  void report(const tl::expected<QString, std::string>& outcome);

  FigureSource source_;
  RequestChoice request_;
  std::vector<std::string> scriptArguments_;
  /// Where it goes, without an ending unless one was chosen.
  QString path_;
  /// Set while the command is that of the frames just saved.
  std::optional<QString> framesFolder_;

  /// What `content_` is, or is being, gathered for.
  std::optional<cli::FigureCall> gathered_;
  bool gatheredMeasured_ = false;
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

/// Puts the present view on the clipboard at twice the screen's size, and says so in a notice.
void copyFigure(Session& session);

}  // namespace bankscope
