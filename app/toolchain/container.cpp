#include "toolchain/container.h"

#include <algorithm>

#include <fmt/format.h>

#include "toolchain/bytes.h"
#include "toolchain/messages.h"

namespace bankscope::toolchain {
namespace {

constexpr std::uintmax_t containerBytesLimit = std::uintmax_t{4} << 30;
constexpr std::uintmax_t extractedBytesLimit = std::uintmax_t{256} << 20;

/// Runs cuobjdump, and returns the files with that ending that it extracts. For an empty ending, that is what it
/// prints.
Result<Cache::Strings> dumped(const Toolkit& toolkit, const std::filesystem::path& container,
                              std::vector<std::string> arguments, std::string_view ending) {
  if (std::error_code error; std::filesystem::file_size(container, error) > containerBytesLimit && !error)
    return failure(DiagnosticCode::Limit,
                   fmt::format("the file is larger than the limit of {} GiB", containerBytesLimit >> 30));
  arguments.emplace_back("input");
  const auto dump = [&](const WorkFolder& folder) -> Result<Cache::Strings> {
    const Result<ToolExit> exit =
        folder.link("input", container).and_then([&] { return toolkit.run(Tool::Cuobjdump, folder, arguments); });
    if (!exit) return tl::unexpected(exit.error());
    if (!exit->succeeded && exit->messages.find("does not contain device code") != std::string::npos)
      return failure(DiagnosticCode::Io, "this binary file holds no CUDA code");
    if (!exit->succeeded) return tl::unexpected(toolFailureOf(Tool::Cuobjdump, exit->messages));

    std::vector<std::filesystem::path> files;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path(), error)) {
      if (ending.empty() ? entry.path().filename() == WorkFolder::output : entry.path().extension() == ending)
        files.push_back(entry.path());
    }
    std::ranges::sort(files);
    Cache::Strings texts;
    std::uintmax_t bytes = 0;
    for (const std::filesystem::path& file : files) {
      Result<std::string> text = bytesOf(file, extractedBytesLimit, "the code in this file");
      if (!text) return tl::unexpected(text.error());
      if (bytes += text->size(); bytes > extractedBytesLimit)
        return failure(DiagnosticCode::Limit,
                       fmt::format("this file holds more than {} MiB of code to extract", extractedBytesLimit >> 20));
      texts.push_back(std::move(*text));
    }
    return texts;
  };
  Cache::Strings inputs = arguments;
  inputs.push_back(stampOf(container));
  return toolkit.cached(Tool::Cuobjdump, inputs, dump);
}

}  // namespace

Result<std::vector<ContainedCubin>> cubinsIn(const Toolkit& toolkit, const std::filesystem::path& container) {
  const Result<Cache::Strings> printed = dumped(toolkit, container, {"-res-usage"}, "");
  if (!printed) return tl::unexpected(printed.error());
  std::vector<ContainedCubin> cubins;
  bool isInCubin = false;
  std::string_view function;
  for (const std::string_view whole : linesOf(printed->at(0))) {
    const std::string_view line = trimmed(whole);
    if (line.starts_with("Fatbin ")) {
      isInCubin = line.starts_with("Fatbin elf code");
      if (isInCubin) cubins.push_back({.number = cubins.size() + 1});
    }
    if (!isInCubin) continue;
    constexpr std::string_view arch = "arch = ";
    constexpr std::string_view heading = "Function ";
    if (line.starts_with(arch)) cubins.back().target = line.substr(arch.size());
    // Of all functions, only kernels have a constant bank 0, for their parameters.
    if (!function.empty() && line.find("CONSTANT[0]") != std::string_view::npos)
      cubins.back().kernels.emplace_back(function);
    function = line.starts_with(heading) ? line.substr(heading.size(), line.size() - heading.size() - 1) : "";
  }
  return cubins;
}

Result<Cubin> extracted(const Toolkit& toolkit, const std::filesystem::path& container, std::size_t number,
                        const std::string& kernel) {
  // cuobjdump extracts by name, and takes a cubin's name from its source if that was built with -lineinfo.
  const Result<Cache::Strings> names = dumped(toolkit, container, {"-lelf"}, "");
  if (!names) return tl::unexpected(names.error());
  std::vector<std::string_view> lines = linesOf(names->at(0));
  std::erase_if(lines, [](std::string_view line) { return !line.starts_with("ELF file"); });
  if (number <= lines.size()) {
    // The end of a name will do, and a comma would start a second one.
    const std::string_view line = trimmed(lines[number - 1]);
    const std::string_view name = line.substr(line.find_last_of(" ,") + 1);
    Result<Cache::Strings> files = dumped(toolkit, container, {fmt::format("--extract-elf={}", name)}, ".cubin");
    if (!files) return tl::unexpected(files.error());
    for (std::string& bytes : *files) {
      Result<Cubin> cubin = readCubin(std::move(bytes));
      if (!cubin || std::ranges::count(cubin->kernels, kernel) > 0) return cubin;
    }
  }
  return failure(DiagnosticCode::Toolchain,
                 "cuobjdump did not extract this kernel's cubin, as when two source files have one name; give the "
                 "kernel's own object file");
}

Result<std::vector<std::string>> ptxIn(const Toolkit& toolkit, const std::filesystem::path& container) {
  return dumped(toolkit, container, {"-xptx", "all"}, ".ptx");
}

}  // namespace bankscope::toolchain
