#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace bankscope::toolchain {

/// Keeps what the tools made, in a folder that several programs may use at once. Past its size, the entries that were
/// used longest ago are removed. A damaged entry, or a folder that cannot be written, only costs time.
class Cache {
 public:
  using Strings = std::vector<std::string>;

  /// If `folder` is empty, it is `bankscope` under the user's folder for caches.
  explicit Cache(const std::filesystem::path& folder, std::uintmax_t bytesLimit = std::uintmax_t{256} << 20);

  /// The key must hold all that the value depends on.
  std::optional<Strings> find(const Strings& key) const;
  void keep(const Strings& key, const Strings& value) const;

 private:
  std::filesystem::path pathOf(const Strings& key) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uintmax_t bytesLimit_;
};

}  // namespace bankscope::toolchain
