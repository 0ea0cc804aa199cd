#pragma once

#include <optional>
#include <string>

#include "explore/fix/context.h"
#include "explore/fix/index_map.h"

namespace bankscope::fixing {

/// A function that a fix adds to the script to compute a new index, such as `swizzle(row, column)`. It is a macro where
/// the script has no place for a function.
struct IndexHelper {
  IndexMap map;
  std::string name;
  /// The edits that define it. There are none if the script already has this very helper.
  Edits definition;
};

/// A fragment will be pasted back into a kernel's body, where no function can be defined.
inline bool helperIsMacro(const FixContext& context) { return context.analysis.outline.form != Form::SourceFile; }

/// Makes one helper for each dimension whose index a skew or a swizzle changes.
std::vector<IndexHelper> helpersFor(const FixContext& context, const Layout& layout);

/// Makes the helper for subscripts that treat the target as a flat array, if the layout can be expressed on a flat
/// index.
std::optional<IndexHelper> flatHelperFor(const FixContext& context, const Layout& layout);

}  // namespace bankscope::fixing
