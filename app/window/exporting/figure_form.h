#pragma once

#include <QWidget>

#include "cli/render/figure_flags.h"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace bankscope {

/// The choices of the export dialog, each of which is a flag of `render`.
class FigureForm : public QWidget {
  Q_OBJECT

 public:
  /// What the window shows, which the form starts from.
  struct Start {
    Panel panel = Panel::Wavefronts;
    ThemeKind theme = ThemeKind::Light;
    /// Samples for a sweep and for a changed constant: "PAD=0..8", "PAD=1".
    QString variation;
    QString change;
    bool hasMeasurements = false;
  };

  explicit FigureForm(const Start& start);

  /// Without request and paths, but for the script after. Or what is wrong with something typed.
  tl::expected<cli::FigureCall, QString> call() const;
  bool wantsMeasurements() const;
  void setFormat(Format format);
  /// Keeps the look and the size for the next figure, since those of one paper should match.
  void remember() const;

 signals:
  void changed();

 private:
  enum class After : std::uint8_t { Nothing, Fix, Change, File };

  QComboBox* addChoice(const QString& label, const QStringList& items);
  QLineEdit* addField(const QString& label, const QString& text);
  QCheckBox* makeCheck(const QString& text, bool checked) const;
  void addHeading(const QString& text);
  void addSubject(const Start& start);
  void addLooks(const Start& start);
  void addPage();
  void restore();

  std::vector<Panel> panels() const;
  After after() const;
  std::optional<Unit> unit() const;
  void convertWidth();
  void showWhatApplies();

  QFormLayout* rows_;
  QComboBox* view_ = nullptr;
  QComboBox* secondView_ = nullptr;
  QLineEdit* variation_ = nullptr;
  QComboBox* after_ = nullptr;
  QSpinBox* fix_ = nullptr;
  QLineEdit* change_ = nullptr;
  QLineEdit* afterFile_ = nullptr;
  QComboBox* arrangement_ = nullptr;
  QComboBox* sheet_ = nullptr;
  QComboBox* theme_ = nullptr;
  QComboBox* script_ = nullptr;
  QLineEdit* title_ = nullptr;
  QCheckBox* titled_ = nullptr;
  QCheckBox* explanation_ = nullptr;
  QCheckBox* links_ = nullptr;
  QCheckBox* legend_ = nullptr;
  QCheckBox* transparent_ = nullptr;
  QCheckBox* measured_ = nullptr;
  QComboBox* format_ = nullptr;
  QComboBox* unit_ = nullptr;
  QDoubleSpinBox* width_ = nullptr;
  QDoubleSpinBox* scale_ = nullptr;
  /// That of the number in `width_`.
  Unit widthUnit_ = Unit::Pixels;
  bool hasMeasurements_;
};

}  // namespace bankscope
