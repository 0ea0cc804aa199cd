#include "window/chrome/plain_text.h"

#include <QHelpEvent>
#include <QTextDocument>
#include <QToolTip>
#include <QWidget>
#include <algorithm>

#include "trace/numbers.h"

namespace bankscope {
namespace {

class TooltipSource : public QObject {
 public:
  TooltipSource(QWidget& widget, std::function<QString(QPoint)> textAt)
      : QObject(&widget), textAt_(std::move(textAt)) {}

  bool eventFilter(QObject* watched, QEvent* event) override {
    if (event->type() != QEvent::ToolTip) return false;
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainTooltip(textAt_(help->pos())), qobject_cast<QWidget*>(watched));
    return true;
  }

 private:
  std::function<QString(QPoint)> textAt_;
};

}  // namespace

QString groupedNumber(std::int64_t number) { return qtText(grouped(number)); }

QString plainTooltip(const QString& text) {
  // Qt wraps a tooltip into a narrow column, which suits only a long line.
  const bool isShort = std::ranges::all_of(text.split('\n'), [](const QString& line) { return line.size() <= 70; });
  return text.isEmpty() ? text : Qt::convertFromPlainText(text, isShort ? Qt::WhiteSpacePre : Qt::WhiteSpaceNormal);
}

QString asSentence(const std::string& message) {
  const QString text = qtText(message);
  return text.left(1).toUpper() + text.mid(1) + '.';
}

QString plainMenuText(QString text) { return text.replace('&', "&&"); }

void setTooltipSource(QWidget& widget, std::function<QString(QPoint)> textAt) {
  widget.installEventFilter(new TooltipSource(widget, std::move(textAt)));
}

}  // namespace bankscope
