#pragma once

#include <QString>
#include <string>
#include <string_view>

namespace bankscope {

/// A file's name is bytes, which need not be UTF-8. This keeps each other byte as a lone surrogate, so that
/// `nativePath` gives the very same name back. Qt's own file classes would reach another file with such a name, so they
/// may only be used to take it apart.
QString qtPath(std::string_view native);
std::string nativePath(const QString& path);

}  // namespace bankscope
