#include "window/chrome/tooltip.h"

#include <QHelpEvent>
#include <QToolTip>
#include <QWidget>

#include "window/chrome/plain_text.h"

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

void setTooltipSource(QWidget& widget, std::function<QString(QPoint)> textAt) {
  widget.installEventFilter(new TooltipSource(widget, std::move(textAt)));
}

}  // namespace bankscope
