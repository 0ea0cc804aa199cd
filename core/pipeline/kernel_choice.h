#pragma once

#include <span>
#include <string>
#include <vector>

#include "trace/kernel_name.h"

// Names of kernels in machine code: which symbols a name means, and what to call each symbol.

namespace bankscope {

/// The indices of the symbols that a `kernel` setting may mean. A name need not have all its namespaces, nor its last
/// template arguments.
std::vector<std::size_t> kernelsNamed(std::span<const std::string> symbols, const std::string& setting);
/// An empty template argument agrees with any.
std::vector<std::size_t> kernelsNamed(std::span<const std::string> symbols, const KernelName& wanted);

/// For each symbol, the shortest form of its name that no other has: "scan", "scan<int, 4>" or its whole signature.
std::vector<std::string> shortestNamesOf(std::span<const std::string> symbols);

/// "a, b, c, and 12 more", for a message.
std::string someOf(std::span<const std::string> names);

}  // namespace bankscope
