#include "server.h"

#include <algorithm>
#include <istream>
#include <memory>
#include <ostream>
#include <utility>

#include <fmt/format.h>

#include "grid_rounds.h"

namespace bankscope::probe {
namespace {

using protocol::Failure;

/// How many times an unsteady request is timed before the GPU is reported as busy.
constexpr int attempts = 4;

std::optional<std::string> whyRefused(const Request& request, const Device& device, Capability compiledFor) {
  if (auto reason = whyInvalid(request, {.capability = device.capability})) return reason;
  if (whyUnavailable(request.op, request.bytes, {.capability = compiledFor})) {
    return fmt::format("this probe was built without {} for {}: build it with -DCMAKE_CUDA_ARCHITECTURES={}{}",
                       nameOf(request.op), smName(device.capability), device.capability.majorVersion,
                       device.capability.minorVersion);
  }
  if (lacksMatrixLanes(request)) {
    return fmt::format("{} cannot be issued with any of its first {} lanes switched off", nameOf(request.op),
                       laneCount(addressedLanes(request.op)));
  }
  if (request.source && std::ranges::max(request.source->offset) >= kernels::mostSourceBytes)
    return fmt::format("its sources lie more than {} MiB apart", kernels::mostSourceBytes >> 20);
  for (int lane : LanesOf(servedLanes(request))) {
    if (std::int64_t{request.address[lane]} + request.bytes > device.sharedBytes) {
      return fmt::format("lane {} is at address {}, past the {} bytes that a block can have on this GPU", lane,
                         request.address[lane], device.sharedBytes);
    }
  }
  return std::nullopt;
}

double medianOf(Repeats repeats) {
  std::ranges::sort(repeats);
  return repeats[repeats.size() / 2];
}

double spreadOf(const Repeats& repeats) { return std::ranges::max(repeats) - std::ranges::min(repeats); }

/// The threshold is wider than the spread on an idle GPU ever is, and narrower than one interruption by other work.
bool isUnsteady(const Repeats& repeats) { return spreadOf(repeats) > std::max(0.25, 0.1 * medianOf(repeats)); }

Timing timingOf(const Samples& samples) {
  Timing timing{.cycles = std::max(0.0, medianOf(samples.cycles)),
                .spread = spreadOf(samples.cycles),
                .busy = isUnsteady(samples.cycles)};
  if (samples.latency) {
    timing.latency = medianOf(*samples.latency);
    timing.busy = timing.busy || isUnsteady(*samples.latency);
  }
  return timing;
}

const Device& deviceNumbered(int number, Gpus& gpus) {
  const std::vector<Device>& devices = gpus.devices();
  if (std::cmp_less(number, devices.size())) return devices[number];
  throw GpuError(Failure::Code::NoSuchDevice, fmt::format("there is no GPU {}: the last is GPU {}, {}", number,
                                                          devices.back().index, devices.back().name));
}

protocol::Timings measure(const protocol::Measure& question, Gpus& gpus) {
  const Device& device = deviceNumbered(question.device, gpus);
  const Capability compiledFor = gpus.compiledFor(device);

  std::vector<TimingResult> timings(question.requests.size());
  std::vector<std::size_t> pending;
  for (std::size_t i = 0; i < timings.size(); ++i) {
    if (auto reason = whyRefused(question.requests[i], device, compiledFor)) {
      timings[i] = tl::unexpected(std::move(*reason));
    } else if (servedLanes(question.requests[i]) != 0) {
      pending.push_back(i);
    }
  }

  for (int attempt = 0; attempt < attempts && !pending.empty(); ++attempt) {
    std::vector<Request> requests(pending.size());
    std::ranges::transform(pending, requests.begin(), [&](std::size_t i) { return question.requests[i]; });
    const std::vector<Samples> samples = gpus.sample(device, requests);
    for (std::size_t k = 0; k < pending.size(); ++k) {
      timings[pending[k]] = timingOf(samples[k]);
      timings[pending[k]]->isFromSources = requests[k].source != nullptr;
    }
    std::erase_if(pending, [&](std::size_t i) { return !timings[i]->busy; });
  }
  return {device, std::move(timings)};
}

protocol::Kept keep(const protocol::Keep& question, Parts& parts) {
  std::uint64_t bytes = question.bytes.size();
  for (const auto& [number, part] : parts) bytes += part.size();
  // The cubins come on top of the data.
  if (bytes > 2 * mostJobBytes) throw GpuError(Failure::Code::BadQuestion, "the parts take more than 8 GiB");
  parts[question.part] += question.bytes;
  return {};
}

GridSamples run(const GridJob& job, const Parts& parts, Gpus& gpus) {
  const auto isLost = [&](std::optional<int> part) { return part && !parts.contains(*part); };
  if (std::ranges::any_of(job.kernels, isLost, &KernelJob::code) ||
      std::ranges::any_of(job.buffers, isLost, &BufferJob::data))
    throw GpuError(Failure::Code::BadQuestion, "the job names a part that was not sent");
  const Device& device = deviceNumbered(job.device, gpus);
  GridSamples samples = sampleGrid(job, *gpus.load(device, job, parts));
  samples.device = device;
  return samples;
}

protocol::Answer answerTo(std::string_view line, Gpus& gpus, Parts& parts) {
  const auto question = protocol::questionIn(line);
  if (!question) return Failure{Failure::Code::BadQuestion, question.error()};
  try {
    if (const auto* wanted = std::get_if<protocol::Measure>(&*question)) return measure(*wanted, gpus);
    if (const auto* more = std::get_if<protocol::Keep>(&*question)) return keep(*more, parts);
    if (const auto* job = std::get_if<GridJob>(&*question)) return run(*job, std::exchange(parts, {}), gpus);
    return gpus.devices();
  } catch (const GpuError& error) {
    return Failure{error.code(), error.what()};
  }
}

}  // namespace

bool serve(std::istream& input, std::ostream& output, Gpus& gpus) {
  const auto say = [&](const std::string& line) { output << line << '\n' << std::flush; };
  say(protocol::greeting());
  const auto buffer = std::make_unique_for_overwrite<std::array<char, protocol::longestLine>>();
  Parts parts;
  while (input.getline(buffer->data(), buffer->size())) {
    const std::string_view line = buffer->data();
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    const protocol::Answer answer = answerTo(line, gpus, parts);
    say(protocol::lineOf(answer));
    const auto* failure = std::get_if<Failure>(&answer);
    if (failure != nullptr && failure->code == Failure::Code::KernelTimeout) return false;
  }
  if (!input.eof()) say(protocol::lineOf(Failure{Failure::Code::BadQuestion, "a line is longer than 4 MiB"}));
  return true;
}

}  // namespace bankscope::probe
