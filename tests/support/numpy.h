#pragma once

#include <cstring>
#include <string>
#include <vector>

namespace bankscope::test {

template <class Element>
std::string rawBytesOf(const std::vector<Element>& elements) {
  std::string bytes(elements.size() * sizeof(Element), '\0');
  std::memcpy(bytes.data(), elements.data(), bytes.size());
  return bytes;
}

/// A file in version 1.0 of the format that numpy.lib.format describes.
inline std::string numpyFile(const std::string& description, const std::string& shape, const std::string& bytes,
                             const std::string& fortranOrder = "False") {
  std::string header =
      "{'descr': '" + description + "', 'fortran_order': " + fortranOrder + ", 'shape': " + shape + ", }";
  header.resize(117, ' ');
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + '\n' + bytes;
}

}  // namespace bankscope::test
