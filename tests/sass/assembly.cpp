#include "sass/assembly.h"

#include <fmt/format.h>

#include "sass/scanning.h"

namespace bankscope::test {

sass::Listing assembled(std::string_view code) {
  sass::Kernel kernel{.symbol = "k", .parameters = {{0, 4}, {4, 4}}, .parameterBase = 0x160, .staticBytes = 4096};
  while (!trimmed(code).empty()) {
    std::string_view text = sass::takeUntil(code, ";");
    while (sass::contains(text, ":")) kernel.labels.emplace(trimmed(sass::takeUntil(text, ":")), kernel.code.size());
    kernel.code.push_back({.pc = static_cast<std::uint32_t>(kernel.code.size() * sass::instructionBytes),
                           .text = std::string(trimmed(text))});
  }
  return {.arch = *archNamed("sm_80"), .kernels = {kernel}};
}

sass::KernelRun runCode(std::string_view code, const sass::KernelCall& call) {
  const sass::Listing listing = assembled(fmt::format(
      "MOV R1, c[0x0][0x28]; S2R R0, SR_TID.X; SHF.L.U32 R2, R0, 0x2, RZ; LDG.E R3, [R4.64]; {} EXIT;", code));
  return sass::runKernel(listing, listing.kernels.front(), call);
}

std::vector<int> lastAddresses(const Trace& trace) {
  if (trace.requests.empty()) return {};
  const Request& request = trace.patterns[trace.requests.back().pattern];
  std::vector<int> addresses(warpLanes, -1);
  for (const int lane : LanesOf(request.active)) addresses[lane] = static_cast<int>(request.address[lane]);
  return addresses;
}

std::vector<LaneMask> masksOf(const Trace& trace) {
  std::vector<LaneMask> masks;
  masks.reserve(trace.requests.size());
  for (const TracedRequest& request : trace.requests) masks.push_back(trace.patterns[request.pattern].active);
  return masks;
}

std::vector<std::string> messagesOf(const Trace& trace) {
  std::vector<std::string> messages;
  messages.reserve(trace.diagnostics.size());
  for (const Diagnostic& each : trace.diagnostics)
    messages.push_back(fmt::format("{}: {}", nameOf(each.code), each.message));
  return messages;
}

}  // namespace bankscope::test
