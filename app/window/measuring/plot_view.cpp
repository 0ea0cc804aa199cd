#include "window/measuring/plot_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <utility>

#include "window/chrome/plain_text.h"
#include "window/chrome/style.h"

namespace bankscope {

PlotView::PlotView(const Session& session) : session_(session) {
  setMouseTracking(true);
  setTooltipSource(*this, [this](QPoint point) { return tooltipAt(point); });
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  connect(&session, &Session::themeChanged, this, &PlotView::invalidate);
  connect(&session, &Session::concealedChanged, this, &PlotView::invalidate);
}

void PlotView::showText(const QString& text) {
  if (layOut_ || text != text_) setSource({}, text);
}

void PlotView::setSource(LayOut source, const QString& text) {
  layOut_ = std::move(source);
  text_ = text;
  invalidate();
}

void PlotView::setDimmed(bool dimmed) {
  if (std::exchange(dimmed_, dimmed) != dimmed) update();
}

void PlotView::invalidate() {
  layout_.reset();
  update();
}

const PlotLayout& PlotView::plotLayout() {
  if (!layout_ || layout_->picture.size != size()) {
    const bool concealed = session_.isConcealed();
    const QString text = concealed ? "Hidden until the answer is shown." : text_;
    layout_ = layOut_ && !concealed ? layOut_(size(), session_.theme())
                                    : PlotLayout{.picture = {.size = size(), .altText = text}};
    setAccessibleDescription(layout_->picture.altText);
  }
  return *layout_;
}

std::vector<PlotMark> PlotView::marksAt(QPointF point) {
  std::vector<PlotMark> marks;
  std::ranges::copy_if(plotLayout().marks, std::back_inserter(marks),
                       [&](const PlotMark& mark) { return mark.rect.contains(point); });
  return marks;
}

void PlotView::hover(const QRectF& rect) {
  if (std::exchange(hovered_, rect) == rect) return;
  setCursor(rect.isNull() ? Qt::ArrowCursor : Qt::PointingHandCursor);
  update();
}

void PlotView::leaveEvent(QEvent* /*event*/) { hover({}); }

QString PlotView::tooltipAt(QPoint point) {
  constexpr qsizetype mostLines = 12;
  QStringList lines;
  for (const PlotMark& mark : marksAt(point)) lines << mark.tooltip;
  // A plot without marks may have had no room for all its notes, so its tooltip gives the full description.
  if (plotLayout().picture.draw && plotLayout().marks.empty()) lines << plotLayout().picture.altText;
  return lines.mid(0, mostLines).join('\n');
}

void PlotView::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = session_.theme();
  const PlotLayout& shown = plotLayout();
  QPainter painter(this);
  if (!shown.picture.draw) {
    painter.setPen(theme.muted);
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, shown.picture.altText);
    return;
  }
  for (const PlotMark& mark : shown.marks) {
    if (mark.rect == hovered_ || (mark.chosen && hasFocus())) Canvas(painter, theme).box(mark.rect, theme.header, 5);
  }
  shown.picture.draw(painter);
  QColor veil = theme.card;
  veil.setAlphaF(1 - dimmedOpacity);
  if (dimmed_) painter.fillRect(rect(), veil);
}

void PlotView::mouseMoveEvent(QMouseEvent* event) {
  const std::vector<PlotMark> marks = marksAt(event->position());
  hover(marks.empty() ? QRectF() : marks.front().rect);
}

void PlotView::mousePressEvent(QMouseEvent* event) {
  const std::vector<PlotMark> marks = marksAt(event->position());
  if (marks.empty() || event->button() != Qt::LeftButton) return;
  // Sites with the same cost are drawn on top of each other, so repeated clicks cycle through them.
  const auto isChosen = [](const PlotMark& mark) { return mark.chosen; };
  const auto next = std::ranges::find_if_not(std::ranges::find_if(marks, isChosen), marks.end(), isChosen);
  emit picked(next == marks.end() ? marks.front().id : next->id);
}

void PlotView::keyPressEvent(QKeyEvent* event) {
  std::vector<PlotMark> marks = plotLayout().marks;
  if (marks.empty() || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right)) {
    QWidget::keyPressEvent(event);
    return;
  }
  if (event->key() == Qt::Key_Left) std::ranges::reverse(marks);
  const auto chosen = std::ranges::find_if(marks, &PlotMark::chosen);
  const auto next =
      chosen == marks.end() ? marks.begin() : std::ranges::find_if_not(chosen, marks.end(), &PlotMark::chosen);
  if (next != marks.end()) emit picked(next->id);
}

}  // namespace bankscope
