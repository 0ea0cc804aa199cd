#pragma once

#include <functional>

#include "script/handover.h"
#include "toolchain/toolkit.h"

namespace bankscope::toolchain {

/// The kernels in a file of machine code. Opening one lists them, and only the chosen kernel is ever disassembled.
class KernelFile {
 public:
  static Result<KernelFile> open(const Toolkit& toolkit, const std::filesystem::path& file);

  /// The kernels' mangled names, each once, in the order of the alphabet.
  const std::vector<std::string>& symbols() const { return symbols_; }
  /// The GPUs that a container holds this kernel for, such as "sm_90a". Other files give none.
  std::vector<std::string> targetsOf(const std::string& symbol) const;

  /// The kernel's code for that GPU. If none is asked for, it is sm_90's, or else the newest.
  Result<sass::Listing> listing(const std::string& symbol, const std::optional<Arch>& arch) const;

 private:
  /// One cubin, PTX module or listing.
  struct Module {
    std::string target;
    std::function<Result<sass::Listing>(const std::string& symbol, const std::optional<Arch>& arch)> listing;
  };

  void add(Module module, std::span<const std::string> kernels);
  void addPtx(const Toolkit& toolkit, SourceFile ptx);
  Result<void> addListing(const Toolkit& toolkit, std::string_view text);
  Result<void> addCubin(const Toolkit& toolkit, std::string bytes);
  Result<void> addContainer(const Toolkit& toolkit, const std::filesystem::path& file);

  std::vector<Module> modules_;
  /// For each kernel, the modules that hold it.
  std::map<std::string, std::vector<std::size_t>> holders_;
  std::vector<std::string> symbols_;
};

}  // namespace bankscope::toolchain
