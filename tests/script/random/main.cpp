#include <cstdlib>
#include <fstream>
#include <numeric>

#include <fmt/format.h>

#include "script/random/compiler.h"
#include "script/random/grammar.h"
#include "script/script.h"
#include "support/files.h"

// random_programs COUNT FOLDER [FIRST_SEED] holds the source reader to g++ on COUNT valid programs from
// programs.grammar. For each, the reader must give no error, and either reach the compiler's addresses or say that its
// report is not complete. Those that it gets wrong or leaves incomplete are written to FOLDER.

namespace bankscope::test {
namespace {

constexpr std::size_t programsPerBuild = 200;

struct Tally {
  std::size_t right = 0;
  std::size_t incomplete = 0;
  std::size_t wrong = 0;
  std::size_t probes = 0;

  std::size_t total() const { return right + incomplete + wrong; }
};

/// In the order of `RandomProgram::words`.
std::vector<int> wordsOf(const Trace& trace) {
  std::vector<int> words;
  for (int lane = 0; lane < warpLanes; ++lane) {
    for (const TracedRequest& request : trace.requests) {
      const Request& pattern = trace.patterns[request.pattern];
      if ((pattern.active >> lane & 1) != 0) words.push_back(static_cast<int>(pattern.address[lane] / 4));
    }
  }
  return words;
}

/// Says what is wrong with the trace, or nothing if it may stand.
std::string complaintAbout(const Trace& trace, const RandomProgram& program) {
  const auto error = std::ranges::find(trace.diagnostics, Severity::Error, &Diagnostic::severity);
  if (error != trace.diagnostics.end()) return fmt::format("line {}: {}", error->location.line, error->message);
  const std::vector<int> words = wordsOf(trace);
  if (!trace.complete || words == program.words) return "";
  if (words.size() != program.words.size()) return "the number of accesses differs";
  const auto [read, compiled] = std::ranges::mismatch(words, program.words);
  const auto index = static_cast<std::size_t>(read - words.begin());
  const Site& site = trace.sites[trace.requests[index % trace.requests.size()].site];
  return fmt::format("line {}: lane {} reaches word {}, and not {}", site.location.line, index / trace.requests.size(),
                     *read, *compiled);
}

void check(const RandomProgram& program, const std::filesystem::path& folder, Tally& tally) {
  const Trace trace = runScript({"random.cu", program.text()}, {}).trace;
  const std::string complaint = complaintAbout(trace, program);
  tally.probes += program.words.size() / warpLanes;
  if (complaint.empty() && trace.complete) {
    ++tally.right;
    return;
  }
  const auto path = folder / fmt::format("{}_{}.cu", complaint.empty() ? "incomplete" : "wrong", program.seed);
  std::ofstream file(path);
  file << program.text();
  for (const Diagnostic& each : trace.diagnostics)
    file << fmt::format("// line {}: {}\n", each.location.line, each.message);
  ++(complaint.empty() ? tally.incomplete : tally.wrong);
  if (!complaint.empty()) fmt::print("{}: {}\n", path.string(), complaint);
}

int run(std::size_t count, const std::filesystem::path& folder, unsigned seed) {
  std::filesystem::create_directories(folder);
  Grammar grammar(contentsOf(BANKSCOPE_GRAMMAR));
  Tally tally;
  while (tally.total() < count) {
    std::vector<RandomProgram> programs;
    for (; programs.size() < std::min(programsPerBuild, count - tally.total() + count / 8); ++seed) {
      if (const auto text = grammar.generate("program", seed)) programs.push_back(RandomProgram::from(seed, *text));
    }
    runWithCompiler(programs, BANKSCOPE_HOST_COMPILER, folder);
    if (programs.empty()) throw std::runtime_error("the compiler accepts none of the programs");
    programs.resize(std::min(programs.size(), count - tally.total()));
    for (const RandomProgram& program : programs) check(program, folder, tally);
  }
  fmt::print("{} programs with {} accesses: {} right, {} not complete, {} wrong\n", count, tally.probes, tally.right,
             tally.incomplete, tally.wrong);
  // A reader that refused everything would never be wrong.
  return tally.wrong == 0 && 5 * tally.right >= 4 * count ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace bankscope::test

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  return bankscope::test::run(std::stoul(words.at(0)), words.at(1), words.size() > 2 ? std::stoul(words[2]) : 1);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\nusage: random_programs COUNT FOLDER [FIRST_SEED]\n", stderr);
  return EXIT_FAILURE;
}
