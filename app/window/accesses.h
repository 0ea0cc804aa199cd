#pragma once

#include <string>
#include <vector>

#include "pipeline/analysis.h"

namespace bankscope {

/// What the user thinks of as one access. In most readings that is a site. In machine code it is every instruction of
/// one kind that the same source leads to, since an unrolled loop makes hundreds of them.
struct Access {
  /// In rising order.
  std::vector<SiteId> sites;
  /// The one to show first.
  SiteId costliest = 0;
  /// The sites taken as one. Its text and location are those of the source, as far as they are known.
  Site whole;
  /// Only the counts and the ways are filled in.
  SiteReport report;
};

/// The accesses of one reading, in the order of the source.
class Accesses {
 public:
  Accesses() = default;
  Accesses(const Analysis& analysis, ReadingKind kind);

  const std::vector<Access>& all() const { return all_; }
  /// Returns the index in `all()` of the access that a site is part of.
  int indexOf(SiteId site) const { return indices_[site]; }
  const Access& of(SiteId site) const { return all_[indices_[site]]; }

 private:
  std::vector<Access> all_;
  std::vector<int> indices_;
};

/// Returns the bytes of a line, counted from 1, without the spaces at its ends. There are none if the line is blank, or
/// if the text has no such line.
std::optional<ByteRange> bytesOfLine(std::string_view text, int line);

/// "LDS.64" for "@P0 LDS.64 R2, [R4+0x10]".
std::string_view opcodeOf(std::string_view instruction);

}  // namespace bankscope
