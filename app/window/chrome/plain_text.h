#pragma once

#include <QString>
#include <cstdint>
#include <string_view>

namespace bankscope {

inline QString qtText(std::string_view utf8) { return QString::fromUtf8(QByteArrayView(utf8)); }

/// "1,024"
QString groupedNumber(std::int64_t number);

/// Tooltips guess whether their text is markup. This one never is.
QString plainTooltip(const QString& text);

/// The same for menus and buttons, which take "&" for the mark of a shortcut.
QString plainMenuText(QString text);

}  // namespace bankscope
