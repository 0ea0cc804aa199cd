#include "trace/data_file.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include <fmt/format.h>

#include "trace/bytes.h"
#include "trace/text.h"

namespace bankscope {
namespace {

using Opened = tl::expected<DataFile, std::string>;

constexpr std::string_view numpyMark = "\x93NUMPY";

/// NumPy's header is a Python dictionary: {'descr': '<i4', 'fortran_order': False, 'shape': (3, 4), }. This returns all
/// that follows a key.
std::string_view textAfterKey(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  return colon == std::string_view::npos ? "" : trimmed(header.substr(colon + 1));
}

/// Takes a description such as "<i4".
std::optional<ScalarType> typeDescribed(std::string_view description) {
  using enum ScalarType::Kind;
  if (description.size() != 3 || std::string_view("1248").find(description[2]) == std::string_view::npos) return {};
  const std::uint32_t bytes = description[2] - '0';
  if (description[1] == 'i' || description[1] == 'u')
    return ScalarType{description[1] == 'i' ? Signed : Unsigned, bytes};
  if (description[1] == 'f' && bytes > 1) return ScalarType{Float, bytes};
  return description[1] == 'b' && bytes == 1 ? std::optional(ScalarType{Bool, 1}) : std::nullopt;
}

/// Takes "(3, 4)". There are no extents for a single number.
std::optional<std::vector<std::uint64_t>> extentsIn(std::string_view shape) {
  if (!shape.starts_with('(') || shape.find(')') == std::string_view::npos) return std::nullopt;
  std::vector<std::uint64_t> extents;
  for (shape = trimmed(shape.substr(1, shape.find(')') - 1)); !shape.empty();) {
    if (std::from_chars(shape.data(), shape.data() + shape.size(), extents.emplace_back()).ec != std::errc()) return {};
    shape = trimmed(shape.substr(std::min(shape.find(','), shape.size() - 1) + 1));
  }
  return extents;
}

Opened withNumpyHeader(DataFile file, std::string_view front) {
  const auto refuse = [&](std::string_view why) { return tl::unexpected(fmt::format("'{}' {}", file.name, why)); };
  const std::size_t lengthBytes = front.size() > 6 && front[6] == 1 ? 2 : 4;
  if (front.size() < 8 + lengthBytes) return refuse("is cut off in its header");
  file.start = 8 + lengthBytes + loadBits(reinterpret_cast<const std::uint8_t*>(front.data()) + 8, lengthBytes);
  if (file.start > file.bytes) return refuse("is cut off in its header");
  const std::string_view header = front.substr(0, file.start).substr(8 + lengthBytes);
  const std::optional<std::vector<std::uint64_t>> extents = extentsIn(textAfterKey(header, "shape"));
  const std::string_view quoted = textAfterKey(header, "descr");
  if (!extents || quoted.empty()) return refuse("has a header that is not NumPy's");

  const std::string_view description = quoted.substr(1, quoted.find(quoted.front(), 1) - 1);
  file.type = typeDescribed(description);
  if (!file.type)
    return refuse("holds no plain numbers; convert it with astype(...), or save its bytes with tofile(...)");
  if (description.front() == '>' && file.type->bytes > 1)
    return refuse("is big-endian; convert it with astype(a.dtype.newbyteorder('<'))");
  const auto longDimensions = std::ranges::count_if(*extents, [](std::uint64_t each) { return each > 1; });
  if (textAfterKey(header, "fortran_order").starts_with("True") && longDimensions > 1)
    return refuse("is in Fortran order; save np.ascontiguousarray(a) instead");

  const std::uint64_t held = (file.bytes - file.start) / file.type->bytes;
  double promised = 1;
  for (const std::uint64_t extent : *extents) promised *= static_cast<double>(extent);
  if (promised > static_cast<double>(held)) {
    return refuse(
        fmt::format("is cut off: it holds {} of its {:.0f} elements", static_cast<std::int64_t>(held), promised));
  }
  file.bytes = static_cast<std::uint64_t>(promised) * file.type->bytes;
  return file;
}

}  // namespace

Opened openDataFile(const std::filesystem::path& path, const std::string& name) {
  const auto refuse = [&](std::string_view why) { return tl::unexpected(fmt::format("'{}' {}", name, why)); };
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (error) return refuse("cannot be read: " + error.message());
  // Elements are read out of order, and more than once, which a pipe does not allow.
  if (!std::filesystem::is_regular_file(status)) return refuse("is not a regular file");
  std::ifstream input(path, std::ios::binary);
  if (!input) return refuse("cannot be opened");

  DataFile file{.path = path, .name = name, .bytes = std::filesystem::file_size(path, error)};
  constexpr std::size_t longestHeader = 1 << 14;
  std::string front(longestHeader, '\0');
  front.resize(input.read(front.data(), std::ssize(front)).gcount());
  if (front.empty()) return refuse("is empty");
  if (front.starts_with(numpyMark)) return withNumpyHeader(file, front);

  // Any bytes are raw data, so only the name shows that a file was meant as something else.
  std::string ending = path.extension().string();
  std::ranges::transform(ending, ending.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (ending == ".npy") return refuse("is not a NumPy file, or is cut off; make it with np.save(...)");
  constexpr auto containers = std::to_array<std::string_view>(
      {".npz", ".csv", ".tsv", ".json", ".pt",   ".pth", ".pkl", ".safetensors", ".mat", ".h5",
       ".gz",  ".zip", ".png", ".jpg",  ".jpeg", ".bmp", ".tif", ".tiff",        ".wav", ".mtx"});
  if (std::ranges::count(containers, ending) > 0)
    return refuse("would be read as raw bytes, which its format is not; save one array with np.save(...)");
  return file;
}

std::optional<std::uint64_t> DataFileReader::bitsAt(std::uint64_t offset, std::uint32_t bytes) {
  constexpr std::uint64_t blockBytes = 4096;
  constexpr std::size_t mostBlocks = 16'384;
  if (blocks_.size() > mostBlocks) blocks_.clear();
  std::vector<std::uint8_t>& block = blocks_[offset / blockBytes];
  if (block.empty()) {
    block.resize(blockBytes);
    input_.clear();
    input_.seekg(static_cast<std::streamoff>(start_ + offset / blockBytes * blockBytes));
    block.resize(input_.read(reinterpret_cast<char*>(block.data()), blockBytes).gcount());
  }
  if (offset % blockBytes + bytes > block.size()) return std::nullopt;
  return loadBits(&block[offset % blockBytes], bytes);
}

}  // namespace bankscope
