#pragma once

#include <QFile>
#include <string_view>

#include <gtest/gtest.h>

namespace bankscope::test {

/// In place, as a simple editor saves.
inline void writeFile(const QString& path, std::string_view bytes) {
  QFile file(path);
  ASSERT_TRUE(file.open(QIODevice::WriteOnly));
  file.write(QByteArrayView(bytes).toByteArray());
}

}  // namespace bankscope::test
