#pragma once

#include <string>

#include <tl/expected.hpp>

#include "profile/profile.h"

namespace bankscope::io {

/// Has Nsight Compute print an .ncu-rep file, whose format only it knows, and reads that.
tl::expected<Profile, std::string> importedReport(const std::string& path);

}  // namespace bankscope::io
