#include "script/random/compiler.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <optional>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bankscope::test {
namespace {

constexpr std::string_view kernelStart = "__global__ void kernel() { __shared__ int s[4096]; int lane = threadIdx.x;";

constexpr std::string_view hostPrelude = R"(#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <type_traits>
#include <utility>
using std::ptrdiff_t;
struct uint3 { unsigned x, y, z; } current;
const uint3& threadIdx = current;
#define __global__
#define __shared__
#define PROBE(...) std::printf(" %u", (unsigned)(long long)(__VA_ARGS__) % 4093u)
void run(void (*kernel)()) {
  for (current.x = 0; current.x < 32; ++current.x) kernel();
  std::puts("");
}
)";

/// Each program is a namespace, and a file of its own to the compiler's messages.
std::string hostText(const RandomProgram& program) {
  std::string text =
      fmt::format("namespace p{0} {{\n#line 1 \"p{0}\"\n{1}\n}}\n", program.seed, fmt::join(program.lines, "\n"));
  for (const std::string& line : program.lines) {
    if (line.starts_with("#define "))
      text += fmt::format("#undef {}\n", line.substr(8, line.find_first_of(" (", 8) - 8));
  }
  return text;
}

bool succeeds(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the command is made here, of the build's own compiler and folder.
  return std::system(command.c_str()) == 0;
}

class Compiler {
 public:
  Compiler(const std::string& compiler, const std::filesystem::path& folder)
      : command_(fmt::format("cd '{}' && LC_ALL=C '{}' -std=c++17 -fwrapv programs.cpp", folder.string(), compiler)),
        folder_(folder) {}

  /// For each program that has errors, their lines, counting from 0.
  std::map<unsigned, std::set<std::size_t>> errorsIn(const std::vector<RandomProgram*>& programs) const {
    write(programs, "");
    succeeds(command_ +
             " -fsyntax-only -ftemplate-depth=40 -ftrack-macro-expansion=0 -fno-diagnostics-show-caret --param "
             "cxx-max-namespaces-for-diagnostic-help=1 2>errors.txt");
    std::map<unsigned, std::set<std::size_t>> errors;
    std::ifstream messages(folder_ / "errors.txt");
    // An error inside a template is put down to the line that needed the instance.
    std::optional<std::pair<unsigned, std::size_t>> cause;
    for (std::string message; std::getline(messages, message);) {
      std::istringstream fields(message);
      char mark = 0;
      std::pair<unsigned, std::size_t> place;
      const bool hasPlace = message.starts_with('p') && fields >> mark >> place.first >> mark >> place.second;
      if (hasPlace && message.ends_with("required from here")) cause = place;
      // g++ only warns of some calls that C++ holds to be ambiguous.
      if (message.find(" error: ") == std::string::npos && message.find("these are ambiguous") == std::string::npos)
        continue;
      // The notes on an earlier error may have named a line too.
      if (cause && hasPlace && cause->first != place.first) cause.reset();
      if (cause || hasPlace) errors[cause.value_or(place).first].insert(cause.value_or(place).second - 1);
      cause.reset();
    }
    return errors;
  }

  /// Each line of the result holds the words of one program.
  std::ifstream outputOf(const std::vector<RandomProgram*>& programs) const {
    std::string calls;
    for (const RandomProgram* program : programs) calls += fmt::format("run(p{}::kernel);\n", program->seed);
    write(programs, fmt::format("int main() {{\n{}}}\n", calls));
    if (!succeeds(command_ + " -w -o programs && ./programs >words.txt"))
      throw std::runtime_error(fmt::format("the programs in {} do not build or run", folder_.string()));
    return std::ifstream(folder_ / "words.txt");
  }

 private:
  void write(const std::vector<RandomProgram*>& programs, std::string_view end) const {
    std::ofstream file(folder_ / "programs.cpp");
    file << hostPrelude;
    for (const RandomProgram* program : programs) file << hostText(*program);
    file << end;
  }

  std::string command_;
  std::filesystem::path folder_;
};

/// Whether the line can go without unbalancing the rest.
bool standsAlone(const std::string& line) { return std::ranges::count(line, '{') == std::ranges::count(line, '}'); }

}  // namespace

RandomProgram RandomProgram::from(unsigned seed, const std::string& generated) {
  RandomProgram program{.seed = seed};
  std::vector<std::string> kernel{std::string(kernelStart)};
  std::istringstream lines(generated);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("> ")) {
      kernel.push_back(line.substr(2));
    } else {
      program.lines.push_back(line);
    }
  }
  program.lines.insert(program.lines.end(), kernel.begin(), kernel.end());
  program.lines.emplace_back("}");
  return program;
}

std::string RandomProgram::text() const {
  return fmt::format(
      "#pragma bankscope block(32)\n#define PROBE(...) s[(unsigned)(long long)(__VA_ARGS__) % 4093u] = 0\n{}\n",
      fmt::join(lines, "\n"));
}

void runWithCompiler(std::vector<RandomProgram>& programs, const std::string& compiler,
                     const std::filesystem::path& folder) {
  constexpr int mostRounds = 5;
  const Compiler host(compiler, folder);
  std::vector<RandomProgram*> open;
  open.reserve(programs.size());
  for (RandomProgram& program : programs) open.push_back(&program);
  for (int round = 0; round < mostRounds && !open.empty(); ++round) {
    const auto errors = host.errorsIn(open);
    std::erase_if(open, [&](const RandomProgram* program) { return !errors.contains(program->seed); });
    for (RandomProgram* program : open) {
      for (const std::size_t line : errors.at(program->seed)) {
        if (line < program->lines.size() && standsAlone(program->lines[line])) program->lines[line].clear();
      }
    }
  }
  for (RandomProgram* program : open) program->lines.clear();
  std::erase_if(programs, [](const RandomProgram& program) {
    return std::ranges::none_of(program.lines,
                                [](const std::string& line) { return line.find("PROBE") != std::string::npos; });
  });

  std::vector<RandomProgram*> valid;
  valid.reserve(programs.size());
  for (RandomProgram& program : programs) valid.push_back(&program);
  std::ifstream output = host.outputOf(valid);
  for (RandomProgram& program : programs) {
    std::string line;
    std::getline(output, line);
    std::istringstream numbers(line);
    for (int word = 0; numbers >> word;) program.words.push_back(word);
  }
}

}  // namespace bankscope::test
