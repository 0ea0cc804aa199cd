#include "toolchain/unsaved_headers.h"

#include <set>

#include <fmt/format.h>

namespace bankscope::toolchain {
namespace {

tl::unexpected<BuildFailure> waitsForSave(const SourceFile& header) {
  return failure(DiagnosticCode::Toolchain, fmt::format("nvcc can read only the saved {}; save it for an exact count",
                                                        std::filesystem::path(header.name).filename().string()));
}

std::filesystem::path inMirror(const std::filesystem::path& real) { return "bankscope-mirror" / real.relative_path(); }

}  // namespace

Result<std::vector<std::filesystem::path>> mirrorWith(const WorkFolder& work, std::span<const SourceFile> unsaved,
                                                      std::span<const std::filesystem::path> folders) {
  std::error_code error;
  std::set<std::filesystem::path> mirrored;
  const auto mirror = [&](std::filesystem::path folder) {
    std::filesystem::create_directories(work.path() / inMirror(folder), error);
    while (mirrored.insert(folder).second) folder = folder.parent_path();
  };
  std::vector<std::filesystem::path> places;
  for (const std::filesystem::path& folder : folders) {
    const std::filesystem::path real = std::filesystem::weakly_canonical(folder.empty() ? "." : folder, error);
    mirror(real);
    places.push_back(work.path() / inMirror(real));
  }
  // These are written before any link exists, so that none is written through one.
  for (const SourceFile& header : unsaved) {
    mirror(std::filesystem::path(header.name).parent_path());
    if (Result<void> written = work.write(inMirror(header.name), header.text); !written)
      return tl::unexpected(written.error());
  }
  constexpr int mostLinks = 50'000;
  int links = 0;
  for (const std::filesystem::path& folder : mirrored) {
    std::error_code unread;
    for (std::filesystem::directory_iterator each(folder, unread), end; !unread && each != end;
         each.increment(unread)) {
      if (++links > mostLinks) return waitsForSave(unsaved.front());
      // This fails where the mirror has the name already.
      std::filesystem::create_symlink(each->path(), work.path() / inMirror(each->path()), error);
    }
    // A folder that cannot be listed would seem to lack its headers, and others of their names might be taken.
    if (unread && unread != std::errc::no_such_file_or_directory) return waitsForSave(unsaved.front());
  }
  return places;
}

Result<void> checkMirrorWasRead(const WorkFolder& work, std::span<const SourceFile> unsaved,
                                const std::optional<std::vector<std::string>>& entered) {
  for (const SourceFile& header : unsaved) {
    const auto isSavedVersion = [&](const std::string& name) {
      std::error_code absent;
      return std::filesystem::equivalent(work.path() / name, header.name, absent);
    };
    if (!entered || std::ranges::any_of(*entered, isSavedVersion)) return waitsForSave(header);
  }
  return {};
}

}  // namespace bankscope::toolchain
