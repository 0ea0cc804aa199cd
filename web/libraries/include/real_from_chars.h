#pragma once

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

// libc++ reads floating-point numbers only from its release 20 on. Emscripten's locale is always "C", so strtod agrees.
#if _LIBCPP_VERSION < 200000
namespace std {  // NOLINT(bugprone-std-namespace-modification)

// NOLINTNEXTLINE(readability-identifier-naming)
inline from_chars_result from_chars(const char* first, const char* last, double& value,
                                    chars_format format = chars_format::general) {
  string text(first, last);
  if (text.empty() || text.front() == '+' || isspace(static_cast<unsigned char>(text.front())) != 0)
    return {first, errc::invalid_argument};
  text = text.substr(0, text.find_first_of("xX"));
  const string prefix = format == chars_format::hex ? "0x" : "";
  text.insert(text.starts_with('-') ? 1 : 0, prefix);
  char* end = nullptr;
  errno = 0;
  const double number = strtod(text.c_str(), &end);
  const ptrdiff_t length = end - text.c_str() - ssize(prefix);
  if (length <= 0) return {first, errc::invalid_argument};
  if (errno == ERANGE && (number == 0 || isinf(number))) return {first + length, errc::result_out_of_range};
  value = number;
  return {first + length, errc()};
}

}  // namespace std
#endif
