#pragma once

#include <QStringList>

namespace bankscope {

/// In the order of `ViewKind`.
inline QStringList viewTitles() { return {"Wavefronts", "Memory", "Array", "Bits"}; }

}  // namespace bankscope
