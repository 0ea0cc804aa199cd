#pragma once

#include "profile/profile.h"

namespace bankscope::io {

/// Reads a page that Nsight Compute has printed, or has `ncu` print those of an .ncu-rep file, which blocks for a
/// moment. The error is worded as a diagnostic's message, and does not name the file.
tl::expected<Profile, std::string> readProfileFile(const std::string& path);

}  // namespace bankscope::io
