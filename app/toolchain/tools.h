#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include <tl/expected.hpp>

#include "trace/diagnostic.h"

namespace bankscope::toolchain {

enum class Tool : std::uint8_t { Nvcc, Ptxas, Nvdisasm, Cuobjdump };

std::string_view nameOf(Tool tool);

/// Looks beside `nvcc`, unless that is empty, then on PATH, and then under CUDA_HOME and /usr/local/cuda. The error
/// says how to get the tool.
tl::expected<std::filesystem::path, Diagnostic> findTool(Tool tool, const std::filesystem::path& nvcc = {});

/// If a tool that a source file needs is missing, says which and how to get it. It starts no process.
std::optional<std::string> whyCannotCompile(const std::filesystem::path& nvcc = {});

}  // namespace bankscope::toolchain
