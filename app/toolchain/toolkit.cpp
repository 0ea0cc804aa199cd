#include "toolchain/toolkit.h"

#include <algorithm>

#include <fmt/format.h>

#include "toolchain/bytes.h"
#include "toolchain/messages.h"

namespace bankscope::toolchain {

Result<Cache::Strings> Toolkit::keyFor(Tool tool) const {
  const auto program = findTool(tool, options_.nvcc);
  if (!program) return tl::unexpected(program.error());
  return Cache::Strings{stampOf(*program)};
}

Result<ToolExit> Toolkit::run(Tool tool, const WorkFolder& folder, std::vector<std::string> arguments) const {
  const auto program = findTool(tool, options_.nvcc);
  if (!program) return tl::unexpected(program.error());
  // nvcc looks for its parts beside the path that it was started by, so a link to it must be followed first.
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(*program, error);
  return folder.run(real.filename() == program->filename() ? real : *program, std::move(arguments), options_.timeLimit,
                    stop_);
}

Result<Cache::Strings> Toolkit::cached(Tool tool, const Cache::Strings& inputs, const Maker& make) const {
  Result<Cache::Strings> key = keyFor(tool);
  if (!key) return key;
  key->insert(key->end(), inputs.begin(), inputs.end());
  if (std::optional<Cache::Strings> found = cache_.find(*key)) return std::move(*found);
  const auto folder = WorkFolder::create();
  if (!folder) return tl::unexpected(folder.error());
  Result<Cache::Strings> made = make(**folder);
  if (made) cache_.keep(*key, *made);
  return made;
}

Result<std::string> targetNameOf(const Arch& arch) {
  if (arch.capability >= Capability{7, 5}) return smName(arch.capability) + (arch.specific ? "a" : "");
  return failure(DiagnosticCode::Toolchain,
                 fmt::format("machine code is read only for sm_75 to sm_121, and not for {}", smName(arch.capability)));
}

Result<sass::Listing> listingOf(const Toolkit& toolkit, const Cubin& cubin, const std::string& kernel) {
  if (const auto target = targetNameOf({.capability = cubin.capability}); !target)
    return tl::unexpected(target.error());
  const std::size_t place = std::ranges::find(cubin.kernels, kernel) - cubin.kernels.begin();
  if (place == cubin.kernels.size())
    return failure(DiagnosticCode::Toolchain, fmt::format("the cubin that should hold '{}' does not", kernel));
  const std::string index = std::to_string(cubin.symbolIndices[place]);
  const auto disassemble = [&](const WorkFolder& folder) -> Result<Cache::Strings> {
    const Result<ToolExit> exit = folder.write("input.cubin", cubin.bytes).and_then([&] {
      return toolkit.run(Tool::Nvdisasm, folder, {"-gi", "-fun", index, "input.cubin"});
    });
    if (!exit) return tl::unexpected(exit.error());
    if (!exit->succeeded) {
      BuildFailure failed = toolFailureOf(Tool::Nvdisasm, exit->messages);
      failed.diagnostics.front().message += "; the cubin is damaged, or is for a GPU that this toolkit lacks";
      return tl::unexpected(std::move(failed));
    }
    return bytesOf(folder.path() / WorkFolder::output, sass::listingBytesLimit, "the kernel's listing").map(onlyString);
  };
  const Result<Cache::Strings> text = toolkit.cached(Tool::Nvdisasm, {digestOf(cubin.bytes), index}, disassemble);
  if (!text) return tl::unexpected(text.error());
  auto listing = sass::parseListing(text->front(), toolkit.stop());
  if (!listing) return tl::unexpected(listing.error());
  std::erase_if(listing->kernels, [&](const sass::Kernel& each) { return each.symbol != kernel; });
  if (listing->kernels.empty())
    return failure(DiagnosticCode::Toolchain, fmt::format("nvdisasm printed no code for '{}'", kernel));
  listing->cubin = std::make_shared<const std::string>(cubin.bytes);
  return std::move(*listing);
}

Result<Cubin> assembled(const Toolkit& toolkit, const SourceFile& ptx, const Arch& arch) {
  const Result<std::string> target = targetNameOf(arch);
  if (!target) return tl::unexpected(target.error());
  const auto assemble = [&](const WorkFolder& folder) -> Result<Cache::Strings> {
    const Result<ToolExit> exit = folder.write("input.ptx", withoutByteOrderMark(ptx.text)).and_then([&] {
      return toolkit.run(Tool::Ptxas, folder, {"-arch=" + *target, "-lineinfo", "-o", "output.cubin", "input.ptx"});
    });
    if (!exit) return tl::unexpected(exit.error());
    if (exit->succeeded) return bytesOf(folder.path() / "output.cubin", cubinBytesLimit, "the cubin").map(onlyString);
    return tl::unexpected(compileFailureOf(Tool::Ptxas, exit->messages, [&](std::string_view, Sources& sources) {
      if (sources.files.size() == 1) sources.files.push_back(ptx);
      return FileId{1};
    }));
  };
  Result<Cache::Strings> made = toolkit.cached(Tool::Ptxas, {digestOf(ptx.text), *target}, assemble);
  if (!made) return tl::unexpected(made.error());
  return readCubin(std::move(made->front()));
}

}  // namespace bankscope::toolchain
