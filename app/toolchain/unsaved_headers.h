#pragma once

#include <span>

#include "toolchain/work_folder.h"

// nvcc reads headers from the disk, and the user's files must not be written. So it is given a mirror of the folders
// that lead to an unsaved header. There that header has its new text, and all else is a link to the real thing.

namespace bankscope::toolchain {

/// Makes the mirror, and returns where each of `folders` is in it.
Result<std::vector<std::filesystem::path>> mirrorWith(const WorkFolder& work, std::span<const SourceFile> unsaved,
                                                      std::span<const std::filesystem::path> folders);

/// An absolute path or a link may lead around the mirror. This fails if one of the files that the preprocessor entered
/// is the saved version of an unsaved header. `entered` is absent if they are not known.
Result<void> checkMirrorWasRead(const WorkFolder& work, std::span<const SourceFile> unsaved,
                                const std::optional<std::vector<std::string>>& entered);

}  // namespace bankscope::toolchain
