#pragma once

#include <functional>
#include <stop_token>

#include "toolchain/cache.h"
#include "toolchain/cubin.h"
#include "toolchain/options.h"
#include "toolchain/tools.h"
#include "toolchain/work_folder.h"

namespace bankscope::toolchain {

/// The tools and the cache, for the time of one analysis.
class Toolkit {
 public:
  Toolkit(const Options& options, std::stop_token stop)
      : options_(options), stop_(std::move(stop)), cache_(options.cacheFolder) {}

  const Cache& cache() const { return cache_; }
  const std::stop_token& stop() const { return stop_; }

  /// The start of a cache key for what this tool makes. It fails if the tool is missing.
  Result<Cache::Strings> keyFor(Tool tool) const;
  Result<ToolExit> run(Tool tool, const WorkFolder& folder, std::vector<std::string> arguments) const;

  /// Makes a value, in a folder of its own.
  using Maker = std::function<Result<Cache::Strings>(const WorkFolder&)>;
  /// Returns what the cache has for this tool and these inputs, or else makes and keeps it.
  Result<Cache::Strings> cached(Tool tool, const Cache::Strings& inputs, const Maker& make) const;

 private:
  const Options& options_;
  std::stop_token stop_;
  Cache cache_;
};

inline Cache::Strings onlyString(std::string bytes) {
  Cache::Strings strings;
  strings.push_back(std::move(bytes));
  return strings;
}

/// "sm_90" or "sm_90a", as the tools take it. It fails for a GPU whose machine code Bankscope cannot read.
Result<std::string> targetNameOf(const Arch& arch);

/// Disassembles one of the cubin's kernels, and no other.
Result<sass::Listing> listingOf(const Toolkit& toolkit, const Cubin& cubin, const std::string& kernel);

/// Runs ptxas. Its errors are reported in `ptx`.
Result<Cubin> assembled(const Toolkit& toolkit, const SourceFile& ptx, const Arch& arch);

}  // namespace bankscope::toolchain
