#pragma once

#include <QPoint>
#include <QString>
#include <functional>

class QWidget;

namespace bankscope {

/// For a widget whose parts have tooltips of their own. The text is plain, and empty where there is nothing to say.
void setTooltipSource(QWidget& widget, std::function<QString(QPoint)> textAt);

}  // namespace bankscope
