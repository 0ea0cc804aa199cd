#pragma once

#include <QPoint>
#include <QString>
#include <cstdint>
#include <functional>
#include <string_view>

class QWidget;

namespace bankscope {

inline QString qtText(std::string_view utf8) { return QString::fromUtf8(QByteArrayView(utf8)); }

/// "1,024"
QString groupedNumber(std::int64_t number);

/// Tooltips guess whether their text is markup. This one never is.
QString plainTooltip(const QString& text);

/// The same for menus and buttons, which take "&" for the mark of a shortcut.
QString plainMenuText(QString text);

/// For a widget whose parts have tooltips of their own. The text is plain, and empty where there is nothing to say.
void setTooltipSource(QWidget& widget, std::function<QString(QPoint)> textAt);

}  // namespace bankscope
