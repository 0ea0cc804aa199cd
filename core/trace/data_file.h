#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <tl/expected.hpp>

#include "trace/scalar.h"

namespace bankscope {

/// A file of numbers for a buffer: NumPy's `.npy`, or raw bytes.
struct DataFile {
  std::filesystem::path path;
  /// As the user wrote it.
  std::string name;
  /// Where the numbers lie in the file.
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;
  /// Raw bytes have none.
  std::optional<ScalarType> type;
};

/// Reads only the file's header. The error is worded as a diagnostic's message.
tl::expected<DataFile, std::string> openDataFile(const std::filesystem::path& path, const std::string& name);

/// Reads a file's numbers where they are asked for, so that its size costs nothing.
class DataFileReader {
 public:
  explicit DataFileReader(const DataFile& file) : input_(file.path, std::ios::binary), start_(file.start) {}

  /// The bytes must be aligned to their size. There are none if the file cannot be read there.
  std::optional<std::uint64_t> bitsAt(std::uint64_t offset, std::uint32_t bytes);

 private:
  std::ifstream input_;
  std::uint64_t start_;
  std::unordered_map<std::uint64_t, std::vector<std::uint8_t>> blocks_;
};

}  // namespace bankscope
