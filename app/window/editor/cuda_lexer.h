#pragma once

#include <Qsci/qscilexercpp.h>

#include "figure/theme.h"

namespace bankscope {

/// Highlights CUDA C++ and the names that scripts have built in.
class CudaLexer : public QsciLexerCPP {
 public:
  explicit CudaLexer(QObject* parent);

  void applyTheme(const Theme& theme, const QFont& font);

  const char* keywords(int set) const override;
  void refreshProperties() override;
};

}  // namespace bankscope
