#include "window/exporting/figure_form.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QSettings>
#include <QSpinBox>
#include <QStyle>
#include <cmath>

#include "window/chrome/widgets.h"

namespace bankscope {
namespace {

constexpr std::array sheets{Reveal::All, Reveal::Worksheet, Reveal::Key};
constexpr double firstWidth = 700;
constexpr double firstScale = 2;

QStringList panelTitles() {
  return {"Wavefronts", "Memory", "Array", "Bits", "Cycles of the request", "Sweep", "Measured against predicted"};
}

QString unmarked(QString label) { return label.remove(u'&'); }

}  // namespace

FigureForm::FigureForm(const Start& start) : rows_(new QFormLayout(this)), hasMeasurements_(start.hasMeasurements) {
  rows_->setContentsMargins({});
  rows_->setVerticalSpacing(6);
  rows_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  addSubject(start);
  addLooks(start);
  addPage();
  restore();
  showWhatApplies();
  connect(this, &FigureForm::changed, this, &FigureForm::showWhatApplies);
}

QComboBox* FigureForm::addChoice(const QString& label, const QStringList& items) {
  auto* choice = new QComboBox;
  choice->setAccessibleName(unmarked(label));
  choice->addItems(items);
  rows_->addRow(label, choice);
  connect(choice, &QComboBox::currentIndexChanged, this, &FigureForm::changed);
  return choice;
}

QLineEdit* FigureForm::addField(const QString& label, const QString& text) {
  auto* field = new QLineEdit(text);
  field->setAccessibleName(unmarked(label));
  rows_->addRow(label, field);
  connect(field, &QLineEdit::textChanged, this, &FigureForm::changed);
  return field;
}

QCheckBox* FigureForm::makeCheck(const QString& text, bool checked) const {
  auto* check = new QCheckBox(text);
  check->setAccessibleName(unmarked(text));
  check->setChecked(checked);
  connect(check, &QCheckBox::toggled, this, &FigureForm::changed);
  return check;
}

void FigureForm::addHeading(const QString& text) {
  QLabel* heading = makeLabel(text, Look::Title);
  heading->setContentsMargins(0, rows_->rowCount() == 0 ? 0 : 8, 0, 0);
  rows_->addRow(heading);
}

void FigureForm::addSubject(const Start& start) {
  addHeading("What");
  view_ = addChoice("&View", panelTitles());
  view_->setCurrentIndex(static_cast<int>(start.panel));
  secondView_ = addChoice("Second view", QStringList{"None"} + panelTitles());
  variation_ = addField("Vary", start.variation);
  variation_->setPlaceholderText("NAME=FROM..TO");

  after_ = addChoice("&Before and after", {"No", "A fix", "A changed constant", "Another script"});
  fix_ = new QSpinBox;
  fix_->setAccessibleName("Rank of the fix");
  fix_->setMinimum(1);
  rows_->addRow("Rank of the fix", fix_);
  connect(fix_, &QSpinBox::valueChanged, this, &FigureForm::changed);
  change_ = addField("Constant", start.change);
  change_->setPlaceholderText("NAME=VALUE");
  afterFile_ = addField("Script after", {});
  QAction* browse = afterFile_->addAction(style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
  browse->setText("Choose a script");
  connect(browse, &QAction::triggered, this, [this] {
    if (const QString path = QFileDialog::getOpenFileName(this, "The script after"); !path.isEmpty()) {
      afterFile_->setText(path);
    }
  });
  arrangement_ = addChoice("Arrange", {"As fits", "Side by side", "One above the other"});
  sheet_ = addChoice("&Kind", {"Figure", "Blank worksheet", "Answer key"});
}

void FigureForm::addLooks(const Start& start) {
  addHeading("Look");
  theme_ = addChoice("T&heme", {"Light", "Dark", "Print"});
  theme_->setCurrentIndex(static_cast<int>(start.theme));
  title_ = addField("Own &title", {});
  title_->setPlaceholderText("The verdict");
  script_ = addChoice("Sc&ript", {"Leave it out", "Show the access", "Show all of it"});
  script_->setCurrentIndex(static_cast<int>(ScriptShown::Access));

  titled_ = makeCheck("Title", true);
  explanation_ = makeCheck("&Explanation", true);
  links_ = makeCheck("&Links", true);
  legend_ = makeCheck("Le&gend", true);
  transparent_ = makeCheck("Tra&nsparent", false);
  measured_ = makeCheck("&Measured values", true);
  rows_->addRow(titled_, explanation_);
  rows_->addRow(links_, legend_);
  rows_->addRow(transparent_, measured_);
}

void FigureForm::addPage() {
  addHeading("File");
  format_ = addChoice("&Format", {"PNG", "SVG", "PDF"});
  unit_ = addChoice("&Size", {"Automatic", "In pixels", "In millimetres", "In centimetres", "In inches", "In points"});
  const auto addNumber = [this](const QString& label, double least, double most, double value) {
    auto* number = new QDoubleSpinBox;
    number->setAccessibleName(unmarked(label));
    number->setRange(least, most);
    number->setValue(value);
    rows_->addRow(label, number);
    connect(number, &QDoubleSpinBox::valueChanged, this, &FigureForm::changed);
    return number;
  };
  width_ = addNumber("&Width", narrowestFigure, widestFigure, firstWidth);
  scale_ = addNumber("Sc&ale", smallestScale, largestScale, firstScale);
  scale_->setSingleStep(0.5);
}

void FigureForm::restore() {
  QSettings settings;
  settings.beginGroup("export");
  for (QComboBox* choice : {theme_, format_, unit_}) {
    const int index = settings.value(choice->accessibleName(), choice->currentIndex()).toInt();
    choice->setCurrentIndex(std::clamp(index, 0, choice->count() - 1));
  }
  convertWidth();
  for (QDoubleSpinBox* number : {width_, scale_})
    number->setValue(settings.value(number->accessibleName(), number->value()).toDouble());
  for (QCheckBox* check : {titled_, explanation_, links_, legend_, transparent_}) {
    check->setChecked(settings.value(check->accessibleName(), check->isChecked()).toBool());
  }
}

void FigureForm::remember() const {
  QSettings settings;
  settings.beginGroup("export");
  for (const QComboBox* choice : {theme_, format_, unit_})
    settings.setValue(choice->accessibleName(), choice->currentIndex());
  for (const QDoubleSpinBox* number : {width_, scale_}) settings.setValue(number->accessibleName(), number->value());
  for (const QCheckBox* check : {titled_, explanation_, links_, legend_, transparent_}) {
    settings.setValue(check->accessibleName(), check->isChecked());
  }
}

std::vector<Panel> FigureForm::panels() const {
  std::vector<Panel> panels{static_cast<Panel>(view_->currentIndex())};
  const int second = secondView_->currentIndex() - 1;
  if (second >= 0 && second != view_->currentIndex()) panels.push_back(static_cast<Panel>(second));
  return panels;
}

FigureForm::After FigureForm::after() const { return static_cast<After>(after_->currentIndex()); }

std::optional<Unit> FigureForm::unit() const {
  if (unit_->currentIndex() == 0) return std::nullopt;
  return static_cast<Unit>(unit_->currentIndex() - 1);
}

bool FigureForm::wantsMeasurements() const {
  const bool plots = std::ranges::any_of(panels(), [](Panel panel) { return !viewOf(panel); });
  return hasMeasurements_ && plots && measured_->isChecked();
}

void FigureForm::setFormat(Format format) { format_->setCurrentIndex(static_cast<int>(format)); }

void FigureForm::convertWidth() {
  const Unit to = unit().value_or(Unit::Pixels);
  const QString suffix = u' ' + qtText(nameIn(unitNames, to));
  if (width_->suffix() == suffix) return;
  const double value = Length{width_->value(), std::exchange(widthUnit_, to)}.in(to).value;
  const QSignalBlocker quiet(width_);
  const int decimals = to == Unit::Centimetres || to == Unit::Inches ? 2 : static_cast<int>(to == Unit::Millimetres);
  const double least = std::pow(10.0, -decimals);
  width_->setSuffix(suffix);
  width_->setDecimals(decimals);
  width_->setSingleStep(10 * least);
  width_->setRange(std::ceil(Length{narrowestFigure}.in(to).value / least) * least,
                   std::floor(Length{widestFigure}.in(to).value / least) * least);
  width_->setValue(value);
}

void FigureForm::showWhatApplies() {
  const std::vector<Panel> shown = panels();
  const auto has = [&](Panel panel) { return std::ranges::find(shown, panel) != shown.end(); };
  convertWidth();
  rows_->setRowVisible(variation_, has(Panel::Sweep));
  rows_->setRowVisible(fix_, after() == After::Fix);
  rows_->setRowVisible(change_, after() == After::Change);
  rows_->setRowVisible(afterFile_, after() == After::File);
  rows_->setRowVisible(arrangement_, after() != After::Nothing || shown.size() > 1);
  rows_->setRowVisible(width_, unit().has_value());
  rows_->setRowVisible(scale_, format_->currentIndex() == static_cast<int>(Format::Png));
  title_->setEnabled(titled_->isChecked());
  links_->setEnabled(has(Panel::Wavefronts));
  for (QWidget* widget : std::initializer_list<QWidget*>{sheet_, explanation_, legend_})
    widget->setEnabled(hasView(shown));
  measured_->setVisible(hasMeasurements_ && (has(Panel::Cost) || has(Panel::Sweep) || has(Panel::Agreement)));
}

tl::expected<cli::FigureCall, QString> FigureForm::call() const {
  cli::FigureCall call{
      .subject = {.panels = panels()},
      .style = {.theme = static_cast<ThemeKind>(theme_->currentIndex()),
                .script = static_cast<ScriptShown>(script_->currentIndex()),
                .explanation = explanation_->isChecked(),
                .links = links_->isChecked(),
                .legend = legend_->isChecked(),
                .reveal = sheet_->isEnabled() ? sheets[sheet_->currentIndex()] : Reveal::All},
      .page = {.format = static_cast<Format>(format_->currentIndex()), .transparent = transparent_->isChecked()}};
  if (!titled_->isChecked() || !title_->text().isEmpty())
    call.style.title = titled_->isChecked() ? title_->text().toStdString() : "";
  if (rows_->isRowVisible(arrangement_))
    call.style.arrangement = static_cast<Arrangement>(arrangement_->currentIndex());
  if (unit()) call.page.width = Length{width_->value(), widthUnit_};
  if (call.page.format == Format::Png) call.page.scale = scale_->value();

  if (rows_->isRowVisible(variation_)) {
    const auto variation = parseVariation(variation_->text().trimmed().toStdString());
    if (!variation) return tl::unexpected("Vary takes " + qtText(variation.error()) + ".");
    call.subject.variation = *variation;
  }
  if (after() == After::Fix) call.subject.fix = fix_->value();
  if (after() == After::Change) call.subject.change = change_->text().toStdString();
  if (after() == After::File) {
    if (afterFile_->text().isEmpty()) return tl::unexpected(QStringLiteral("Choose the script after."));
    call.after = afterFile_->text().toStdString();
  }
  return call;
}

}  // namespace bankscope
