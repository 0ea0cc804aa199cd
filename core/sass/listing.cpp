#include "sass/listing.h"

#include <algorithm>
#include <charconv>
#include <tuple>

#include <fmt/format.h>

#include "model/pausing.h"
#include "sass/scanning.h"

namespace bankscope::sass {
namespace {

/// More than any section that is read here holds, and little enough that `.zero` cannot exhaust memory.
constexpr std::size_t mostDataBytes = std::size_t{64} << 20;
/// A short line can ask for much memory. These keep any listing within a gigabyte.
constexpr int mostLines = 5'000'000;
constexpr std::size_t mostFunctions = 100'000;
constexpr std::size_t mostDataInAll = std::size_t{192} << 20;
constexpr std::size_t constantBankBytes = std::size_t{64} << 10;

Diagnostic listingError(std::string message, DiagnosticCode code = DiagnosticCode::Syntax) {
  return {.code = code, .message = std::move(message)};
}

/// The little-endian number at that place. Bytes that have no value count as 0.
std::uint32_t numberIn(const ConstantBank& bytes, std::size_t at, std::size_t size) {
  std::uint32_t number = 0;
  for (std::size_t i = std::min(at + size, bytes.size()); i-- > at;) number = number << 8 | bytes[i].value_or(0);
  return number;
}

/// A `__constant__` variable that is all zeros has no initialiser, so it waits for the host to fill it.
void forgetIfAllZeros(std::span<std::optional<std::uint8_t>> variable) {
  if (std::ranges::all_of(variable, [](auto byte) { return byte == 0; })) std::ranges::fill(variable, std::nullopt);
}

/// Reads a listing line by line. Each section is one of a few kinds, told by its name; the others are passed over.
class ListingParser {
 public:
  tl::expected<Listing, Diagnostic> parse(std::string_view text, const std::stop_token& stop) && {
    for (int number = 1; !text.empty(); ++number) {
      const std::string_view line = trimmed(takeUntil(text, "\n"));
      if (!readLine(line)) {
        return tl::unexpected(listingError(fmt::format("line {} of the listing is not as nvdisasm prints it", number)));
      }
      if (number > mostLines || functions_.size() + fileIds_.size() > mostFunctions || dataInAll_ > mostDataInAll) {
        return tl::unexpected(
            listingError("the listing passes a limit: 5 million lines, 100,000 functions and files, or 192 MiB of data",
                         DiagnosticCode::Limit));
      }
      if (shouldStopInTightLoop(stop))
        return tl::unexpected(listingError("reading was cancelled", DiagnosticCode::Limit));
    }
    endSection();
    return std::move(*this).finish();
  }

 private:
  enum class Section : std::uint8_t { Other, Code, Attributes, Shared, OwnConstants, UserConstants, Addresses, Ptx };

  /// A function and all that the sections named after it say.
  struct Function {
    Kernel kernel;
    bool isKernel = false;
    /// The label that `.size` puts after its last instruction.
    std::string endLabel;
  };

  bool readLine(std::string_view line) {
    if (consume(line, ".section\t") || consume(line, ".section ")) {
      endSection();
      beginSection(trimmed(takeUntil(line, ",")));
      return true;
    }
    switch (section_) {
      case Section::Other:
        readOther(line);
        return true;
      case Section::Code:
        return readCode(line);
      default:
        return readData(line);
    }
  }

  void beginSection(std::string_view name) {
    section_ = Section::Other;
    function_ = nullptr;
    const auto isOfFunction = [&](std::string_view prefix, Section kind) {
      if (!consume(name, prefix)) return false;
      section_ = kind;
      function_ = &functions_[std::string(name)];
      function_->kernel.symbol = name;
      return true;
    };
    if (name == ".nv.info") section_ = Section::Attributes;
    if (name == ".nv.constant3") section_ = Section::UserConstants;
    if (name == ".nv.constant4") section_ = Section::Addresses;
    if (name.starts_with(".nv_debug_ptx_txt")) section_ = Section::Ptx;
    if (isOfFunction(".text.", Section::Code)) {
      order_.push_back(function_);
      location_ = {};
    } else if (!isOfFunction(".nv.info.", Section::Attributes) && !isOfFunction(".nv.shared.", Section::Shared)) {
      isOfFunction(".nv.constant2.", Section::OwnConstants);
    }
  }

  void endSection() {
    endPart();
    dataInAll_ += data_.size();
    if (section_ == Section::Shared) function_->kernel.staticBytes = data_.size();
    if (section_ == Section::Ptx) {
      for (const auto byte : data_) listing_.ptx += byte.value_or(0) == 0 ? '\n' : static_cast<char>(*byte);
    }
    data_.resize(std::min(data_.size(), constantBankBytes));
    if (section_ == Section::OwnConstants) function_->kernel.ownConstants = data_;
    if (section_ == Section::UserConstants) listing_.userConstants = data_;
    data_.clear();
    partStart_ = 0;
  }

  void readOther(std::string_view line) {
    if (consume(line, ".target")) {
      target_ = trimmed(line);
    } else if (line.starts_with(".headerflags")) {
      // CUDA 12 has no `.target`.
      const bool specific = contains(line, "EF_CUDA_ACCELERATORS");
      takeUntil(line, "EF_CUDA_SM");
      target_ = fmt::format("sm_{}{}", line.substr(0, line.find_first_not_of("0123456789")), specific ? "a" : "");
    } else if (consume(line, ".type") && line.ends_with("@function")) {
      listing_.externalFunctions.emplace_back(trimmed(takeUntil(line, ",")));
    } else if (line.ends_with('"') && contains(line, "Cuda compilation tools, release ")) {
      takeUntil(line, "release ");
      listing_.compiler = fmt::format("nvcc {}", takeUntil(line, ","));
    }
  }

  bool readCode(std::string_view line) {
    Kernel& kernel = function_->kernel;
    if (consume(line, "//## File ")) {
      readLineInformation(line);
    } else if (consume(line, "/*")) {
      return readInstruction(line);
    } else if (line.ends_with(':')) {
      kernel.labels.emplace(line.substr(0, line.size() - 1), kernel.code.size());
    } else if (line.starts_with(".other") && contains(line, "STO_CUDA_ENTRY")) {
      function_->isKernel = true;
    } else if (line.starts_with(".size") && function_->endLabel.empty()) {
      takeUntil(line, ",(");
      function_->endLabel = takeUntil(line, " ");
    } else if (contains(line, "SHI_REGISTERS=")) {
      takeUntil(line, "SHI_REGISTERS=");
      kernel.registers = numberAt(takeUntil(line, "\""));
    } else if (line.starts_with("//---") && contains(line, "SYMBOLS")) {
      section_ = Section::Other;
    }
    return true;
  }

  bool readInstruction(std::string_view line) {
    // With --print-instruction-encoding, the second half of each instruction's bits has a line of its own.
    if (line.starts_with(" 0x")) return true;
    std::vector<ListedInstruction>& code = function_->kernel.code;
    const std::optional<std::int64_t> pc = numberAt(takeUntil(line, "*/"), 16);
    if (pc != code.size() * instructionBytes || !contains(line, ";")) return false;
    takeLocation();
    line = takeUntil(line, ";");
    ListedInstruction& added =
        code.emplace_back(ListedInstruction{.pc = static_cast<std::uint32_t>(*pc),
                                            .text = std::string(trimmed(takeUntil(line, "(*\""))),
                                            .location = location_});
    if (consume(line, "BRANCH_TARGETS ")) {
      for (line = takeUntil(line, "\""); !line.empty();) added.targets.emplace_back(takeUntil(line, ","));
    }
    return std::ranges::all_of(added.text, [](char c) { return c >= ' ' && c <= '~'; });
  }

  /// Takes `"a.h", line 3 inlined at "k.cu", line 9`. The place of each call then comes on a line of its own.
  void readLineInformation(std::string_view line) {
    consume(line, "\"");
    const std::string_view name = takeUntil(line, "\", line ");
    const auto [file, isNew] = fileIds_.try_emplace(std::string(name), listing_.sources.files.size());
    if (isNew) listing_.sources.files.push_back({.name = std::string(name)});
    if (!awaitsCaller_) inlined_.clear();
    const std::int64_t number = numberAt(takeUntil(line, " ")).value_or(0);
    inlined_.push_back({.file = file->second, .line = static_cast<int>(std::clamp<std::int64_t>(number, 0, 1 << 30))});
    awaitsCaller_ = line.starts_with("inlined at");
  }

  /// Line information holds for every instruction up to the next.
  void takeLocation() {
    if (inlined_.empty()) return;
    location_ = inlined_.back();
    for (inlined_.pop_back(); !inlined_.empty(); inlined_.pop_back()) {
      const auto [call, isNew] = callIds_.try_emplace(location_, listing_.sources.calls.size());
      if (isNew) listing_.sources.calls.push_back(location_);
      location_ = inlined_.back();
      location_.caller = call->second;
    }
    awaitsCaller_ = false;
  }

  bool readData(std::string_view line) {
    if (consume(line, "//----- nvinfo : ")) {
      endPart();
      attribute_ = line;
    } else if (line.starts_with("//---") && contains(line, "SYMBOLS")) {
      endSection();
      section_ = Section::Other;
    } else if (section_ == Section::UserConstants && line.ends_with(':')) {
      endPart();
      listing_.constantVariables.push_back({std::string(line.substr(0, line.size() - 1)), data_.size()});
    } else if (consume(line, ".zero")) {
      const std::int64_t bytes = numberAt(trimmed(line)).value_or(-1);
      if (bytes < 0 || bytes > 1 << 20) return false;
      data_.resize(data_.size() + bytes, 0);
    } else if (consume(line, "/*")) {
      return readValues(line);
    }
    return data_.size() <= mostDataBytes;
  }

  /// Takes `0010*/ .word 0x1, 0x2`.
  bool readValues(std::string_view line) {
    const std::int64_t offset = numberAt(takeUntil(line, "*/"), 16).value_or(-1);
    if (offset < std::ssize(data_) || offset > std::ssize(data_) + 4096) return false;
    data_.resize(offset, 0);
    line = trimmed(line);
    int width = 0;
    for (const auto& [directive, bytes] : {std::pair{".byte", 1}, {".short", 2}, {".word", 4}, {".dword", 8}}) {
      if (consume(line, directive)) width = bytes;
    }
    while (width > 0 && !line.empty()) {
      std::string_view item = trimmed(takeUntil(line, ","));
      const std::optional<std::int64_t> value = numberAt(item);
      if (section_ == Section::Addresses && !value && width == 8 && data_.size() < constantBankBytes)
        listing_.deviceVariables.push_back({std::string(item), data_.size()});
      for (int byte = 0; byte < width; ++byte) {
        data_.push_back(value ? std::optional<std::uint8_t>(*value >> 8 * byte) : std::nullopt);
      }
      if (consume(item, "index@(")) indexed_ = takeUntil(item, ")");
    }
    return data_.size() <= mostDataBytes;
  }

  /// A part is one attribute, or one `__constant__` variable.
  void endPart() {
    if (section_ == Section::UserConstants) forgetIfAllZeros(std::span(data_).subspan(partStart_));
    if (section_ == Section::Attributes) readAttribute();
    partStart_ = data_.size();
    attribute_.clear();
  }

  /// An attribute has four bytes of heading, and then its value.
  void readAttribute() {
    const auto field = [&](std::size_t at, std::size_t bytes) {
      return numberIn(data_, (partStart_ + 3) / 4 * 4 + 4 + at, bytes);
    };
    if (attribute_ == "EIATTR_REGCOUNT") functions_[indexed_].kernel.registers = std::min(field(4, 4), 255U);
    if (function_ == nullptr) return;
    Kernel& kernel = function_->kernel;
    if (attribute_ == "EIATTR_PARAM_CBANK") kernel.parameterBase = field(4, 2);
    if (attribute_ == "EIATTR_REQNTID") kernel.requiredBlock = Dim3{field(0, 4), field(4, 4), field(8, 4)};
    if (attribute_ == "EIATTR_MAX_THREADS") kernel.largestBlock = Dim3{field(0, 4), field(4, 4), field(8, 4)};
    if (attribute_.starts_with("EIATTR_KPARAM_INFO")) {
      const std::uint32_t place = field(4, 2);
      if (place > kernel.parameters.size()) dataInAll_ += place * sizeof(kernel.parameters.front());
      kernel.parameters.resize(std::max<std::size_t>(kernel.parameters.size(), place + 1));
      // The second form is for kernels with more than 4 KiB of parameters.
      kernel.parameters[place] = {field(6, 2), attribute_.ends_with("_V2") ? field(8, 2) : field(8, 4) >> 18};
    }
  }

  tl::expected<Listing, Diagnostic> finish() && {
    const std::optional<Arch> arch =
        archNamed(target_.ends_with('f') ? target_.substr(0, target_.size() - 1) : target_);
    if (target_.empty()) return tl::unexpected(listingError("this is not a listing that nvdisasm made"));
    if (!arch || arch->capability < Capability{7, 5}) {
      return tl::unexpected(
          listingError("this machine code is for a GPU that Bankscope cannot read it for; it reads sm_75 to sm_121",
                       DiagnosticCode::Setting));
    }
    listing_.arch = *arch;
    for (Function* function : order_) {
      if (!std::exchange(function->isKernel, false)) continue;
      Kernel& kernel = function->kernel;
      if (kernel.code.empty() || !kernel.labels.contains(function->endLabel)) {
        return tl::unexpected(listingError("the listing is cut off in the middle of a kernel"));
      }
      if (kernel.parameterBase == 0 && !kernel.registers) {
        return tl::unexpected(listingError(
            "this listing has only code, and no parameters or sizes; make it with 'nvdisasm -gi', without -c"));
      }
      kernel.staticBytes -= std::min(kernel.staticBytes, firstSharedAddress(*arch));
      listing_.kernels.push_back(std::move(kernel));
    }
    if (listing_.kernels.empty()) return tl::unexpected(listingError("this machine code holds no kernel"));
    return std::move(listing_);
  }

  Listing listing_;
  std::string target_;
  std::map<std::string, Function> functions_;
  /// Those that have code, as they come.
  std::vector<Function*> order_;
  Section section_ = Section::Other;
  /// The function that the present section is named after, if any.
  Function* function_ = nullptr;

  ConstantBank data_;
  std::size_t dataInAll_ = 0;
  std::size_t partStart_ = 0;
  std::string attribute_;
  /// The symbol that the last `index@(...)` named.
  std::string indexed_;

  std::map<std::string, FileId> fileIds_;
  std::map<Location, CallId> callIds_;
  /// The line information before the next instruction, innermost first.
  std::vector<Location> inlined_;
  bool awaitsCaller_ = false;
  Location location_;
};

bool isCuobjdumpListing(std::string_view text) {
  const std::string_view start = text.substr(0, 4096);
  return contains(start, "\tcode for sm_") || trimmed(start).starts_with("Fatbin elf code:");
}

}  // namespace

bool isListing(std::string_view text) {
  const std::string_view start = trimmed(withoutByteOrderMark(text).substr(0, 4096));
  const bool hasHeading =
      start.starts_with(".target") || start.starts_with(".headerflags") || start.starts_with("nvdisasm warning");
  return (hasHeading && contains(start, ".elftype")) || isCuobjdumpListing(text);
}

tl::expected<Listing, Diagnostic> parseListing(std::string_view text, const std::stop_token& stop) {
  if (text.size() > listingBytesLimit) {
    return tl::unexpected(listingError(
        fmt::format("the listing is larger than the limit of {} MiB", listingBytesLimit >> 20), DiagnosticCode::Limit));
  }
  if (isCuobjdumpListing(text)) {
    return tl::unexpected(
        listingError("this is cuobjdump's listing, which has no parameters or sizes; give the cubin itself, or what "
                     "'nvdisasm -gi' prints of it"));
  }
  return ListingParser().parse(withoutByteOrderMark(text), stop);
}

}  // namespace bankscope::sass
