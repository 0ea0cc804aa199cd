#pragma once

#include <QWidget>

#include "lessons/glossary.h"

namespace bankscope {

/// The term of the glossary that a widget shows at this point, or null.
const Term* termAt(QWidget& widget, QPoint point);

/// From now on, resting the pointer on a term anywhere in this window brings up its meaning. A control's own tooltip
/// comes first.
void explainTermsIn(QWidget& window);

void showGlossary(QWidget& window);

}  // namespace bankscope
