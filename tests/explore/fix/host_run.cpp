#include "explore/fix/host_run.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include <fmt/format.h>

#include "support/files.h"

namespace bankscope::test {
namespace {

/// The sanitizers check each index against its extent, each pointer against its array, and each access's alignment.
constexpr std::string_view build =
    "-std=c++17 -O0 -w -fwrapv -fsanitize=address,bounds,alignment -fsanitize-undefined-trap-on-error "
    "--param asan-stack=0 --param asan-instrumentation-with-call-threshold=0 kernels.cpp -o kernels 2>errors.txt";

bool succeedsIn(const std::filesystem::path& folder, const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the command is made here, of the build's own compiler and folder.
  return std::system(fmt::format("cd '{}' && LC_ALL=C {}", folder.string(), command).c_str()) == 0;
}

/// Every thread runs `launch`, so a launch becomes a plain call. The file is a namespace, and leaves no macro behind.
std::string hostText(std::size_t id, std::string_view space, const std::string& file) {
  std::string text = fmt::format("namespace {{ namespace {}{} {{\n#line 1 \"file{}\"\n", space, id, id);
  std::string undefinitions;
  std::istringstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("#define "))
      undefinitions += fmt::format("#undef {}\n", line.substr(8, line.find_first_of(" (", 8) - 8));
    if (line == "extern __shared__ int pool[];") line = "__shared__ __align__(16) int pool[32768 / 4];";
    for (std::size_t at = line.find("<<<"); at != std::string::npos; at = line.find("<<<"))
      line.erase(at, line.find(">>>", at) + 3 - at);
    text += line + '\n';
  }
  return text + "} }\n" + undefinitions;
}

void writeProgram(const std::vector<std::string>& files, const std::vector<HostResult>& results,
                  const std::filesystem::path& folder) {
  std::ofstream program(folder / "kernels.cpp");
  program << contentsOf(sourcePath("tests/explore/fix/host_runtime.inc"));
  std::string calls;
  for (std::size_t id = 0; id < files.size(); ++id) {
    if (!results[id].failure.empty()) continue;
    program << hostText(id, "plain", files[id]);
    calls += fmt::format("host::run({0}, plain{0}::launch);\n", id);
    if (files[id].find("OTHER") == std::string::npos) continue;
    program << "#define OTHER\n" << hostText(id, "other", files[id]) << "#undef OTHER\n";
    calls += fmt::format("host::run({0}, other{0}::launch);\n", id);
  }
  program << "int main() {\n" << calls << "}\n";
}

/// Returns whether any file is to blame.
bool noteErrors(std::vector<HostResult>& results, const std::filesystem::path& folder) {
  bool any = false;
  std::ifstream messages(folder / "errors.txt");
  for (std::string message; std::getline(messages, message);) {
    if (!message.starts_with("file") || message.find(" error: ") == std::string::npos) continue;
    std::string& failure = results.at(std::stoul(message.substr(4))).failure;
    if (failure.empty()) failure = message;
    any = true;
  }
  return any;
}

}  // namespace

std::vector<HostResult> runOnHost(const std::vector<std::string>& files, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  std::vector<HostResult> results(files.size());
  writeProgram(files, results, folder);
  while (!succeedsIn(folder, fmt::format("'{}' {}", BANKSCOPE_HOST_COMPILER, build))) {
    if (!noteErrors(results, folder)) throw std::runtime_error(contentsOf(folder / "errors.txt"));
    writeProgram(files, results, folder);
  }
  if (!succeedsIn(folder, "ASAN_OPTIONS=detect_leaks=0:symbolize=0 ./kernels >output.txt 2>faults.txt"))
    throw std::runtime_error(contentsOf(folder / "faults.txt"));
  std::ifstream output(folder / "output.txt");
  std::size_t id = 0;
  for (std::string line; output >> id && std::getline(output, line);) {
    if (line == " faults") results.at(id).failure = "an access is misaligned or out of bounds";
    results.at(id).output += line;
  }
  return results;
}

}  // namespace bankscope::test
