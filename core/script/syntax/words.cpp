#include "script/syntax/words.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "script/lex/word_list.h"

namespace bankscope::script {
namespace {

/// The parser asks about every name many times, and nearly all are no keyword. Their first letter and length show that.
class Words {
 public:
  Words(std::initializer_list<std::string_view> words) : words_(words) {
    for (const std::string_view word : words) lengths_[letterOf(word)] |= 1U << word.size() % 32;
  }

  bool contains(std::string_view word) const {
    return !word.empty() && (lengths_[letterOf(word)] >> word.size() % 32 & 1) != 0 &&
           std::ranges::find(words_, word) != words_.end();
  }

 private:
  static std::size_t letterOf(std::string_view word) { return static_cast<unsigned char>(word.front()) % 32; }

  std::vector<std::string_view> words_;
  std::array<std::uint32_t, 32> lengths_{};
};

}  // namespace

bool isTypeKeyword(std::string_view word) {
  static const Words words{"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"};
  return words.contains(word);
}

bool isSpecifier(std::string_view word) {
  static const Words words{
      "const",       "volatile",        "constexpr",         "consteval",    "constinit",  "static",     "extern",
      "inline",      "register",        "mutable",           "explicit",     "friend",     "virtual",    "typedef",
      "typename",    "thread_local",    "__shared__",        "__constant__", "__device__", "__global__", "__host__",
      "__managed__", "__forceinline__", "__forceinline",     "__noinline__", "__inline__", "__inline",   "__restrict__",
      "__restrict",  "restrict",        "__grid_constant__", "__volatile__"};
  return words.contains(word);
}

bool isAttribute(std::string_view word) {
  static const Words words{"alignas",    "__align__",         "__builtin_align__", "__attribute__",
                           "__declspec", "__launch_bounds__", "__maxnreg__",       "__cluster_dims__"};
  return words.contains(word);
}

bool isHarmlessAttribute(std::string_view word) {
  static const Words words{
      "always_inline", "noinline",    "forceinline", "flatten",      "hot",        "cold",
      "const",         "pure",        "noreturn",    "nothrow",      "nonnull",    "malloc",
      "may_alias",     "unused",      "used",        "maybe_unused", "nodiscard",  "warn_unused_result",
      "deprecated",    "fallthrough", "likely",      "unlikely",     "visibility", "dllexport",
      "dllimport",     "weak",        "format",      "host",         "device",     "launch_bounds",
      "optimize",      "target"};
  return words.contains(word);
}

bool isUnmodelledOperator(std::string_view word) {
  static const Words words{"throw",  "new",        "delete",   "noexcept", "typeid",
                           "typeof", "__typeof__", "requires", "co_await", "dynamic_cast"};
  return words.contains(word);
}

bool isTag(std::string_view word) { return word == "struct" || word == "class" || word == "union" || word == "enum"; }

bool isKeyword(std::string_view word) {
  static const Words words{"if",        "else",  "for",       "while",  "do",       "switch",      "case",
                           "default",   "break", "continue",  "return", "goto",     "sizeof",      "alignof",
                           "template",  "using", "namespace", "auto",   "decltype", "true",        "false",
                           "nullptr",   "this",  "try",       "throw",  "asm",      "static_cast", "reinterpret_cast",
                           "const_cast"};
  return words.contains(word) || isTypeKeyword(word) || isSpecifier(word) || isAttribute(word) || isTag(word);
}

bool isPlainKeyword(std::string_view word) {
  static const Words words{"if",    "else",       "for",        "while",      "do",          "switch",
                           "case",  "default",    "break",      "continue",   "return",      "true",
                           "false", "const",      "constexpr",  "static",     "extern",      "volatile",
                           "auto",  "__shared__", "__global__", "__device__", "__restrict__"};
  return words.contains(word) || isTypeKeyword(word);
}

bool isBuiltinVariable(std::string_view word) {
  static const Words words{"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize", "tid",
                           "lane",      "warp",     "tx",       "ty",      "tz"};
  return words.contains(word);
}

bool isStandardName(std::string_view word) {
  static constexpr WordList names{
      "M_PI* M_E M_LN* M_LOG* M_SQRT* M_1_PI M_2_* FLT_* DBL_* CHAR_* SCHAR_* UCHAR_* SHRT_* USHRT_* INT_M* UINT_M* "
      "INT8_* "
      "INT16_* INT32_* INT64_* UINT8_* UINT16_* UINT32_* UINT64_* LONG_M* ULONG_M* LLONG_* ULLONG_* SIZE_MAX RAND_MAX "
      "INFINITY NAN HUGE_VAL* CUDART_* CUDA_VERSION clock clock64 div ldiv lldiv labs llabs isnan isinf isfinite "
      "signbit"};
  static constexpr WordList math{
      "sin cos tan asin acos atan atan2 sinh cosh tanh sinpi cospi exp exp2 exp10 expm1 log log2 log10 log1p pow sqrt "
      "rsqrt "
      "cbrt hypot erf erfc lgamma tgamma normcdf ldexp fma fmod copysign nearbyint rint round trunc fdivide"};
  const bool isOfRuntime = word.size() > 4 && word.starts_with("cuda") && word[4] >= 'A' && word[4] <= 'Z';
  return isOfRuntime || names.has(word) || math.has(word) ||
         (word.ends_with('f') && math.has(word.substr(0, word.size() - 1)));
}

bool looksLikeMacro(std::string_view word) {
  return word.starts_with("__") ||
         (word.size() > 2 && std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; }));
}

}  // namespace bankscope::script
