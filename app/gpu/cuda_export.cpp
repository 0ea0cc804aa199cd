#include "gpu/cuda_export.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gpu/cuda_expression.h"
#include "gpu/cuda_instruction.h"
#include "kernels.h"
#include "replay/plan.h"
#include "replay/wording.h"

namespace bankscope {
namespace {

// The program's fixed parts, as format strings. They are a version of cuda/kernels.cu that is short enough for a
// student to read, and a test on a GPU checks that the two give the same timings.
constexpr std::string_view preface =
    R"(// Times shared-memory requests on this GPU, beside the cycles that Bankscope predicts on {arch}.
// {caveat}
//
{building}
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

// One warp-wide instruction.
struct Request {{
  long long times;  // how often the block issues it
  int predicted;    // cycles
  int address[32];  // each lane's byte, or -1 if it is switched off
}};

)";

constexpr std::string_view timingCode = R"(
// So many warps issue the request that only shared memory holds them back.
constexpr int warps = {warps}, unrolled = {unrolled}, shortRounds = {shortRounds}, longRounds = {longRounds};
__device__ long long elapsed;

// `zero` is 0, which the compiler cannot know: it keeps requests that are not volatile from being merged or dropped.
template <class Instruction>
__global__ void __launch_bounds__(32 * warps) issueRounds(Request request, int rounds, unsigned zero) {{
  extern __shared__ __align__(128) char memory[];
  const int offset = request.address[threadIdx.x % 32];
  unsigned address = __cvta_generic_to_shared(memory) + offset, sink = 0;
  __syncthreads();
  const long long start = clock64();
  if (offset >= 0) {{
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {{
#pragma unroll
      for (int i = 0; i < unrolled; ++i) {{
        const unsigned value = Instruction::issue(address);
        if (!Instruction::isVolatile) address += zero, sink ^= value;
      }}
    }}
  }}
  __syncthreads();
  if (threadIdx.x == 0) elapsed = clock64() - start + (sink & zero);
}}

void check(cudaError_t status) {{
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  std::exit(1);
}}

// The least of five runs.
template <class Instruction>
long long clockRounds(const Request& request, int rounds) {{
  const int bytes = *std::max_element(request.address, request.address + 32) + Instruction::bytes;
  check(cudaFuncSetAttribute(issueRounds<Instruction>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  long long cycles[5];
  for (long long& run : cycles) {{
    issueRounds<Instruction><<<1, 32 * warps, bytes>>>(request, rounds, 0);
    check(cudaGetLastError());
    check(cudaMemcpyFromSymbol(&run, elapsed, sizeof run));
  }}
  return *std::min_element(cycles, cycles + 5);
}}

cudaDeviceProp gpu;

// A short run is taken from a long one, so that all they have in common drops out.
template <class Instruction>
void report(const char* site, const std::vector<Request>& requests) {{
  cudaFuncAttributes built;
  check(cudaFuncGetAttributes(&built, issueRounds<Instruction>));
  if (built.ptxVersion < Instruction::since) {{
    const bool gpuHasIt = 10 * gpu.major + gpu.minor >= Instruction::since;
    std::printf("%21s  %s: needs sm_%d or later, %s\n", "not run", site, Instruction::since,
                gpuHasIt ? "so build again with nvcc -arch=native" : "and this GPU is older");
    return;
  }}
  long long predicted = 0;
  double measured = 0;
  for (const Request& request : requests) {{
    const double extra = clockRounds<Instruction>(request, longRounds) - clockRounds<Instruction>(request, shortRounds);
    measured += request.times * extra / ((longRounds - shortRounds) * unrolled * warps);
    predicted += request.times * request.predicted;
  }}
  std::printf("%9lld  %10.2f  %s\n", predicted, measured, site);
}}
)";

constexpr std::string_view evaluation = R"(
__device__ int elements[1024];

__global__ void evaluate() {{
  const int tid = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  elements[tid] = elementOfThread(tid);
}}

// Each warp's request. The predictions are those of the expression as it was exported.
std::vector<Request> requestsOfScript() {{
  const dim3 block({x}, {y}, {z});
  const int predicted[] = {{{predicted}}};
  const int elementBytes = {bytes}, addressedLanes = {addressed}, threads = block.x * block.y * block.z;
  int element[1024];
  evaluate<<<1, block>>>();
  check(cudaMemcpyFromSymbol(element, elements, sizeof element));

  std::vector<Request> requests;
  for (int first = 0; first < threads; first += 32) {{
    Request request{{1, predicted[first / 32], {{}}}};
    for (int lane = 0; lane < addressedLanes; ++lane) {{
      const bool active = first + lane < threads && element[first + lane] >= 0;
      request.address[lane] = active ? element[first + lane] * elementBytes : -1;
    }}
    if (*std::max_element(request.address, request.address + addressedLanes) >= 0) requests.push_back(request);
  }}
  return requests;
}}
)";

constexpr std::string_view entryCode = R"(
int main() {{
  check(cudaGetDeviceProperties(&gpu, 0));
  std::printf("Cycles of one block, predicted for {arch} and measured on %s (sm_%d%d)\n", gpu.name, gpu.major, gpu.minor);
  std::printf("predicted    measured  site\n");
{calls}}}
)";

/// Quotes any text as a C++ string literal. A second "?" in a row is escaped, since it could start a trigraph.
std::string literal(std::string_view text) {
  std::string escaped;
  for (const unsigned char letter : text) {
    if (letter == '"' || letter == '\\' || (letter == '?' && escaped.ends_with('?'))) escaped += '\\';
    escaped += letter < ' ' || letter == 0x7F ? ' ' : static_cast<char>(letter);
  }
  return '"' + escaped + '"';
}

/// Moves a request down to address 0 by whole elements or words. It then has the same pattern, in different banks.
Request movedToZero(const Request& request) {
  Address lowest = ~Address{0};
  for (int lane : LanesOf(servedLanes(request))) lowest = std::min(lowest, request.address[lane]);
  Request moved{.op = request.op, .bytes = request.bytes};
  for (int lane : LanesOf(servedLanes(request))) moved.place(lane, request.address[lane] - lowest / 4 * 4);
  return moved;
}

std::string tableOf(const PlannedSite& site, const ReplayPlan& plan) {
  std::vector<PatternUse> rows;
  std::map<std::tuple<int, LaneMask, std::array<Address, warpLanes>>, std::size_t> rowOf;
  for (const PatternUse& use : site.uses) {
    const Request shape = movedToZero(plan.requests[use.pattern]);
    const auto [found, isNew] =
        rowOf.try_emplace({plan.costs[use.pattern].cycles, shape.active, shape.address}, rows.size());
    if (isNew) rows.push_back({use.pattern, 0});
    rows[found->second].times += use.times;
  }

  std::string table = "{\n";
  for (const auto& [pattern, times] : rows) {
    const Request& request = plan.requests[pattern];
    std::vector<std::int64_t> addresses(laneCount(addressedLanes(request.op)), -1);
    for (int lane : LanesOf(servedLanes(request))) addresses[lane] = request.address[lane];
    table += fmt::format("      {{{}, {}, {{{}}}}},\n", times, plan.costs[pattern].cycles, fmt::join(addresses, ", "));
  }
  return table + "  }";
}

std::string evaluationOf(const Analysis& analysis) {
  const auto& [trace, report] = analysis.written;
  std::vector<int> predicted(trace.launch.warps());
  for (const TracedRequest& request : trace.requests) predicted[request.warp] = report.costs[request.pattern].cycles;
  const Dim3 block = trace.launch.block;
  return fmt::format(evaluation, fmt::arg("x", block.x), fmt::arg("y", block.y), fmt::arg("z", block.z),
                     fmt::arg("predicted", fmt::format("{}", fmt::join(predicted, ", "))),
                     fmt::arg("bytes", analysis.outline.expression->elementBytes),
                     fmt::arg("addressed", laneCount(addressedLanes(trace.sites.front().op))));
}

using Instructions = std::set<std::pair<Op, int>>;

/// Returns the comment that says how to build the program.
std::string buildingOf(const Instructions& instructions) {
  std::set<std::string> needs;
  for (const auto& [op, bytes] : instructions) {
    if (const int since = targetNeededBy(op, bytes); since > 0) {
      needs.insert(fmt::format("//   {} needs sm_{} or later\n", nameOf(op), since));
    }
  }
  if (needs.empty()) return "//   nvcc -o timing THIS_FILE.cu && ./timing\n";
  return fmt::format(
      "//   nvcc -arch=native -o timing THIS_FILE.cu && ./timing\n"
      "//\n"
      "// Do not leave out -arch. It would still build, but for an old GPU, and print \"not run\" for what that "
      "lacks:\n{}",
      fmt::join(needs, ""));
}

std::string whyNotRun(const PlannedSite& site, const ReplayPlan& plan) {
  const bool partial = std::ranges::any_of(
      site.uses, [&](const PatternUse& use) { return lacksMatrixLanes(plan.requests[use.pattern]); });
  return partial ? "some of its lanes are switched off" : site.skipped;
}

}  // namespace

tl::expected<std::string, std::string> cudaProgramFor(const Analysis& analysis) {
  const Trace& trace = analysis.leading().trace;
  const ReplayPlan plan = planReplay(analysis);
  const std::vector<PlannedSite>& sites = plan.sitesOf(plan.leading);
  const std::optional<std::string> expression = analysis.isExact() ? std::nullopt : expressionAsCuda(analysis);

  Instructions instructions;
  std::string calls;
  if (!expression)
    calls = "  // Of requests that differ only by a constant added to every address, one stands for all.\n";
  for (SiteId id = 0; id < sites.size(); ++id) {
    const Site& site = trace.sites[id];
    const std::string label =
        siteName(trace, id) +
        (site.op == Op::CpAsync ? " (a copy out of the L1 cache, predicted as a lower bound)" : "");
    if (const std::string why = whyNotRun(sites[id], plan); !why.empty()) {
      calls +=
          fmt::format("  std::printf(\"%21s  %s\\n\", \"not run\", {});\n", literal(fmt::format("{}: {}", label, why)));
      continue;
    }
    instructions.emplace(site.op, site.bytes);
    calls += fmt::format("  report<{}>({}, {});\n", instructionName(site.op, site.bytes), literal(label),
                         expression ? "requestsOfScript()" : tableOf(sites[id], plan));
  }
  if (instructions.empty()) return tl::unexpected<std::string>("the script has no shared access that can be run");

  std::vector<std::string> structs;
  structs.reserve(instructions.size());
  for (const auto& [op, bytes] : instructions) structs.push_back(instructionSource(op, bytes));
  const std::string archName = smName(plan.arch.capability);
  return fmt::format(preface, fmt::arg("arch", archName), fmt::arg("caveat", replayCaveat),
                     fmt::arg("building", buildingOf(instructions))) +
         (expression ? *expression + '\n' : "") + fmt::format("{}", fmt::join(structs, "\n")) +
         fmt::format(timingCode, fmt::arg("warps", kernels::warps), fmt::arg("unrolled", kernels::unrolled),
                     fmt::arg("shortRounds", kernels::shortRounds), fmt::arg("longRounds", kernels::longRounds)) +
         (expression ? evaluationOf(analysis) : "") +
         fmt::format(entryCode, fmt::arg("arch", archName), fmt::arg("calls", calls));
}

}  // namespace bankscope
