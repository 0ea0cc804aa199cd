#include "trace/global_memory.h"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "trace/bytes.h"

namespace bankscope {
namespace {

/// That is 32 MiB of global memory, and six times as much of ours.
constexpr std::size_t mostPages = 1 << 18;

}  // namespace

tl::expected<BufferId, Diagnostic> GlobalMemory::add(const Buffer& buffer) {
  return BufferContents::of(buffer, settings_).map([&](BufferContents contents) {
    buffers_.push_back({buffer, std::move(contents), {.name = buffer.name}});
    return static_cast<BufferId>(buffers_.size() - 1);
  });
}

void GlobalMemory::noteAddress(const Access& access) {
  if (hidesData_) return;
  Footprint& footprint = buffers_[access.buffer].footprint;
  const std::int64_t end = access.offset + access.bytes;
  const bool isFirst = footprint.begin == footprint.end;
  footprint.begin = isFirst ? access.offset : std::min(footprint.begin, access.offset);
  footprint.end = isFirst ? end : std::max(footprint.end, end);
  // The terms of neighbouring accesses cancel, so that four loads give what one wide load does.
  const auto hashAt = [&](std::uint64_t offset) { return splitMix(offset << 10 | access.thread); };
  footprint.digest += hashAt(end) - hashAt(access.offset);
}

std::span<GlobalMemory::Byte> GlobalMemory::bytesOf(const Access& access) {
  Held& buffer = buffers_[access.buffer];
  const std::int64_t number = access.offset >> pageBits;
  if ((access.offset + access.bytes - 1) >> pageBits != number) return {};
  if (buffer.lastPage == nullptr || buffer.lastNumber != number) {
    if (pages_ == mostPages && !buffer.pages.contains(number)) return {};
    const auto [page, isNew] = buffer.pages.try_emplace(number);
    pages_ += isNew ? 1 : 0;
    buffer.lastNumber = number;
    buffer.lastPage = &page->second;
  }
  Page& page = *buffer.lastPage;
  if (std::exchange(page.interval, interval_) != interval_) {
    for (Byte& byte : page.bytes) {
      byte.writer = nobody;
      byte.reader = nobody;
    }
  }
  return std::span(page.bytes).subspan(access.offset & ((1 << pageBits) - 1), access.bytes);
}

GlobalMemory::Loaded GlobalMemory::initial(const Access& access) {
  Held& buffer = buffers_[access.buffer];
  if (hidesData_ || !hasData(access.buffer)) return {.doubt = Doubt::NoData};
  buffer.isRead = true;
  auto bits = buffer.contents.bitsAt(access.offset, access.bytes);
  if (bits) return {bits->value_or(0), *bits ? Doubt::None : Doubt::NoData};
  fault_ = std::move(bits.error());
  return {.doubt = Doubt::Fault};
}

/// Joins what was written with what was there at first.
GlobalMemory::Loaded GlobalMemory::current(const Access& access, std::span<const Byte> bytes) {
  const bool isWhollyWritten = std::ranges::count(bytes, State::Initial, &Byte::state) == 0;
  Loaded loaded = isWhollyWritten && !bytes.empty() ? Loaded{} : initial(access);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (bytes[at].state == State::Initial) continue;
    if (bytes[at].state == State::Unknown) return {.doubt = Doubt::Overwritten};
    if (bytes[at].state == State::Contested) return {.doubt = Doubt::Order};
    loaded.bits = (loaded.bits & ~(std::uint64_t{0xFF} << 8 * at)) | std::uint64_t{bytes[at].value} << 8 * at;
  }
  return loaded;
}

GlobalMemory::Loaded GlobalMemory::load(const Access& access) {
  const Held& buffer = buffers_[access.buffer];
  const int warp = access.thread / warpLanes;
  if (buffer.description.isConst && buffer.pages.empty()) return initial(access);
  if (hasLane(buffer.forgottenBy, warp)) return {.doubt = hasData(access.buffer) ? Doubt::Overwritten : Doubt::NoData};
  if (buffer.pages.empty() && !hasData(access.buffer)) return {.doubt = Doubt::NoData};
  const std::span<Byte> bytes = bytesOf(access);
  if (bytes.empty() && pages_ < mostPages) return {.doubt = Doubt::Overwritten};
  const Loaded loaded = current(access, bytes);
  if (loaded.doubt != Doubt::None) return loaded;
  for (Byte& byte : bytes) {
    const bool isForeign = byte.writer != nobody && (byte.writer == several || byte.writer / warpLanes != warp);
    if (isForeign || byte.state == State::Accumulated) return {.doubt = Doubt::Order};
    byte.reader = static_cast<std::int8_t>(byte.reader == nobody || byte.reader == warp ? warp : several);
  }
  return loaded;
}

void GlobalMemory::noteOverwrite(const Access& access, std::span<const Byte> bytes, std::optional<std::uint64_t> bits) {
  const auto isReadByOther = [&](const Byte& byte) {
    return byte.reader != nobody && byte.reader != access.thread / warpLanes;
  };
  if (overtaken_ || std::ranges::none_of(bytes, isReadByOther)) return;
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - 8 * access.bytes);
  if (!bits || (*bits & mask) != current(access, bytes).bits) overtaken_ = access;
}

void GlobalMemory::store(const Access& access, std::optional<std::uint64_t> bits) {
  const std::span<Byte> bytes = bytesOf(access);
  if (bytes.empty()) buffers_[access.buffer].forgottenBy = allLanes;
  noteOverwrite(access, bytes, bits);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    Byte& byte = bytes[at];
    const auto value = static_cast<std::uint8_t>(bits.value_or(0) >> 8 * at);
    const bool isAlone = byte.writer == nobody || byte.writer == access.thread;
    const bool agrees = isAlone || (byte.state == State::Known && byte.value == value);
    byte.value = value;
    byte.state = agrees ? State::Known : State::Contested;
    if (!bits) byte.state = State::Unknown;
    const bool isOfOneWarp = isAlone || (byte.writer >= 0 && byte.writer / warpLanes == access.thread / warpLanes);
    if (isAlone || !isOfOneWarp) byte.writer = static_cast<std::int16_t>(isAlone ? access.thread : several);
  }
}

void GlobalMemory::update(const Access& access, const std::optional<AtomicUpdate>& update) {
  const std::span<Byte> bytes = bytesOf(access);
  if (bytes.empty()) buffers_[access.buffer].forgottenBy = allLanes;
  noteOverwrite(access, bytes, std::nullopt);
  const Loaded old = current(access, bytes);
  const bool isKnown = update && old.doubt == Doubt::None;
  // No update commutes as an exchange, so that stands for none.
  const AtomicKind kind = isKnown ? update->commutesAs(old.bits).value_or(AtomicKind::Exch) : AtomicKind::Exch;
  const auto isAlike = [&](const Byte& byte) { return byte.state != State::Accumulated || byte.kind == kind; };
  const bool commutes = isKnown && kind != AtomicKind::Exch && std::ranges::all_of(bytes, isAlike);
  const std::uint64_t bits = commutes ? update->appliedTo(old.bits) : 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] = {.value = static_cast<std::uint8_t>(bits >> 8 * at),
                 .state = commutes ? State::Accumulated : State::Contested,
                 .kind = kind,
                 .writer = several};
  }
}

void GlobalMemory::forget(BufferId id, LaneMask warps) {
  if (!buffers_[id].description.isConst) buffers_[id].forgottenBy |= warps;
}

void GlobalMemory::passBarrier() {
  if (!isTracked()) return;
  ++interval_;
  for (Held& buffer : buffers_) buffer.forgottenBy = buffer.forgottenBy != 0 ? allLanes : 0;
}

bool GlobalMemory::isDataRead() const { return std::ranges::any_of(buffers_, &Held::isRead); }

bool GlobalMemory::isMatched(const DataSetting& setting) const {
  return setting.isDefault() ||
         std::ranges::any_of(buffers_, [&](const Held& each) { return each.description.isNamedBy(setting); });
}

WrittenBuffer GlobalMemory::writesTo(const Held& buffer) {
  WrittenBuffer written{.name = buffer.description.name,
                        .elementBytes = buffer.description.type ? buffer.description.type->bytes : 1,
                        .hasUnknownWrites = buffer.forgottenBy != 0};
  for (const auto& [number, page] : buffer.pages) {
    std::vector<std::optional<std::uint8_t>>* run = nullptr;
    for (std::int64_t at = 0; at < std::ssize(page.bytes); ++at) {
      const Byte& byte = page.bytes[at];
      if (byte.state == State::Initial) {
        run = nullptr;
        continue;
      }
      if (run == nullptr) run = &written.runs[number * std::ssize(page.bytes) + at];
      written.hasAtomics |= byte.state == State::Accumulated;
      const bool isKnown = byte.state == State::Known || byte.state == State::Accumulated;
      run->push_back(isKnown ? std::optional(byte.value) : std::nullopt);
    }
  }
  return written;
}

void GlobalMemory::finish(TraceHeader& trace) const {
  if (!isTracked() || hidesData_) return;
  GlobalWrites writes;
  for (const Held& buffer : buffers_) {
    trace.footprints.push_back(buffer.footprint);
    WrittenBuffer written = writesTo(buffer);
    const bool isWritten = written.hasUnknownWrites || !written.runs.empty();
    if (isWritten) writes.push_back(std::move(written));
    const DataSetting* setting = buffer.contents.setting();
    // A run that is not complete may have missed the read.
    if (setting != nullptr && !setting->isDefault() && !buffer.isRead && trace.complete) {
      trace.diagnostics.push_back(setting->diagnostic(
          Severity::Note, fmt::format("this block reads nothing of '{}', so its data has no effect", setting->name)));
    }
  }
  trace.globalWrites = std::make_shared<const GlobalWrites>(std::move(writes));
  if (!overtaken_) return;
  const Buffer& raced = buffer(overtaken_->buffer);
  trace.complete = false;
  trace.diagnostics.push_back(
      {Severity::Note, DiagnosticCode::Assumed,
       fmt::format(
           "the order of warps decides what is read of {}[{}]: {} changes it, and another warp reads it with no "
           "barrier between; the count takes the read as coming first",
           raced.name, overtaken_->offset >> std::countr_zero(raced.type ? raced.type->bytes : 1),
           threadName(trace.launch.block, overtaken_->thread))});
}

void markDataDependence(std::span<Site> sites, const Trace& blind) {
  using Key = std::tuple<std::optional<FileId>, std::optional<ByteRange>, std::optional<std::uint32_t>, Op, int>;
  const auto keyOf = [](const Site& site) {
    return Key(site.location.file, site.location.bytes, site.pc, site.op, site.bytes);
  };
  std::multimap<Key, const Site*> twins;
  for (const Site& site : blind.sites) twins.emplace(keyOf(site), &site);
  for (Site& site : sites) {
    const auto [first, last] = twins.equal_range(keyOf(site));
    // Whatever rests on the data is unknown without it, or is not reached.
    site.isDataDependent = first == last || std::any_of(first, last, [&](const auto& twin) {
                             return twin.second->unknownRequests > site.unknownRequests ||
                                    (twin.second->assumed && !site.assumed) ||
                                    (twin.second->estimate && !site.estimate);
                           });
  }
}

std::optional<Diagnostic> noteOnIdleData(std::span<const Site> sites, std::span<const DataSetting> settings) {
  const auto named = std::ranges::find_if_not(settings, &DataSetting::isDefault);
  if (named == settings.end() || std::ranges::any_of(sites, &Site::isDataDependent)) return std::nullopt;
  return named->diagnostic(Severity::Note, "no access to shared memory depends on the data, so it changes no count");
}

}  // namespace bankscope
