#include "trace/data.h"

#include <bit>

#include <fmt/format.h>

#include "trace/numbers.h"

namespace bankscope {
namespace {

constexpr ScalarType byteType{ScalarType::Kind::Unsigned, 1};

/// A parameter's stream goes by its place, so that it is the same with names and without. Users rely on the numbers, so
/// this can never change.
std::uint64_t streamOf(const Buffer& buffer) {
  if (buffer.place) return std::uint64_t{*buffer.place} << 16 | buffer.offset;
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char letter : buffer.name) hash = (hash ^ letter) * 0x100000001B3;
  return hash;
}

}  // namespace

std::optional<ScalarType> DataSetting::suggestedType() const {
  if (type) return type;
  if (const auto* file = std::get_if<DataFile>(&contents)) return file->type;
  return ScalarType{isReal ? ScalarType::Kind::Float : ScalarType::Kind::Signed, 4};
}

Diagnostic DataSetting::diagnostic(Severity severity, std::string_view message) const {
  return {severity, severity == Severity::Error ? DiagnosticCode::Setting : DiagnosticCode::UnusedSetting,
          fmt::format("{}{}: {}", location.file ? "" : "--", element ? "arg" : "data", message), location};
}

tl::expected<BufferContents, Diagnostic> BufferContents::of(const Buffer& buffer,
                                                            std::span<const DataSetting> settings) {
  BufferContents contents;
  contents.buffer_ = buffer;
  contents.stream_ = streamOf(buffer);
  const DataSetting* fallback = nullptr;
  for (const DataSetting& setting : settings) {
    if (setting.isDefault() && !buffer.isInitialized) fallback = &setting;
    if (buffer.isNamedBy(setting))
      (setting.element ? contents.elements_[*setting.element] : contents.whole_) = &setting;
  }
  // The setting for all buffers passes over those that it does not fit.
  if (contents.whole_ == nullptr && fallback != nullptr && !contents.whyUnfit(*fallback)) contents.whole_ = fallback;
  const DataSetting* setting = contents.setting();
  if (setting == nullptr) return contents;
  if (const auto why = contents.whyUnfit(*setting)) return tl::unexpected(setting->diagnostic(Severity::Error, *why));

  const auto* file = std::get_if<DataFile>(&setting->contents);
  const ScalarType fallbackType = file != nullptr ? file->type.value_or(byteType) : byteType;
  contents.type_ = setting->type.value_or(buffer.type.value_or(fallbackType));
  if (file != nullptr) contents.reader_ = std::make_unique<DataFileReader>(*file);
  return contents;
}

std::optional<std::string> BufferContents::whyUnfit(const DataSetting& setting) const {
  const std::optional<ScalarType> type = setting.type ? setting.type : buffer_.type;
  const auto* file = std::get_if<DataFile>(&setting.contents);
  if (file == nullptr) {
    if (type || (setting.isZero && !setting.element)) return std::nullopt;
    return fmt::format("the elements of '{0}' are of no one type that is known; name one, as in data({0}, int, ...)",
                       buffer_.name);
  }
  // The letters of a text are fair data for a buffer of bytes. For any other they would be misread.
  if (type && !file->type && type->bytes > 1 && file->path.extension() == ".txt")
    return fmt::format("'{}' is text, and would be read as raw bytes; save the array with np.save(...)", file->name);
  if (type && !file->type && file->bytes % type->bytes != 0) {
    return fmt::format("'{}' has {}, which is no whole number of {}; it is cut off, or of another type", file->name,
                       counted(static_cast<std::int64_t>(file->bytes), "byte"), nameOf(*type));
  }
  if (type && file->type && file->type->isReal() && !type->isReal()) {
    return fmt::format("'{}' holds {}, and '{}' is of {}; convert it with astype(...)", file->name, nameOf(*file->type),
                       buffer_.name, nameOf(*type));
  }
  return std::nullopt;
}

tl::expected<std::optional<std::uint64_t>, Diagnostic> BufferContents::bitsAt(std::int64_t offset,
                                                                              std::uint32_t bytes) {
  const int shift = std::countr_zero(type_.bytes);
  std::uint64_t bits = 0;
  for (std::uint32_t done = 0; done < bytes;) {
    const std::uint32_t skipped = (offset + done) & (type_.bytes - 1);
    Element element = elementAt((offset + done) >> shift);
    if (!element || !*element) return element;
    bits |= **element >> 8 * skipped << 8 * done;
    done += type_.bytes - skipped;
  }
  return bits & ~std::uint64_t{0} >> (64 - 8 * bytes);
}

BufferContents::Element BufferContents::elementAt(std::int64_t index) {
  const auto single = elements_.find(index);
  const DataSetting* setting = single != elements_.end() ? single->second : whole_;
  if (setting == nullptr) return std::nullopt;
  if (buffer_.bytes && static_cast<std::uint64_t>(index) >= *buffer_.bytes / type_.bytes)
    return outside(index, "it", *buffer_.bytes / type_.bytes);
  if (const auto* file = std::get_if<DataFile>(&setting->contents)) return elementOfFile(*file, index);
  tl::expected<Number, std::string> number = std::get<Formula>(setting->contents)(index, stream_);
  const double* real = number ? std::get_if<double>(&*number) : nullptr;
  if (real != nullptr && !type_.isReal() && !fitsAnInteger(*real))
    number = tl::unexpected(std::string("gives no number that an integer can hold"));
  if (number) return bitsOf(*number, type_);
  return tl::unexpected(setting->diagnostic(
      Severity::Error, fmt::format("the formula for '{}' {} where i is {}", buffer_.name, number.error(), index)));
}

BufferContents::Element BufferContents::elementOfFile(const DataFile& file, std::int64_t index) {
  const ScalarType stored = file.type.value_or(type_);
  if (static_cast<std::uint64_t>(index) >= file.bytes / stored.bytes)
    return outside(index, fmt::format("'{}'", file.name), file.bytes / stored.bytes);
  const auto refuse = [&](const std::string& why) { return tl::unexpected(whole_->diagnostic(Severity::Error, why)); };
  const std::optional<std::uint64_t> bits = reader_->bitsAt(index * stored.bytes, stored.bytes);
  if (!bits) return refuse(fmt::format("'{}' cannot be read at element {}", file.name, index));
  // Kernels often read signed numbers as unsigned ones, which loses nothing.
  const bool areLikeIntegers =
      stored.bytes == type_.bytes && std::max(stored.kind, type_.kind) < ScalarType::Kind::Bool;
  if (stored == type_ || areLikeIntegers) return bits;
  const Number number = numberIn(*bits, stored);
  const std::uint64_t converted = bitsOf(number, type_);
  if (type_.isReal() || numberIn(converted, type_) == number) return converted;
  return refuse(fmt::format("element {} of '{}' is {}, which does not fit the {} of '{}'", index, file.name,
                            std::get<std::int64_t>(number), nameOf(type_), buffer_.name));
}

tl::unexpected<Diagnostic> BufferContents::outside(std::int64_t index, std::string_view holder,
                                                   std::uint64_t count) const {
  return tl::unexpected(
      Diagnostic{.code = DiagnosticCode::Setting,
                 .message = fmt::format("this reads element {} of '{}', and {} has {}", index, buffer_.name, holder,
                                        counted(static_cast<std::int64_t>(count), "element"))});
}

}  // namespace bankscope
