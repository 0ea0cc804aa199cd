#pragma once

#include <optional>
#include <string>

#include "explore/fix/context.h"
#include "explore/fix/index_map.h"

namespace bankscope::fixing {

/// A named function, or where the script has no place for one a macro, that gives an index its new value.
struct IndexHelper {
  IndexMap map;
  std::string name;
  /// None if the script has this very helper already.
  Edits definition;
};

/// A fragment goes back into a kernel's body, where no function can be defined.
inline bool helperIsMacro(const FixContext& context) { return context.analysis.outline.form != Form::SourceFile; }

/// One for each dimension that a skew or a swizzle changes.
std::vector<IndexHelper> helpersFor(const FixContext& context, const Layout& layout);

/// The one for steps that take the target for a flat array; none if the layout cannot be put in such terms.
std::optional<IndexHelper> flatHelperFor(const FixContext& context, const Layout& layout);

}  // namespace bankscope::fixing
