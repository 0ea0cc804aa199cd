#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "trace/atomics.h"
#include "trace/data.h"
#include "trace/global_writes.h"
#include "trace/trace.h"

namespace bankscope {

using BufferId = std::uint32_t;

/// Global memory as one block sees it, for both readers: buffers with given or unknown contents, and what the block has
/// written to them. Buffers never overlap, and each starts at a multiple of 256 bytes.
///
/// A thread knows a value only if it would read the same however the warps were scheduled. Without any `data` setting
/// nothing is tracked, and every load is unknown.
class GlobalMemory {
 public:
  /// Some bytes of a buffer, at most 8, as one thread accesses them.
  struct Access {
    BufferId buffer = 0;
    std::int64_t offset = 0;
    std::uint32_t bytes = 4;
    int thread = 0;
  };
  enum class Doubt : std::uint8_t {
    None,
    /// No setting gives the bytes.
    NoData,
    /// The block has written a value there that is unknown, or may have.
    Overwritten,
    /// The order of warps or of blocks decides the value.
    Order,
    /// The setting cannot give the bytes. `fault` says why.
    Fault,
  };
  struct Loaded {
    std::uint64_t bits = 0;
    Doubt doubt = Doubt::None;
  };

  /// If it `hidesData`, the buffers get their addresses as usual, and no contents.
  explicit GlobalMemory(std::vector<DataSetting> settings = {}, bool hidesData = false)
      : settings_(std::move(settings)), hidesData_(hidesData) {}

  bool isTracked() const { return !settings_.empty() || isAlwaysTracked_; }
  void trackWithoutData() { isAlwaysTracked_ = true; }
  bool hidesData() const { return hidesData_; }
  std::span<const DataSetting> settings() const { return settings_; }

  /// The error is a setting that does not fit the buffer.
  tl::expected<BufferId, Diagnostic> add(const Buffer& buffer);
  std::size_t bufferCount() const { return buffers_.size(); }
  const Buffer& buffer(BufferId id) const { return buffers_[id].description; }
  /// This holds even if the data is hidden.
  bool hasData(BufferId id) const { return buffers_[id].contents.setting() != nullptr; }
  /// Whether any load from the buffer can be known.
  bool mayKnow(BufferId id) const { return (hasData(id) && !hidesData_) || !buffers_[id].pages.empty(); }

  /// Adds to a buffer's footprint. A reader calls these for every access, even one that is only assumed.
  void noteAddress(const Access& access);
  void noteUnknownAddress(BufferId id) { buffers_[id].footprint.hasUnknownAddress = true; }

  Loaded load(const Access& access);
  void store(const Access& access, std::optional<std::uint64_t> bits);
  /// Other blocks may update the same bytes, so no later load knows them. What this block adds is kept even so.
  void update(const Access& access, const std::optional<AtomicUpdate>& update);
  /// These warps may have written anywhere in the buffer. The others can tell only after the next barrier.
  void forget(BufferId id, LaneMask warps = allLanes);
  void passBarrier();

  const Diagnostic& fault() const { return fault_; }
  bool isDataRead() const;
  /// Whether the setting has given some buffer its data, or would have but for a later one.
  bool isMatched(const DataSetting& setting) const;
  /// Adds the notes and the writes to a trace.
  void finish(TraceHeader& trace) const;

 private:
  static constexpr int pageBits = 7;
  static constexpr std::int16_t nobody = -1;
  static constexpr std::int16_t several = -2;

  enum class State : std::uint8_t { Initial, Known, Unknown, Contested, Accumulated };

  struct Byte {
    std::uint8_t value = 0;
    State state = State::Initial;
    /// How an accumulated byte's updates commute.
    AtomicKind kind = AtomicKind::Add;
    /// The warp that has read it, and the thread that has written it, since the last barrier.
    std::int8_t reader = nobody;
    std::int16_t writer = nobody;
  };
  struct Page {
    std::uint32_t interval = 0;
    std::array<Byte, 1 << pageBits> bytes;
  };
  struct Held {
    Buffer description;
    BufferContents contents;
    Footprint footprint;
    std::unordered_map<std::int64_t, Page> pages;
    /// The warps to which all of it is unknown.
    LaneMask forgottenBy = 0;
    bool isRead = false;
    /// The page that was used last, since neighbouring threads mostly share one.
    std::int64_t lastNumber = 0;
    Page* lastPage = nullptr;
  };

  /// Gives no bytes if the access is misaligned, or if there is no room for another page.
  std::span<Byte> bytesOf(const Access& access);
  Loaded initial(const Access& access);
  Loaded current(const Access& access, std::span<const Byte> bytes);
  void noteOverwrite(const Access& access, std::span<const Byte> bytes, std::optional<std::uint64_t> bits);
  static WrittenBuffer writesTo(const Held& buffer);

  std::vector<DataSetting> settings_;
  bool hidesData_;
  bool isAlwaysTracked_ = false;
  std::deque<Held> buffers_;
  std::size_t pages_ = 0;
  std::uint32_t interval_ = 0;
  Diagnostic fault_;
  /// An element that one warp has read and another has then changed, with no barrier between.
  std::optional<Access> overtaken_;
};

/// Marks the sites whose requests rest on data. `blind` is a run of the same block with the data hidden.
void markDataDependence(std::span<Site> sites, const Trace& blind);

/// The note for a run in which data was given and read, and no site rests on it.
std::optional<Diagnostic> noteOnIdleData(std::span<const Site> sites, std::span<const DataSetting> settings);

}  // namespace bankscope
