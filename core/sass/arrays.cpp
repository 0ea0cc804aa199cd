#include "sass/arrays.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "model/rounding.h"
#include "sass/scanning.h"
#include "trace/kernel_name.h"

namespace bankscope::sass {
namespace {

/// `.shared .align 4 .b8 tile[4096];`
struct Declaration {
  std::string_view symbol;
  std::uint64_t bytes = 0;
  std::uint64_t alignment = 1;
  bool isDynamic = false;
  /// The function that declares it. It is empty at the top of the file.
  std::string_view function;
};

std::optional<Declaration> declarationIn(std::string_view line) {
  Declaration declaration;
  bool isShared = false;
  while (line.starts_with('.')) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    line = trimmed(line.substr(word.size()));
    isShared |= word == ".shared";
    declaration.isDynamic |= word == ".extern";
    if (word == ".align") declaration.alignment = numberAt(takeUntil(line, " ")).value_or(1);
    if (word.size() > 2 && numberAt(word.substr(2))) declaration.bytes = *numberAt(word.substr(2)) / 8;
  }
  if (!isShared) return std::nullopt;
  line = takeUntil(line, ";");
  declaration.symbol = takeUntil(line, "[");
  declaration.alignment = std::clamp<std::uint64_t>(std::max(declaration.alignment, declaration.bytes), 1, 1 << 16);
  if (!line.empty()) declaration.bytes *= numberAt(takeUntil(line, "]")).value_or(0);
  declaration.bytes = std::min<std::uint64_t>(declaration.bytes, 1 << 20);
  return declaration;
}

/// The shared variables of a PTX file, and the names that each function's body mentions.
struct PtxOutline {
  std::vector<Declaration> declarations;
  std::map<std::string_view, std::string_view> bodies;
};

PtxOutline outlineOf(std::string_view ptx) {
  PtxOutline outline;
  std::string_view heading;
  std::string_view function;
  std::string_view::iterator bodyStart{};
  for (int depth = 0; !ptx.empty();) {
    std::string_view whole = takeUntil(ptx, "\n");
    const std::string_view line = trimmed(takeUntil(whole, "//"));
    if (depth == 0 && (contains(line, ".entry ") || contains(line, ".func "))) {
      heading = line.substr(0, line.find_last_not_of("()") + 1);
      heading = heading.substr(heading.find_last_of(" \t") + 1);
    }
    if (std::optional<Declaration> declaration = declarationIn(line)) {
      declaration->function = function;
      outline.declarations.push_back(*declaration);
    }
    if (depth == 0 && line.starts_with('{')) {
      function = std::exchange(heading, {});
      bodyStart = line.begin();
    }
    depth = std::max<int>(0, depth + std::ranges::count(line, '{') - std::ranges::count(line, '}'));
    if (depth == 0 && !function.empty()) outline.bodies[std::exchange(function, {})] = {bodyStart, line.begin()};
  }
  return outline;
}

/// The names that a kernel mentions, itself or in the functions that it calls.
std::set<std::string_view> namesUsedBy(const PtxOutline& outline, std::string_view kernel) {
  constexpr std::string_view separators = " \t\r\n,;[]()+{}";
  std::set<std::string_view> used{kernel};
  for (std::vector<std::string_view> pending{kernel}; !pending.empty();) {
    std::string_view body = outline.bodies.at(pending.back());
    pending.pop_back();
    while (!body.empty()) {
      const std::string_view word = body.substr(0, body.find_first_of(separators));
      body.remove_prefix(std::min(word.size() + 1, body.size()));
      if (!word.starts_with('%') && used.insert(word).second && outline.bodies.contains(word)) pending.push_back(word);
    }
  }
  return used;
}

/// "tile", of `_ZZ9transposePfE4tile` or of `ns::tile`.
std::string plainNameOf(std::string_view symbol) {
  const std::string name = demangled(std::string(symbol));
  const std::size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

SharedArray unshaped(std::string name, std::uint64_t base, std::uint64_t bytes, std::uint64_t alignment) {
  return {.name = std::move(name),
          .base = static_cast<Address>(base),
          .bytes = static_cast<std::uint32_t>(bytes),
          .elementBytes = 0,
          .alignment = static_cast<std::uint32_t>(alignment)};
}

/// A declared array at another place. Its location is dropped, since that belongs to another trace's files.
SharedArray placed(SharedArray declared, Address base) {
  declared.base = base;
  declared.declaration = {};
  declared.unknownStores = false;
  return declared;
}

}  // namespace

Allocation allocationOf(const Listing& listing, const Kernel& kernel) {
  Allocation allocation{.dynamicBase = kernel.staticBytes};
  PtxOutline outline = outlineOf(listing.ptx);
  std::uint64_t end = 0;
  std::uint64_t dynamicAlignment = widestAccess;
  if (outline.bodies.contains(kernel.symbol)) {
    const std::set<std::string_view> used = namesUsedBy(outline, kernel.symbol);
    // ptxas lays out the kernel's own arrays first, then those at the top of the file, and then those of its functions.
    std::ranges::stable_sort(outline.declarations, {}, [&](const Declaration& declaration) {
      return declaration.function == kernel.symbol ? 0 : 2 - int{declaration.function.empty()};
    });
    allocation.mayBeDynamic = false;
    for (const Declaration& declaration : outline.declarations) {
      if (declaration.isDynamic) dynamicAlignment = std::max(dynamicAlignment, declaration.alignment);
      if (!used.contains(declaration.symbol)) continue;
      if (!declaration.isDynamic) {
        end = roundedUp(end, declaration.alignment) + declaration.bytes;
        allocation.arrays.push_back(unshaped(plainNameOf(declaration.symbol), end - declaration.bytes,
                                             declaration.bytes, declaration.alignment));
      } else if (!std::exchange(allocation.mayBeDynamic, true)) {
        allocation.dynamicName = plainNameOf(declaration.symbol);
      }
    }
  }
  // The size in the cubin includes the padding that aligns the dynamic memory.
  if (end > kernel.staticBytes || roundedUp(end, dynamicAlignment) < kernel.staticBytes) {
    allocation = {.dynamicBase = kernel.staticBytes};
    if (kernel.staticBytes > 0) allocation.arrays.push_back(unshaped("shared", 0, kernel.staticBytes, widestAccess));
  }
  return allocation;
}

std::vector<SharedArray> arraysOf(const Allocation& allocation, std::uint32_t dynamicBytes,
                                  std::span<const SharedArray> declared) {
  std::vector<SharedArray> arrays = allocation.arrays;
  for (SharedArray& array : arrays) {
    const auto same = std::ranges::find_if(declared, [&](const SharedArray& each) {
      return !each.dynamic && each.name == array.name && each.bytes == array.bytes;
    });
    if (same != declared.end()) array = placed(*same, array.base);
  }
  if (dynamicBytes == 0) return arrays;

  // The first that is declared is the whole allocation. The others are carved from it, or are other names for it.
  const auto pool = std::ranges::find(declared, true, &SharedArray::dynamic);
  for (const SharedArray& each : declared) {
    const bool fits =
        each.dynamic && each.base >= pool->base && each.base - pool->base + std::uint64_t{each.bytes} <= dynamicBytes;
    if (fits && each.bytes > 0) arrays.push_back(placed(each, allocation.dynamicBase + each.base - pool->base));
  }
  const bool isCovered =
      std::ranges::any_of(arrays, [&](const SharedArray& each) { return each.dynamic && each.bytes == dynamicBytes; });
  if (!isCovered) {
    arrays.push_back(unshaped(allocation.dynamicName, allocation.dynamicBase, dynamicBytes, widestAccess));
    arrays.back().dynamic = true;
  }
  return arrays;
}

std::optional<ArrayId> arrayHolding(std::span<const SharedArray> arrays, Address begin, Address end, int width) {
  std::optional<ArrayId> best;
  for (ArrayId id = 0; id < arrays.size() && begin < end; ++id) {
    const SharedArray& array = arrays[id];
    if (begin < array.base || begin >= array.base + array.bytes || end > roundedUp(array.base + array.bytes, width))
      continue;
    // Of arrays that overlap, the smallest says the most. Of equal ones, the last is the name that the code gave it.
    if (!best || array.bytes <= arrays[*best].bytes) best = id;
  }
  return best;
}

void guessElements(std::span<SharedArray> arrays, std::span<const Site> sites) {
  std::vector<std::uint32_t> narrowest(arrays.size(), 4);
  for (const Site& site : sites) {
    if (site.array)
      narrowest[*site.array] =
          std::min<std::uint32_t>(narrowest[*site.array], matricesOf(site.op) > 0 ? 2 : site.bytes);
  }
  for (std::size_t id = 0; id < arrays.size(); ++id) {
    SharedArray& array = arrays[id];
    if (array.elementBytes != 0) continue;
    array.elementBytes = narrowest[id];
    array.elementType = fmt::format("b{}", 8 * array.elementBytes);
    array.extents = {(array.bytes + array.elementBytes - 1) / array.elementBytes};
  }
}

}  // namespace bankscope::sass
