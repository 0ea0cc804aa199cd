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

/// Qt guesses whether a tooltip is HTML. This escapes the text so that it is always shown as it is.
QString plainTooltip(const QString& text);

/// Escapes text for menus and buttons, which would take "&" for the mark of a mnemonic.
QString plainMenuText(QString text);

/// Gives different parts of a widget different tooltips. `textAt` returns plain text, or an empty string for no
/// tooltip.
void setTooltipSource(QWidget& widget, std::function<QString(QPoint)> textAt);

/// Gives a message in the style of a diagnostic a capital and a full stop.
QString asSentence(const std::string& message);

}  // namespace bankscope
