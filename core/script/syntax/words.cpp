#include "script/syntax/words.h"

#include <algorithm>
#include <unordered_set>

namespace bankscope::script {
namespace {

using Words = std::unordered_set<std::string_view>;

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

bool isTag(std::string_view word) { return word == "struct" || word == "class" || word == "union" || word == "enum"; }

bool isKeyword(std::string_view word) {
  static const Words words{"if",        "else",  "for",       "while",  "do",       "switch",      "case",
                           "default",   "break", "continue",  "return", "goto",     "sizeof",      "alignof",
                           "template",  "using", "namespace", "auto",   "decltype", "true",        "false",
                           "nullptr",   "this",  "try",       "throw",  "asm",      "static_cast", "reinterpret_cast",
                           "const_cast"};
  return words.contains(word) || isTypeKeyword(word) || isSpecifier(word) || isAttribute(word) || isTag(word);
}

bool isBuiltinVariable(std::string_view word) {
  static const Words words{"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize", "tid",
                           "lane",      "warp",     "tx",       "ty",      "tz"};
  return words.contains(word);
}

bool looksLikeMacro(std::string_view word) {
  return word.starts_with("__") ||
         (word.size() > 2 && std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; }));
}

}  // namespace bankscope::script
