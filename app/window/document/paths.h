#pragma once

#include <QString>
#include <optional>

#include "trace/source.h"

namespace bankscope {

QString withoutEnding(const QString& path);

/// The script's path without its ending, to name a file beside it. None if it has no file.
std::optional<QString> stemBeside(const SourceFile& script);

}  // namespace bankscope
