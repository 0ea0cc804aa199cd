#include "toolchain/kernel_file.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "toolchain/bytes.h"
#include "toolchain/code_file.h"
#include "toolchain/container.h"
#include "trace/kernel_name.h"

namespace bankscope::toolchain {
namespace {

constexpr std::uintmax_t ptxBytesLimit = std::uintmax_t{64} << 20;
constexpr std::size_t mostKernels = 100'000;

/// The word after each use of a directive, such as the name after `.entry`. It stops at one more than `mostKernels`.
std::vector<std::string> wordsAfter(std::string_view directive, std::string_view ptx) {
  constexpr std::size_t longestWord = std::size_t{1} << 16;
  std::vector<std::string> words;
  for (std::size_t start = 0, end = 0; start < ptx.size() && words.size() <= mostKernels; start = end + 1) {
    end = lineEndAt(ptx, start);
    const std::string_view line = ptx.substr(start, end - start);
    const std::size_t at = line.substr(0, line.find("//")).find(directive);
    if (at == std::string_view::npos || !trimmed(line).starts_with('.')) continue;
    // The word may stand on the next line.
    const std::string_view rest = trimmed(ptx.substr(start + at + directive.size(), longestWord));
    words.emplace_back(rest.substr(0, rest.find_first_of(" \t\r\n(,{;")));
  }
  return words;
}

/// A family's target, such as sm_100f, counts as its first GPU.
std::optional<Arch> archOfTarget(std::string_view target) {
  return archNamed(target.substr(0, target.size() - (target.ends_with('f') ? 1 : 0)));
}

/// A GPU runs the cubins of its own major version that are no newer than itself.
bool runsOn(const Arch& code, const Arch& gpu) {
  if (code.specific) return code.capability == gpu.capability;
  return code.capability.majorVersion == gpu.capability.majorVersion && code.capability <= gpu.capability;
}

/// PTX for a GPU that is too old to read is built for the default one, as a driver would build it for a new GPU.
Arch archForPtx(std::string_view ptx, const std::optional<Arch>& wanted) {
  const std::vector<std::string> targets = wordsAfter(".target", ptx);
  const std::optional<Arch> own = targets.empty() ? std::nullopt : archOfTarget(targets.front());
  if (!own || !targetNameOf(*own)) return wanted.value_or(defaultArch());
  return wanted && wanted->capability != own->capability ? *wanted : *own;
}

}  // namespace

Result<KernelFile> KernelFile::open(const Toolkit& toolkit, const std::filesystem::path& file) {
  KernelFile opened;
  const auto read = [&]() -> Result<void> {
    const std::optional<CodeKind> kind = codeKindOf(file);
    if (!kind) return failure(DiagnosticCode::Io, "this file is not machine code, or cannot be read");
    if (kind == CodeKind::Container) return opened.addContainer(toolkit, file);
    const std::uintmax_t textLimit = kind == CodeKind::Ptx ? ptxBytesLimit : sass::listingBytesLimit;
    const std::uintmax_t limit = kind == CodeKind::Cubin ? cubinBytesLimit : textLimit;
    Result<std::string> bytes = bytesOf(file, limit, "the file");
    if (!bytes) return tl::unexpected(bytes.error());
    if (kind == CodeKind::Cubin) return opened.addCubin(toolkit, std::move(*bytes));
    // Neither ptxas nor the reader of listings takes a carriage return alone for the end of a line.
    if (bytes->find('\n') == std::string::npos) std::ranges::replace(*bytes, '\r', '\n');
    if (kind == CodeKind::Listing) return opened.addListing(toolkit, *bytes);
    if (wordsAfter(".entry", *bytes).size() > mostKernels)
      return failure(DiagnosticCode::Limit, "the file holds more than the limit of 100,000 kernels");
    opened.addPtx(toolkit, {file.string(), std::move(*bytes)});
    return {};
  };
  if (const Result<void> done = read(); !done) return tl::unexpected(done.error());
  if (opened.holders_.empty()) return failure(DiagnosticCode::Io, "this file holds no kernel");
  std::multimap<std::string, std::string> byName;
  for (const auto& [symbol, modules] : opened.holders_) byName.emplace(KernelName::of(symbol).qualified, symbol);
  for (auto& [name, symbol] : byName) opened.symbols_.push_back(std::move(symbol));
  return opened;
}

void KernelFile::add(Module module, std::span<const std::string> kernels) {
  for (const std::string& kernel : kernels) holders_[kernel].push_back(modules_.size());
  modules_.push_back(std::move(module));
}

void KernelFile::addPtx(const Toolkit& toolkit, SourceFile ptx) {
  const std::vector<std::string> kernels = wordsAfter(".entry", ptx.text);
  const auto assemble = [&toolkit, ptx = std::make_shared<SourceFile>(std::move(ptx))](
                            const std::string& symbol, const std::optional<Arch>& arch) -> Result<sass::Listing> {
    const Result<Cubin> cubin = assembled(toolkit, *ptx, archForPtx(ptx->text, arch));
    if (!cubin) return tl::unexpected(cubin.error());
    Result<sass::Listing> listing = listingOf(toolkit, *cubin, symbol);
    if (!listing) return listing;
    if (listing->ptx.empty()) listing->ptx = ptx->text;
    if (listing->compiler.starts_with(nameOf(Tool::Nvcc)))
      listing->compiler.replace(0, nameOf(Tool::Nvcc).size(), nameOf(Tool::Ptxas));
    return listing;
  };
  add({.listing = assemble}, kernels);
}

Result<void> KernelFile::addListing(const Toolkit& toolkit, std::string_view text) {
  auto parsed = sass::parseListing(text, toolkit.stop());
  if (!parsed) return tl::unexpected(parsed.error());
  std::vector<std::string> kernels(parsed->kernels.size());
  std::ranges::transform(parsed->kernels, kernels.begin(), &sass::Kernel::symbol);
  const auto choose = [whole = std::make_shared<sass::Listing>(std::move(*parsed))](const std::string& symbol,
                                                                                    const std::optional<Arch>&) {
    sass::Listing one = *whole;
    std::erase_if(one.kernels, [&](const sass::Kernel& each) { return each.symbol != symbol; });
    return one;
  };
  add({.listing = choose}, kernels);
  return {};
}

Result<void> KernelFile::addCubin(const Toolkit& toolkit, std::string bytes) {
  Result<Cubin> read = readCubin(restoredFromCupy(std::move(bytes)));
  if (!read) return tl::unexpected(read.error());
  const auto cubin = std::make_shared<Cubin>(std::move(*read));
  const auto disassemble = [&toolkit, cubin](const std::string& symbol, const std::optional<Arch>&) {
    return listingOf(toolkit, *cubin, symbol);
  };
  add({.listing = disassemble}, cubin->kernels);
  return {};
}

Result<void> KernelFile::addContainer(const Toolkit& toolkit, const std::filesystem::path& file) {
  const Result<std::vector<ContainedCubin>> cubins = cubinsIn(toolkit, file);
  if (!cubins) return tl::unexpected(cubins.error());
  bool hasReadableCubin = false;
  for (const ContainedCubin& cubin : *cubins) {
    const std::optional<Arch> arch = archOfTarget(cubin.target);
    hasReadableCubin |= arch && targetNameOf(*arch) && !cubin.kernels.empty();
    const auto extract = [&toolkit, file, number = cubin.number](const std::string& symbol,
                                                                 const std::optional<Arch>&) {
      return extracted(toolkit, file, number, symbol).and_then([&](const Cubin& one) {
        return listingOf(toolkit, one, symbol);
      });
    };
    add({cubin.target, extract}, cubin.kernels);
  }
  if (hasReadableCubin) return {};
  // Without -arch, CUDA 12 builds for sm_52 and adds PTX.
  Result<std::vector<std::string>> modules = ptxIn(toolkit, file);
  if (!modules) return holders_.empty() ? tl::unexpected(modules.error()) : Result<void>();
  for (std::string& ptx : *modules) addPtx(toolkit, {file.string() + " (its PTX)", std::move(ptx)});
  return {};
}

std::vector<std::string> KernelFile::targetsOf(const std::string& symbol) const {
  std::vector<std::string> targets;
  for (const std::size_t module : holders_.at(symbol)) {
    const std::string& target = modules_[module].target;
    if (!target.empty() && std::ranges::find(targets, target) == targets.end()) targets.push_back(target);
  }
  return targets;
}

Result<sass::Listing> KernelFile::listing(const std::string& symbol, const std::optional<Arch>& arch) const {
  const Module* best = nullptr;
  std::optional<std::tuple<bool, Capability, bool>> bestRank;
  for (const std::size_t index : holders_.at(symbol)) {
    const Module& module = modules_[index];
    const std::optional<Arch> own = archOfTarget(module.target);
    if (module.target.empty() && best == nullptr) best = &module;
    if (!own || !targetNameOf(*own) || (arch && !runsOn(*own, *arch))) continue;
    const std::tuple rank(own->capability == arch.value_or(defaultArch()).capability, own->capability, own->specific);
    if (rank <= bestRank) continue;
    bestRank = rank;
    best = &module;
  }
  const auto refused = [&](const std::string& targets) {
    return failure(
        DiagnosticCode::Setting,
        arch ? fmt::format("this kernel was built for {}, and not for {}", targets, smName(arch->capability))
             : fmt::format("this kernel was built for {}; machine code is read for sm_75 to sm_121", targets));
  };
  if (best == nullptr) return refused(fmt::to_string(fmt::join(targetsOf(symbol), ", ")));
  Result<sass::Listing> listing = best->listing(symbol, arch);
  if (!listing || !arch || arch->capability == listing->arch.capability) return listing;
  if (!runsOn(listing->arch, *arch)) return refused(smName(listing->arch.capability));
  listing->arch = *arch;
  return listing;
}

}  // namespace bankscope::toolchain
