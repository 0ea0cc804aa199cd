#include "window/teaching/glossary_tips.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QDialog>
#include <QHelpEvent>
#include <QPaintEngine>
#include <QTextBrowser>
#include <QToolTip>

#include "window/chrome/widgets.h"

namespace bankscope {
namespace {

/// Labels, pictures, tables and editors all paint their own text, and none says what stands where. So a widget is
/// painted once more with this, which draws nothing and only looks at the text.
class TermFinder : public QPaintEngine {
 public:
  explicit TermFinder(QPoint point) : QPaintEngine(AllFeatures), point_(point) {}

  const Term* found() const { return found_; }

  void drawTextItem(const QPointF& base, const QTextItem& item) override {
    const QPointF offset = painter()->combinedTransform().inverted().map(QPointF(point_)) - base;
    if (offset.y() < -item.ascent() || offset.y() > item.descent()) return;
    const QFontMetricsF metrics(item.font(), paintDevice());
    for (const TermInText& each : termsIn(item.text())) {
      const auto edge = [&](qsizetype characters) { return metrics.horizontalAdvance(item.text().left(characters)); };
      if (offset.x() >= edge(each.start) && offset.x() <= edge(each.start + each.length)) found_ = each.term;
    }
  }

  bool begin(QPaintDevice* /*device*/) override { return true; }
  bool end() override { return true; }
  Type type() const override { return User; }
  void updateState(const QPaintEngineState& /*state*/) override {}
  void drawPath(const QPainterPath& /*path*/) override {}
  void drawPolygon(const QPointF* /*points*/, int /*count*/, PolygonDrawMode /*mode*/) override {}
  void drawPixmap(const QRectF& /*rect*/, const QPixmap& /*pixmap*/, const QRectF& /*part*/) override {}

 private:
  QPoint point_;
  const Term* found_ = nullptr;
};

/// A device with the measures of a widget, that is painted on by any engine.
class WidgetSheet : public QPaintDevice {
 public:
  WidgetSheet(const QWidget& widget, QPaintEngine& engine) : widget_(widget), engine_(engine) {}

  QPaintEngine* paintEngine() const override { return &engine_; }

 protected:
  int metric(PaintDeviceMetric which) const override {
    if (which == PdmWidth) return widget_.width();
    if (which == PdmHeight) return widget_.height();
    if (which == PdmDevicePixelRatio) return 1;
    if (which == PdmDevicePixelRatioScaled) return static_cast<int>(devicePixelRatioFScale());
    return which == PdmDepth ? widget_.depth() : widget_.logicalDpiY();
  }

 private:
  const QWidget& widget_;
  QPaintEngine& engine_;
};

QString entryOf(const Term& term) {
  const QString name = term.name;
  return QString("<p><b>%1.</b> %2</p>")
      .arg(name.front().toUpper() + name.mid(1), QString(term.meaning).toHtmlEscaped());
}

class GlossaryTips : public QObject {
 public:
  explicit GlossaryTips(QWidget& window) : QObject(&window) { qApp->installEventFilter(this); }

  bool eventFilter(QObject* watched, QEvent* event) override {
    auto* widget = event->type() == QEvent::ToolTip ? qobject_cast<QWidget*>(watched) : nullptr;
    if (widget == nullptr || widget->window() != parent() || !widget->toolTip().isEmpty() ||
        qobject_cast<QAbstractItemView*>(widget->parent()) != nullptr)
      return false;
    const auto* help = static_cast<QHelpEvent*>(event);
    // An event that its widget has no use for goes on to the parent, where there is nothing more to find.
    const Term* term = widget->childAt(help->pos()) == nullptr ? termAt(*widget, help->pos()) : nullptr;
    if (term == nullptr) return false;
    QToolTip::showText(help->globalPos(), entryOf(*term), widget);
    return true;
  }
};

}  // namespace

const Term* termAt(QWidget& widget, QPoint point) {
  TermFinder finder(point);
  WidgetSheet sheet(widget, finder);
  widget.render(&sheet, {}, {}, {});
  return finder.found();
}

void explainTermsIn(QWidget& window) { new GlossaryTips(window); }

void showGlossary(QWidget& window) {
  QString html;
  for (const Term& term : glossary()) html += entryOf(term);
  auto* dialog = new QDialog(&window);
  dialog->setWindowTitle("Glossary");
  dialog->resize(560, 620);
  auto* text = new QTextBrowser;
  text->setAccessibleName("Glossary");
  text->document()->setDocumentMargin(16);
  text->setHtml(html);
  QPushButton* close = makeButton("Close");
  QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::accept);
  QBoxLayout* column = makeColumn(dialog, {10, 10, 10, 10}, 10);
  column->addWidget(text);
  column->addWidget(close, 0, Qt::AlignRight);
  openDialog(dialog);
}

}  // namespace bankscope
