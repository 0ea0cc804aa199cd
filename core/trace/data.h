#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include <tl/expected.hpp>

#include "trace/data_file.h"
#include "trace/diagnostic.h"

// What the settings say that global memory holds when the kernel starts.

namespace bankscope {

/// Gives element `index`, or says why it has no value. Each buffer has its own `stream` of random numbers.
using Formula = std::function<tl::expected<Number, std::string>(std::int64_t index, std::uint64_t stream)>;

/// One `data` setting.
struct DataSetting {
  /// "keys", "p.keys", or "*" for every other buffer. For a setting by place it is "3" or "0+16".
  std::string name;
  std::optional<std::uint32_t> place;
  std::uint32_t offset = 0;
  /// The type that the setting names. It wins over the buffer's own.
  std::optional<ScalarType> type;
  std::variant<Formula, DataFile> contents;
  /// The formula gives real numbers.
  bool isReal = false;
  /// Every byte is 0, so the type does not matter.
  bool isZero = false;
  /// Set if it gives only this element, as `arg(lengths[0], 256)` does.
  std::optional<std::int64_t> element;
  Location location;

  bool isDefault() const { return name == "*"; }
  /// The type for an array that nothing declares. Raw bytes suggest none.
  std::optional<ScalarType> suggestedType() const;
  /// Words a message about this setting: "data: ..." or "--data: ...".
  Diagnostic diagnostic(Severity severity, std::string_view message) const;
};

/// One `buffer_bytes` setting. It names its buffer as a `data` setting does.
struct BufferSize {
  std::string name;
  std::optional<std::uint32_t> place;
  std::uint32_t offset = 0;
  std::int64_t bytes = 0;
};

/// What a reader knows of a buffer: what a pointer argument points to, a variable in global or constant memory, or an
/// array that nothing declares.
struct Buffer {
  /// As `data` takes it. A parameter without a name goes by its place.
  std::string name;
  /// Where the pointer lies among the kernel's parameters. An array that nothing declares has no place, even when it is
  /// passed to a compiled fragment.
  std::optional<std::uint32_t> place;
  std::uint32_t offset = 0;
  /// There is none for `void`, for a struct with members of several types, and where the type cannot be seen.
  std::optional<ScalarType> type;
  /// The size of a variable.
  std::optional<std::uint64_t> bytes;
  /// The kernel does not write to it.
  bool isConst = false;
  /// A variable with an initializer gets data only from a setting that names it.
  bool isInitialized = false;

  template <typename Setting>
  bool isNamedBy(const Setting& setting) const {
    return setting.place ? place == setting.place && offset == setting.offset : name == setting.name;
  }
};

/// The bytes that the settings give one buffer. Each element is made when it is read.
class BufferContents {
 public:
  /// The error is a setting that does not fit the buffer. The settings must outlive the result.
  static tl::expected<BufferContents, Diagnostic> of(const Buffer& buffer, std::span<const DataSetting> settings);

  /// The setting that gives most of it, or null if it has no data.
  const DataSetting* setting() const {
    return whole_ != nullptr || elements_.empty() ? whole_ : elements_.begin()->second;
  }

  /// Reads up to 8 bytes. There are none where no setting gives them. An error with no file in its location belongs at
  /// the access.
  tl::expected<std::optional<std::uint64_t>, Diagnostic> bitsAt(std::int64_t offset, std::uint32_t bytes);

 private:
  using Element = tl::expected<std::optional<std::uint64_t>, Diagnostic>;

  std::optional<std::string> whyUnfit(const DataSetting& setting) const;
  Element elementAt(std::int64_t index);
  Element elementOfFile(const DataFile& file, std::int64_t index);
  tl::unexpected<Diagnostic> outside(std::int64_t index, std::string_view holder, std::uint64_t count) const;

  Buffer buffer_;
  ScalarType type_;
  std::uint64_t stream_ = 0;
  const DataSetting* whole_ = nullptr;
  std::map<std::int64_t, const DataSetting*> elements_;
  std::unique_ptr<DataFileReader> reader_;
};

/// It is false for a NaN too.
inline bool fitsAnInteger(double real) { return real >= -0x1p63 && real < 0x1p64; }

}  // namespace bankscope
