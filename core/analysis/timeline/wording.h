#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/stores_read.h"
#include "analysis/timeline/timeline.h"

// All of this is plain UTF-8 text. A function that returns a list gives several wordings, from long to short, so that
// a picture can take the first that fits.

namespace bankscope {

/// "Race on line 14", or nothing if the report has no race.
std::string raceTitleOf(const Reading& reading);

/// "Conflicts on line 14: 150 wavefronts where 45 would do". A bug comes before the conflicts.
std::string timelineTitleOf(const Timeline& timeline);
/// Tells of the bug, or else of the lines that make the conflicts.
std::string timelineSentenceOf(const Timeline& timeline);

/// "warp 0, d = 4"
std::string placeInTimeline(const Timeline& timeline, RequestId request);
/// "load s[from], line 3 of steps.cuh, called from line 14 · 8-way, 8 wavefronts"
std::string accessInTimeline(const Timeline& timeline, RequestId request);

/// Labels the columns from `first` to `last`, which share a `TimelineColumn::label`: "k = 4, j = 2", "j = 2", "2".
std::vector<std::string> columnLabelsOf(const Timeline& timeline, ColumnId first, ColumnId last);
/// Labels a fold that shows this one of its rounds, from 0.
std::vector<std::string> foldLabelsOf(const Timeline& timeline, const Fold& fold, std::uint32_t round);
/// "__syncthreads() goes after line 14"
std::vector<std::string> barrierLabelsOf(const Timeline& timeline, const TimelineRace& race);

/// Names the interval that holds the column: "between two barriers, at d = 4".
std::string intervalNameOf(const Timeline& timeline, ColumnId column);
/// "This load reads what warp 1 stored on line 14, at d = 2."
std::string storesSentenceOf(const Timeline& timeline, const StoresRead& read);

}  // namespace bankscope
