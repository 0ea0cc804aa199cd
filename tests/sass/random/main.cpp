#include <algorithm>
#include <bit>
#include <fstream>
#include <iterator>
#include <sstream>

#include <fmt/format.h>

#include "sass/random/generator.h"
#include "sass/run.h"
#include "support/files.h"

// The two steps of tools/check-random-kernels that are no compiler's.

namespace bankscope::test {
namespace {

/// For each thread, the bytes of `shown` that it stores to, in order.
using Shown = std::array<std::vector<Address>, randomThreads>;

Shown readShown(std::istream& printed) {
  Shown shown;
  for (std::vector<Address>& thread : shown) {
    std::string line;
    std::getline(printed, line);
    std::istringstream numbers(line);
    thread.assign(std::istream_iterator<Address>(numbers), {});
  }
  return shown;
}

/// Leaves out what ran only on an assumption.
Shown shownIn(const Trace& trace) {
  Shown shown;
  const auto array = std::ranges::find(trace.arrays, "shown", &SharedArray::name);
  for (const TracedRequest& request : trace.requests) {
    const Request& pattern = trace.patterns[request.pattern];
    if (pattern.op != Op::Store || pattern.bytes != 1 || request.assumed || array == trace.arrays.end()) continue;
    for (const int lane : LanesOf(pattern.active)) {
      shown.at(request.warp * warpLanes + lane).push_back(pattern.address[lane] - array->base);
    }
  }
  return shown;
}

bool isSubsequence(const std::vector<Address>& part, const std::vector<Address>& whole) {
  auto next = part.begin();
  for (const Address address : whole) next += next != part.end() && *next == address ? 1 : 0;
  return next == part.end();
}

sass::KernelCall randomCall() {
  using sass::Argument;
  const RandomArguments given;
  return {.block = {.x = randomThreads},
          .arguments = {{},
                        Argument::of(given.a),
                        Argument::of(given.b),
                        Argument::of(given.c),
                        Argument::of(std::bit_cast<std::int32_t>(given.x)),
                        Argument::of(std::bit_cast<std::int64_t>(given.y))}};
}

/// Prints a line for each kernel. A complete trace must have every address that the host printed, and an incomplete one
/// no other.
bool check(const std::string& listingPath, const std::string& printedPath) {
  const sass::Listing listing = sass::parseListing(contentsOf(listingPath)).value();
  std::ifstream printed(printedPath);
  bool allRight = true;
  for (int number = 0; number < std::ssize(listing.kernels); ++number) {
    const auto kernel = std::ranges::find(listing.kernels, fmt::format("k{}", number), &sass::Kernel::symbol);
    const Trace trace = sass::runKernel(listing, *kernel, randomCall()).trace;
    const Shown expected = readShown(printed);
    const bool agrees =
        trace.complete ? shownIn(trace) == expected : std::ranges::equal(shownIn(trace), expected, isSubsequence);
    const bool isRight = agrees && outcomeOf(trace.diagnostics) == Outcome::Done;
    const std::string_view verdict = trace.complete ? "exact" : "incomplete";
    fmt::print("{} {} {} {} {}\n", isRight ? verdict : "WRONG", readsData(number) ? "with-data" : "without-data",
               listingPath, kernel->symbol, trace.diagnostics.empty() ? "" : trace.diagnostics.front().message);
    allRight &= isRight;
  }
  return allRight;
}

}  // namespace
}  // namespace bankscope::test

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.size() == 3 && arguments[0] == "write") {
    fmt::print("{}", bankscope::test::randomKernels(std::stoul(arguments[1]), std::stoi(arguments[2])));
    return 0;
  }
  if (arguments.size() == 3 && arguments[0] == "check")
    return bankscope::test::check(arguments[1], arguments[2]) ? 0 : 1;
  std::fputs("usage: random_kernels write SEED COUNT | check LISTING PRINTED\n", stderr);
  return 2;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
