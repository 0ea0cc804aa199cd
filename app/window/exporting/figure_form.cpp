#include "window/exporting/figure_form.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>
#include <QStyle>
#include <cmath>

#include "figure/view.h"
#include "window/chrome/widgets.h"
#include "window/platform/files.h"

namespace bankscope {
namespace {

constexpr std::array sheets{AnswerMode::Shown, AnswerMode::Worksheet, AnswerMode::AnswerKey};
constexpr Length firstWidth{700};

QStringList panelTitles() {
  return viewTitles() + QStringList{"Cycles of the request", "Sweep", "Measured against predicted"};
}

QString unmarked(QString label) { return label.remove(u'&'); }

}  // namespace

FigureForm::FigureForm(const Start& start) : rows_(new QFormLayout(this)), hasMeasurements_(start.hasMeasurements) {
  rows_->setContentsMargins({});
  rows_->setVerticalSpacing(6);
  rows_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  addSubject(start);
  addStyle(start.call.style, start.call.page);
  addPage(start.call.page);
  showWhatApplies();
  connect(this, &FigureForm::changed, this, &FigureForm::showWhatApplies);
}

QComboBox* FigureForm::addChoice(const QString& label, const QStringList& items, int chosen) {
  auto* choice = new QComboBox;
  choice->setAccessibleName(unmarked(label));
  choice->addItems(items);
  choice->setCurrentIndex(chosen);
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
  const FigureSubject& subject = start.call.subject;
  view_ = addChoice("&View", panelTitles(), static_cast<int>(subject.panels.front()));
  secondView_ = addChoice("Second view", QStringList{"None"} + panelTitles());
  variation_ = addField("Vary", subject.variation ? qtText(spelling(*subject.variation)) : QString());
  variation_->setPlaceholderText("NAME=FROM..TO");

  QStringList afters{"No", "A fix", "A changed constant", "Another script"};
  if (start.hasPinned) afters << "Pinned and present";
  after_ = addChoice("&Before and after", afters, static_cast<int>(start.hasPinned ? After::Pinned : After::Nothing));
  fix_ = new QSpinBox;
  fix_->setAccessibleName("Rank of the fix");
  fix_->setMinimum(1);
  rows_->addRow("Rank of the fix", fix_);
  connect(fix_, &QSpinBox::valueChanged, this, &FigureForm::changed);
  change_ = addField("Constant", subject.change ? qtText(spelling(*subject.change)) : QString());
  change_->setPlaceholderText("NAME=VALUE");
  afterFile_ = addField("Script after", {});
  QAction* browse = afterFile_->addAction(style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
  browse->setText("Choose a script");
  connect(browse, &QAction::triggered, this, [this] {
    platform::chooseFileToOpen(this, {"The script after"}, [this](const QString& path) { afterFile_->setText(path); });
  });
  arrangement_ = addChoice("Arrange", {"As fits", "Side by side", "One above the other"});
  sheet_ = addChoice("&Kind", {"Figure", "Blank worksheet", "Answer key"});
}

void FigureForm::addStyle(const FigureStyle& style, const FigurePage& page) {
  addHeading("Look");
  theme_ = addChoice("T&heme", {"Light", "Dark", "Print"}, static_cast<int>(style.theme));
  title_ = addField("Own &title", {});
  title_->setPlaceholderText("The verdict");
  script_ = addChoice("Sc&ript", {"Leave it out", "Show the access", "Show all of it"}, static_cast<int>(style.script));

  titled_ = makeCheck("Title", style.title != "");
  explanation_ = makeCheck("&Explanation", style.explanation);
  links_ = makeCheck("&Links", style.links);
  legend_ = makeCheck("Le&gend", style.legend);
  transparent_ = makeCheck("Tra&nsparent", page.transparent);
  measured_ = makeCheck("&Measured values", true);
  rows_->addRow(titled_, explanation_);
  rows_->addRow(links_, legend_);
  rows_->addRow(transparent_, measured_);
}

void FigureForm::addPage(const FigurePage& page) {
  addHeading("File");
  format_ = addChoice("&Format", {"PNG", "SVG", "PDF", "GIF"}, static_cast<int>(page.format));
  animate_ = addChoice("An&imate", {"Step by step", "The values of a constant"});
  animate_->setToolTip("The steps are the wavefronts, or the accesses of a timeline");
  unit_ = addChoice("&Size", {"Automatic", "In pixels", "In millimetres", "In centimetres", "In inches", "In points"},
                    page.width ? 1 + static_cast<int>(page.width->unit) : 0);
  const auto addNumber = [this](const QString& label) {
    auto* number = new QDoubleSpinBox;
    number->setAccessibleName(unmarked(label));
    rows_->addRow(label, number);
    connect(number, &QDoubleSpinBox::valueChanged, this, &FigureForm::changed);
    return number;
  };
  width_ = addNumber("&Width");
  showWidth(page.width.value_or(firstWidth));
  const auto addScale = [&](const QString& label, double value) {
    QDoubleSpinBox* scale = addNumber(label);
    scale->setRange(smallestScale, largestScale);
    scale->setValue(value);
    scale->setSingleStep(0.5);
    return scale;
  };
  scale_ = addScale("Sc&ale", page.scale);
  gifScale_ = addScale("GIF sc&ale", 1);
  frameTime_ = addNumber("Frame time");
  frameTime_->setRange(0, longestFrameSeconds);
  frameTime_->setSingleStep(0.1);
  frameTime_->setSuffix(" s");
  frameTime_->setSpecialValueText("Automatic");
}

Panels FigureForm::panels() const {
  Panels panels{static_cast<Panel>(view_->currentIndex())};
  const int second = secondView_->currentIndex() - 1;
  if (second >= 0 && second != view_->currentIndex()) panels.push_back(static_cast<Panel>(second));
  return panels;
}

FigureForm::After FigureForm::after() const { return static_cast<After>(after_->currentIndex()); }

Format FigureForm::format() const { return static_cast<Format>(format_->currentIndex()); }

std::optional<Unit> FigureForm::unit() const {
  if (unit_->currentIndex() == 0) return std::nullopt;
  return static_cast<Unit>(unit_->currentIndex() - 1);
}

bool FigureForm::wantsMeasurements() const { return hasMeasurements_ && hasPlot(panels()) && measured_->isChecked(); }

void FigureForm::setFormat(Format format) { format_->setCurrentIndex(static_cast<int>(format)); }

void FigureForm::showWidth(Length width) {
  const Unit to = widthUnit_ = width.unit;
  const QSignalBlocker quiet(width_);
  const int decimals = to == Unit::Centimetres || to == Unit::Inches ? 2 : static_cast<int>(to == Unit::Millimetres);
  const double least = std::pow(10.0, -decimals);
  width_->setSuffix(u' ' + qtText(nameIn(unitNames, to)));
  width_->setDecimals(decimals);
  width_->setSingleStep(10 * least);
  width_->setRange(std::ceil(Length{narrowestFigure}.in(to).value / least) * least,
                   std::floor(Length{widestFigure}.in(to).value / least) * least);
  width_->setValue(width.value);
}

void FigureForm::showWhatApplies() {
  const Panels shown = panels();
  if (unit() && unit() != widthUnit_) showWidth(Length{width_->value(), widthUnit_}.in(*unit()));
  const bool gif = format() == Format::Gif;
  const bool sweeps = shows(shown, Panel::Sweep);
  rows_->setRowVisible(animate_, gif && !sweeps);
  rows_->setRowVisible(variation_, sweeps || (gif && animate_->currentIndex() == 1));
  rows_->setRowVisible(fix_, after() == After::Fix);
  rows_->setRowVisible(change_, after() == After::Change);
  rows_->setRowVisible(afterFile_, after() == After::File);
  rows_->setRowVisible(arrangement_, after() != After::Nothing || shown.size() > 1);
  rows_->setRowVisible(width_, unit().has_value());
  rows_->setRowVisible(scale_, format() == Format::Png);
  rows_->setRowVisible(gifScale_, gif);
  rows_->setRowVisible(frameTime_, gif);
  transparent_->setEnabled(!gif);
  title_->setEnabled(titled_->isChecked());
  links_->setEnabled(shows(shown, Panel::Wavefronts));
  legend_->setEnabled(hasView(shown));
  explanation_->setEnabled(hasView(shown) || (shown.size() > 1 && showsOneRequest(shown)));
  // A plot or a timeline would give a worksheet's answer away.
  sheet_->setEnabled(!gif && !hasPlot(shown) && !shows(shown, Panel::Timeline));
  measured_->setVisible(hasMeasurements_ && hasPlot(shown));
}

tl::expected<io::FigureCall, QString> FigureForm::call() const {
  io::FigureCall call{
      .subject = {.panels = panels(), .animated = format() == Format::Gif},
      .style = {.theme = static_cast<ThemeKind>(theme_->currentIndex()),
                .script = static_cast<ScriptShown>(script_->currentIndex()),
                .explanation = explanation_->isChecked(),
                .links = links_->isChecked(),
                .legend = legend_->isChecked(),
                .answerMode = sheet_->isEnabled() ? sheets[sheet_->currentIndex()] : AnswerMode::Shown},
      .page = {.format = format(), .transparent = transparent_->isEnabled() && transparent_->isChecked()}};
  if (!titled_->isChecked() || !title_->text().isEmpty())
    call.style.title = titled_->isChecked() ? title_->text().toStdString() : "";
  if (rows_->isRowVisible(arrangement_))
    call.style.arrangement = static_cast<Arrangement>(arrangement_->currentIndex());
  if (unit()) call.page.width = Length{width_->value(), widthUnit_};
  if (call.page.format == Format::Png) call.page.scale = scale_->value();
  if (call.page.format == Format::Gif) {
    call.page.scale = gifScale_->value();
    if (frameTime_->value() > 0) call.page.frameSeconds = std::max(frameTime_->value(), shortestFrameSeconds);
  }

  if (rows_->isRowVisible(variation_)) {
    const auto variation = parseVariation(variation_->text().trimmed().toStdString());
    if (!variation) return tl::unexpected("Vary takes " + qtText(variation.error()) + ".");
    call.subject.variation = *variation;
  }
  if (after() == After::Fix) call.subject.fix = fix_->value();
  if (after() == After::Change) {
    const auto change = parseChange(change_->text().toStdString());
    if (!change) return tl::unexpected("Constant takes " + qtText(change.error()) + ".");
    call.subject.change = *change;
  }
  if (after() == After::File) {
    if (afterFile_->text().isEmpty()) return tl::unexpected(QStringLiteral("Choose the script after."));
    call.after = afterFile_->text().toStdString();
  }
  return call;
}

}  // namespace bankscope
