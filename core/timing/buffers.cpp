#include "timing/buffers.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "pipeline/kernel_call.h"

namespace bankscope {
namespace {

using Contents = PlannedBuffer::Contents;

constexpr std::int64_t leastMargin = std::int64_t{1} << 20;

/// Random halves are also ordinary numbers when they are read as floats, doubles or bfloats.
constexpr ScalarType anyType{ScalarType::Kind::Float, 2};

std::int64_t aligned(std::int64_t bytes) { return (bytes + 255) / 256 * 256; }

tl::unexpected<Diagnostic> askFor(std::string message) {
  return tl::unexpected(Diagnostic{.code = DiagnosticCode::Setting, .message = std::move(message)});
}

class BufferPlanner {
 public:
  BufferPlanner(GridPlan& plan, const PlannedCall& call, const GridSurvey& survey, const std::stop_token& stop)
      : plan_(plan), call_(call), survey_(survey), stop_(stop) {
    for (const Footprint& footprint : survey.run.trace.footprints) {
      largest_ = std::max(largest_, footprint.end);
      hasUnknownAddress_ |= footprint.hasUnknownAddress;
    }
    plan.job.isEachLaunchFresh = hasUnknownAddress_;
  }

  tl::expected<void, Diagnostic> add(const sass::UsedBuffer& used, const Footprint& footprint) {
    tl::expected<BufferContents, Diagnostic> contents = BufferContents::of(used.buffer, call_.call.data);
    if (!contents) return tl::unexpected(contents.error());
    const DataSetting* data = contents->setting();
    const bool isVariable = !used.symbol.empty();
    if (isVariable && !footprint.isReached()) return {};
    const tl::expected<std::int64_t, Diagnostic> bytes = sizeOf(used, footprint, data);
    if (!bytes) return tl::unexpected(bytes.error());

    BufferJob job{.variable = used.symbol};
    const std::int64_t margin = isVariable ? 0 : std::max(leastMargin, *bytes / 8);
    if (!isVariable) {
      job.origin = aligned(leastMargin - std::min<std::int64_t>(footprint.begin, 0));
      job.bytes = job.origin + aligned(*bytes + margin);
      plan_.job.kernels.front().pointers.push_back(
          {*used.buffer.place, used.buffer.offset, static_cast<std::uint32_t>(plan_.job.buffers.size())});
    }
    const Contents kind = data != nullptr ? Contents::Data : contentsWithoutData(used);
    if (kind == Contents::Random) job.random = used.buffer.type.value_or(anyType);
    if (data != nullptr) {
      // What the kernel leaves in its data, sorted keys say, would change the work of the next launch.
      plan_.job.isEachLaunchFresh |= isWritten(footprint.name) && !used.isUpdatedAtomically;
      const bool isAllZeros = data->isZero && !data->element && !isVariable;
      if (!isAllZeros) job.data = static_cast<int>(plan_.parts.size());
      const auto made = isAllZeros ? tl::expected<void, Diagnostic>() : addPart(*contents, footprint, *bytes + margin);
      if (!made) return made;
    }
    plan_.job.buffers.push_back(std::move(job));
    plan_.launch.buffers.push_back({used.buffer.name, static_cast<std::uint64_t>(*bytes), kind});
    return {};
  }

 private:
  std::optional<std::int64_t> givenSizeOf(const Buffer& buffer) const {
    std::optional<std::int64_t> own;
    std::optional<std::int64_t> ofAll;
    for (const BufferSize& size : call_.bufferSizes) {
      if (buffer.isNamedBy(size)) own = size.bytes;
      if (size.name == "*") ofAll = size.bytes;
    }
    return own ? own : ofAll;
  }

  tl::expected<std::int64_t, Diagnostic> sizeOf(const sass::UsedBuffer& used, const Footprint& footprint,
                                                const DataSetting* data) const {
    if (!used.symbol.empty()) return static_cast<std::int64_t>(used.buffer.bytes.value_or(footprint.end));
    if (const std::optional<std::int64_t> given = givenSizeOf(used.buffer)) return std::max(*given, footprint.end);
    const auto* file = data != nullptr ? std::get_if<DataFile>(&data->contents) : nullptr;
    if (file != nullptr) {
      const std::uint64_t elements = file->type ? file->bytes / file->type->bytes : file->bytes;
      const std::uint64_t each = file->type ? data->type.value_or(used.buffer.type.value_or(*file->type)).bytes : 1;
      return std::max(static_cast<std::int64_t>(elements * each), footprint.end);
    }
    if (survey_.stoppedBecause) {
      return askFor(fmt::format("the buffers cannot be sized, because {}; give their size with buffer_bytes(*, ...)",
                                *survey_.stoppedBecause));
    }
    // An unknown address is ascribed to every buffer that it may come from, so one size may have to do for several.
    if (footprint.hasUnknownAddress && footprint.begin != footprint.end && !call_.bufferSizes.empty())
      return std::max(std::ranges::max(call_.bufferSizes, {}, &BufferSize::bytes).bytes, footprint.end);
    if (footprint.hasUnknownAddress) {
      return askFor(fmt::format(
          "not every address in '{0}' can be worked out; give its size with buffer_bytes({0}, ...)", used.buffer.name));
    }
    // The blocks that were run may have missed a buffer that others use.
    return footprint.isReached() ? std::max<std::int64_t>(footprint.end, 0) : largest_;
  }

  Contents contentsWithoutData(const sass::UsedBuffer& used) const {
    if (!used.symbol.empty() && !used.buffer.isConst) return Contents::Initial;
    // An atomic's result may choose an address, as the next free place of a list does.
    return used.isUpdatedAtomically && hasUnknownAddress_ ? Contents::Zeros : Contents::Random;
  }

  bool isWritten(const std::string& name) const {
    const std::shared_ptr<const GlobalWrites>& writes = survey_.run.trace.globalWrites;
    return writes && std::ranges::count(*writes, name, &WrittenBuffer::name) > 0;
  }

  /// The data may end, or fail, past the bytes that the kernel is known to read.
  tl::expected<void, Diagnostic> addPart(BufferContents& contents, const Footprint& footprint, std::int64_t bytes) {
    sentBytes_ += bytes;
    if (sentBytes_ > mostJobBytes)
      return askFor("the data would take more than 4 GiB; use a smaller grid, or leave out data that no address needs");
    std::string part(bytes, '\0');
    for (std::int64_t at = 0, step = 8; at < bytes && !stop_.stop_requested();) {
      step = std::min(step, bytes - at);
      const auto bits = contents.bitsAt(at, static_cast<std::uint32_t>(step));
      if ((!bits || !*bits) && std::exchange(step, 1) > 1) continue;
      if (!bits && at < footprint.end) return tl::unexpected(bits.error());
      if (!bits) break;
      const std::uint64_t value = bits->value_or(0);
      std::memcpy(&part[at], &value, step);
      at += step;
    }
    plan_.parts.push_back(std::make_shared<const std::string>(std::move(part)));
    return {};
  }

  GridPlan& plan_;
  const PlannedCall& call_;
  const GridSurvey& survey_;
  const std::stop_token& stop_;
  std::int64_t largest_ = 0;
  bool hasUnknownAddress_ = false;
  std::uint64_t sentBytes_ = 0;
};

}  // namespace

tl::expected<void, Diagnostic> addBuffers(GridPlan& plan, const PlannedCall& call, const GridSurvey& survey,
                                          const std::stop_token& stop) {
  const std::vector<sass::UsedBuffer>& buffers = survey.run.buffers;
  for (const BufferSize& size : call.bufferSizes) {
    const auto isMeant = [&](const sass::UsedBuffer& each) { return each.buffer.isNamedBy(size); };
    if (size.name != "*" && std::ranges::none_of(buffers, isMeant))
      plan.launch.notes.push_back(fmt::format("There is no pointer '{}', so its size has no effect.", size.name));
  }
  BufferPlanner planner(plan, call, survey, stop);
  for (std::size_t at = 0; at < buffers.size(); ++at) {
    if (auto added = planner.add(buffers[at], survey.run.trace.footprints[at]); !added) return added;
  }
  return {};
}

}  // namespace bankscope
