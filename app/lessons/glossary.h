#pragma once

#include <QString>
#include <span>

namespace bankscope {

struct Term {
  const char* name;
  const char* meaning;
};

/// The terms are in the order in which a beginner meets them.
std::span<const Term> glossary();

struct TermInText {
  const Term* term = nullptr;
  qsizetype start = 0;
  qsizetype length = 0;
};

/// Finds each term that a text uses, in the singular or the plural.
std::vector<TermInText> termsIn(const QString& text);

}  // namespace bankscope
