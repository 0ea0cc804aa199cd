#pragma once

#include <vector>

struct ThreadIndex {
  unsigned x;
};

/// An expression, and what the C++ compiler makes of it.
struct CompiledExpression {
  const char* text;
  unsigned long long (*evaluate)(int lane, ThreadIndex threadIdx);
};

/// Written by random_expressions.cpp during the build.
extern const std::vector<CompiledExpression> compiledExpressions;
