#include "window/editor/slider_list.h"

#include <QGridLayout>
#include <QSlider>
#include <QWheelEvent>
#include <algorithm>
#include <limits>

#include "edit/constants.h"
#include "window/chrome/widgets.h"
#include "window/measuring/template_finder.h"

namespace bankscope {
namespace {

constexpr int rowHeight = 28;

/// Clamps to half the range of an int, so that QSlider's own arithmetic cannot overflow.
int toSliderValue(std::int64_t value) {
  constexpr std::int64_t most = std::numeric_limits<int>::max() / 2;
  return static_cast<int>(std::clamp(value, -most, most));
}

/// A value that breaks the script must not remove the slider that would mend it. So the constants of the last good text
/// are kept for as long as the text still names them.
const std::vector<ConstantOutline>& constantsOf(const Session& session) {
  const std::vector<ConstantOutline>& newest = session.latest()->outline.constants;
  const std::vector<ConstantOutline>& lastValid = session.analysis()->outline.constants;
  const auto isNamed = [&](const ConstantOutline& each) { return session.text().find(each.name) != std::string::npos; };
  return lastValid.size() > newest.size() && std::ranges::all_of(lastValid, isNamed) ? lastValid : newest;
}

/// A slider for which everything from press to release is one gesture, including the jump to a click on its track.
class ConstantSlider : public QSlider {
 public:
  explicit ConstantSlider(Session& session) : QSlider(Qt::Horizontal), session_(session) {
    connect(this, &QSlider::sliderReleased, &session, &Session::endGesture);
  }

 protected:
  void mousePressEvent(QMouseEvent* event) override {
    session_.beginGesture();
    QSlider::mousePressEvent(event);
    if (!isSliderDown()) session_.endGesture();
  }

  /// Scrolling through the list must not edit the constants that pass under the pointer.
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }

 private:
  Session& session_;
};

}  // namespace

SliderList::SliderList(Session& session) : session_(session), templates_(TemplateFinder::of(session)) {
  auto* content = new QWidget;
  grid_ = new QGridLayout(content);
  grid_->setContentsMargins(16, 0, 16, 0);
  grid_->setHorizontalSpacing(14);
  grid_->setVerticalSpacing(0);
  grid_->setColumnStretch(1, 1);
  scroller_ = makeScroller(content);
  makeColumn(this, {0, 4, 0, 4})->addWidget(scroller_);
  hide();
  connect(&session, &Session::loaded, this, [this] { rebuild({}); });
  connect(&session, &Session::analysed, this, &SliderList::refresh);
  connect(&templates_, &TemplateFinder::found, this, &SliderList::refresh);
}

void SliderList::setScale(double scale) {
  scale_ = scale;
  rebuild({});
  if (session_.analysis()) refresh();
}

void SliderList::refresh() {
  const bool dragging = std::ranges::any_of(rows_, [](const Row& row) { return row.slider->isSliderDown(); });
  if (dragging || session_.isAnalysing() || templates_.isBusy()) return;

  std::vector<ConstantOutline> constants = constantsOf(session_);
  for (const TemplateNumber& number : templates_.kernel().numbers) {
    if (number.value) constants.push_back(number.asConstant());
  }
  // Nobody scrolls through more, and making thousands would hold up the window.
  constexpr std::size_t mostSliders = 100;
  if (constants.size() > mostSliders) constants.resize(mostSliders);
  const bool same = std::ranges::equal(constants, rows_, {}, &ConstantOutline::name, &Row::name);
  if (!same) rebuild(constants);

  for (std::size_t i = 0; i < rows_.size(); ++i) {
    QSlider& slider = *rows_[i].slider;
    const QSignalBlocker quiet(slider);
    const std::int64_t value = constants[i].value;
    // A range that followed the value would move the scale under the user's hand.
    if (!same || constants[i].slider || value < slider.minimum() || value > slider.maximum()) {
      const SliderRange range = sliderRangeOf(constants[i]);
      slider.setRange(toSliderValue(range.from), toSliderValue(range.to));
      slider.setPageStep(std::max(1, (slider.maximum() - slider.minimum()) / 16));
    }
    slider.setValue(toSliderValue(value));
    slider.setToolTip(constants[i].literal ? "" : "Moving this replaces its formula by a number");
    rows_[i].value->setText(QString::number(value));
  }
}

void SliderList::rebuild(const std::vector<ConstantOutline>& constants) {
  // A slider that is deleted while it is held would never end its gesture.
  for (const Row& row : rows_) row.slider->setSliderDown(false);
  clearLayout(*grid_);
  rows_.clear();
  const int pixels = qRound(13 * scale_);
  for (const ConstantOutline& constant : constants) {
    const Row row{constant.name, new ConstantSlider(session_), makeLabel()};
    QLabel* name = makeLabel();
    name->setFont(codeFont(pixels, QFont::Bold));
    name->setText(name->fontMetrics().elidedText(qtText(constant.name), Qt::ElideRight, 13 * pixels));
    name->setFixedHeight(qRound(rowHeight * scale_));
    row.slider->setAccessibleName(qtText(constant.name));
    row.value->setFont(textFont(pixels));
    row.value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row.value->setMinimumWidth(3 * pixels);
    connect(row.slider, &QSlider::sliderReleased, this, &SliderList::refresh, Qt::QueuedConnection);
    connect(row.slider, &QSlider::valueChanged, this, [this, row](int value) {
      row.value->setText(QString::number(value));
      setConstantTo(row.name, value);
      emit moved(row.name);
    });
    const int index = static_cast<int>(rows_.size());
    grid_->addWidget(name, index, 0);
    grid_->addWidget(row.slider, index, 1);
    grid_->addWidget(row.value, index, 2);
    rows_.push_back(row);
  }
  // Half a row shows that there are more.
  const double rowsInSight = parentWidget() != nullptr && parentWidget()->height() > 800 ? 6.5 : 3.5;
  scroller_->setFixedHeight(qRound(std::min<double>(rows_.size(), rowsInSight) * qRound(rowHeight * scale_)));
  setVisible(!rows_.empty());
}

void SliderList::setConstantTo(const std::string& name, int value) {
  if (templates_.kernel().find(name) != nullptr) {
    templates_.set(name, value);
    return;
  }
  session_.edit([name, value](std::string_view text, const Analysis& analysis) {
    const std::vector<ConstantOutline>& constants = analysis.outline.constants;
    const auto constant = std::ranges::find(constants, name, &ConstantOutline::name);
    return constant == constants.end() ? Edits{} : setConstant(text, *constant, value);
  });
}

}  // namespace bankscope
