#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "analysis/report.h"
#include "analysis/timeline/array_use.h"
#include "analysis/timeline/folds.h"
#include "analysis/timeline/races.h"

// The block in the order of its program. program_order.cpp lines the warps up, folds.cpp finds the rounds that repeat,
// races.cpp places the races, array_use.cpp says what an interval touches, stores_read.cpp says which stores a load
// reads, and wording.cpp puts it all into words.

namespace bankscope {

/// One bit for each warp of a block.
using WarpMask = std::uint32_t;

/// One access at one point of the program, with a request from each warp that runs it. Only barriers order the warps,
/// so its requests need not be issued at one time.
struct TimelineColumn {
  /// Where its requests start in the order of the program.
  std::uint32_t first = 0;
  std::uint32_t interval = 0;
  WarpMask warps = 0;
  WarpMask conflictingWarps = 0;
  /// Those of its longest request.
  int wavefronts = 0;
  /// Index into `Timeline::lines`.
  std::uint32_t line = 0;
  /// The innermost iteration in `Timeline::loops` that all its warps are in.
  OptionalId iteration;
  /// The iteration that it is labelled with, which is that one or one around it. Neighbours in one interval that have
  /// the same one share a label.
  OptionalId label;
  bool writes = false;
};

/// A line of the user's code, with all the requests that it leads to. A function that is called from several lines
/// counts under each call.
struct TimelineLine {
  /// It has no file for machine code without line information, where each instruction has an entry of its own.
  Location location;
  Counts counts;
  RequestId worst = 0;
};

class Timeline {
 public:
  /// The reading must have a request. If it is one as compiled, `written` lends it the loops' values and the races.
  explicit Timeline(std::shared_ptr<const Reading> reading, std::shared_ptr<const Reading> written = nullptr);

  const Reading& reading() const { return *reading_; }
  const Trace& trace() const { return reading_->trace; }
  /// The reading whose diagnostics hold. An estimate finds no bugs itself.
  const Reading& judged() const { return written_ && trace().reader == Reader::Estimate ? *written_ : *reading_; }
  /// The trace that holds the columns' iterations.
  const Trace& loops() const { return borrowsLoops_ ? written_->trace : trace(); }

  const std::vector<TimelineColumn>& columns() const { return columns_; }
  const std::vector<TimelineLine>& lines() const { return lines_; }
  const std::vector<Fold>& folds() const { return folds_; }
  const std::vector<TimelineRace>& races() const { return races_; }

  /// They are in the order of their warps.
  std::span<const RequestId> requestsOf(ColumnId column) const;
  ColumnId columnOf(RequestId request) const { return columnOf_[request]; }
  /// Returns the column's request from that warp, or else from the nearest warp that has one.
  RequestId requestNear(ColumnId column, int warp) const;
  /// Returns the first column of the interval that holds this one, and the one after its last.
  std::pair<ColumnId, ColumnId> intervalAround(ColumnId column) const;
  /// Whether a block barrier lies between the column and the one before it.
  bool followsBarrier(ColumnId column) const {
    return column > 0 && columns_[column - 1].interval != columns_[column].interval;
  }
  /// Returns `arrayUsesOf` that interval. For a long one it was worked out with the timeline, so that no view waits.
  std::vector<ArrayUse> arrayUsesIn(std::uint32_t interval) const;

 private:
  void addColumn(std::span<const RequestId> requests);
  void assignLines();
  void borrowLoops();
  void assignLabels();
  std::vector<std::uint64_t> signatures() const;

  std::shared_ptr<const Reading> reading_;
  std::shared_ptr<const Reading> written_;
  bool borrowsLoops_ = false;
  std::vector<RequestId> order_;
  std::vector<ColumnId> columnOf_;
  std::vector<TimelineColumn> columns_;
  std::vector<TimelineLine> lines_;
  std::vector<Fold> folds_;
  std::vector<TimelineRace> races_;
  std::map<std::uint32_t, std::vector<ArrayUse>> usesOfLongIntervals_;
};

}  // namespace bankscope
