#pragma once

#include <QWidget>

#include "io/figure_call.h"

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
  struct Start {
    /// Gives the form its first view, style and page. Its variation and change are suggestions for those fields.
    io::FigureCall call;
    bool hasMeasurements = false;
    bool hasPinned = false;
  };

  explicit FigureForm(const Start& start);

  /// Returns the choices, with no request and no paths except that of the "after" script. The error says what is wrong
  /// with something typed.
  tl::expected<io::FigureCall, QString> call() const;
  bool wantsMeasurements() const;
  bool comparesWithPinned() const { return after() == After::Pinned; }
  void setFormat(Format format);

 signals:
  void changed();

 private:
  enum class After : std::uint8_t { Nothing, Fix, Change, File, Pinned };

  QComboBox* addChoice(const QString& label, const QStringList& items, int chosen = 0);
  QLineEdit* addField(const QString& label, const QString& text);
  QCheckBox* makeCheck(const QString& text, bool checked) const;
  void addHeading(const QString& text);
  void addSubject(const Start& start);
  void addStyle(const FigureStyle& style, const FigurePage& page);
  void addPage(const FigurePage& page);

  Panels panels() const;
  After after() const;
  Format format() const;
  std::optional<Unit> unit() const;
  void showWidth(Length width);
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
  QComboBox* animate_ = nullptr;
  QDoubleSpinBox* frameTime_ = nullptr;
  QComboBox* unit_ = nullptr;
  QDoubleSpinBox* width_ = nullptr;
  QDoubleSpinBox* scale_ = nullptr;
  /// A GIF is for the screen and a PNG often for print, so each has a scale of its own.
  QDoubleSpinBox* gifScale_ = nullptr;
  /// The unit of the number in `width_`.
  Unit widthUnit_ = Unit::Pixels;
  bool hasMeasurements_;
};

}  // namespace bankscope
