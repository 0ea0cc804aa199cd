#pragma once

#include <map>
#include <string>
#include <vector>

#include "pipeline/analysis.h"

namespace bankscope {

/// What the user thinks of as one access. In most readings that is a site. In machine code it is every instruction of
/// one kind that the same source leads to, since an unrolled loop makes hundreds of them. Inside a function there is
/// one for each call.
struct Access {
  /// In rising order.
  std::vector<SiteId> sites;
  /// The one to show first.
  SiteId costliest = 0;
  /// The sites taken as one. Its text and location are those of the source, as far as they are known.
  Site whole;
  /// Only the counts and the ways are filled in, and `worst` if the access shares its site.
  SiteReport report;
  /// Its location, and then the calls that lead there, from the innermost outward.
  std::vector<Location> chain;
  /// The index in `chain` of the place that says most about it: the call that tells it from the function's other
  /// calls, or that holds the address of an `asm` statement, and otherwise its own location.
  std::size_t telling = 0;
  /// Other calls reach the same site, so only some of the site's requests are this access's.
  bool sharesSite = false;

  bool isCalled() const { return chain.size() > 1; }
  /// Returns where an editor of that file shows the access, if it does.
  std::optional<Location> placeIn(FileId file) const;
};

/// The accesses of one reading, in the order of the kernel's source.
class Accesses {
 public:
  Accesses() = default;
  Accesses(const Analysis& analysis, ReadingKind kind);

  const std::vector<Access>& all() const { return all_; }
  /// Returns the index in `all()` of the access that a site is part of. Of a function's calls it takes the costliest.
  int indexOf(SiteId site) const { return indices_[site]; }
  const Access& of(SiteId site) const { return all_[indices_[site]]; }
  /// The same, but it takes the call that made the request, if there is one.
  int indexOf(const Trace& trace, SiteId site, std::optional<RequestId> request) const;

 private:
  std::vector<Access> all_;
  std::vector<int> indices_;
  /// This has only the sites that several calls share.
  std::map<std::pair<SiteId, CallId>, int> byCall_;
};

/// For each access as written, its counts as compiled. There are none where line information cannot tell which of a
/// function's calls an instruction belongs to.
std::vector<std::optional<Counts>> compiledCountsOf(const Analysis& analysis, const Accesses& written);

/// Returns the bytes of a line, counted from 1, without the spaces at its ends. There are none if the line is blank, or
/// if the text has no such line.
std::optional<ByteRange> bytesOfLine(std::string_view text, int line);

/// "LDS.64" for "@P0 LDS.64 R2, [R4+0x10]".
std::string_view opcodeOf(std::string_view instruction);

}  // namespace bankscope
