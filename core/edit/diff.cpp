#include "edit/diff.h"

#include <algorithm>
#include <span>
#include <unordered_set>

#include <fmt/format.h>

namespace bankscope {
namespace {

using Kind = DiffLine::Kind;
using Lines = std::vector<std::string_view>;

/// The table of Myers's diff algorithm. Entry [d][r] is the furthest line of `before` that a path of d changes reaches,
/// where r of the changes are removals.
using FurthestPaths = std::vector<std::vector<int>>;

bool endsByAdding(const FurthestPaths& furthest, int changes, int removals) {
  return removals == 0 || (removals < changes && furthest[changes - 1][removals - 1] < furthest[changes - 1][removals]);
}

/// Returns the line of `before` at which that path stands just after its last change.
int startOf(const FurthestPaths& furthest, int changes, int removals) {
  if (changes == 0) return 0;
  return endsByAdding(furthest, changes, removals) ? furthest[changes - 1][removals]
                                                   : furthest[changes - 1][removals - 1] + 1;
}

FurthestPaths furthestPathsBetween(const Lines& before, const Lines& after) {
  FurthestPaths furthest;
  for (int changes = 0;; ++changes) {
    furthest.emplace_back();
    for (int removals = 0; removals <= changes; ++removals) {
      int x = startOf(furthest, changes, removals);
      int y = x + changes - 2 * removals;
      for (; x < std::ssize(before) && y < std::ssize(after) && before[x] == after[y]; ++y) ++x;
      furthest.back().push_back(x);
      if (x == std::ssize(before) && y == std::ssize(after)) return furthest;
    }
  }
}

/// Pairs the lines that a shortest diff keeps.
std::vector<std::pair<std::string_view, std::string_view>> keptLines(const Lines& before, const Lines& after) {
  const FurthestPaths furthest = furthestPathsBetween(before, after);
  std::vector<std::pair<std::string_view, std::string_view>> kept;
  int removals = static_cast<int>(furthest.back().size()) - 1;
  for (int changes = static_cast<int>(furthest.size()) - 1; changes >= 0; --changes) {
    for (int x = furthest[changes][removals] - 1; x >= startOf(furthest, changes, removals); --x)
      kept.emplace_back(before[x], after[x + changes - 2 * removals]);
    if (changes > 0 && !endsByAdding(furthest, changes, removals)) --removals;
  }
  std::ranges::reverse(kept);
  return kept;
}

Lines alsoIn(Lines lines, const Lines& others) {
  const std::unordered_set<std::string_view> known(others.begin(), others.end());
  std::erase_if(lines, [&](std::string_view line) { return !known.contains(line); });
  return lines;
}

/// Returns what must follow a line in a diff, because `patch` understands only lines that end in a line feed.
std::string_view afterLine(std::string_view line) {
  if (line.ends_with('\n')) return "";
  return line.ends_with('\r') ? "\n" : "\n\\ No newline at end of file\n";
}

bool isChange(const DiffLine& line) { return line.kind != Kind::Kept; }

void appendHunk(std::span<const DiffLine> lines, std::span<const DiffLine> hunk, std::string& out) {
  const auto side = [&](Kind other) {
    const auto above = std::span(lines.data(), hunk.data());
    const auto length = std::ssize(hunk) - std::ranges::count(hunk, other, &DiffLine::kind);
    const auto start = std::ssize(above) - std::ranges::count(above, other, &DiffLine::kind) + (length > 0 ? 1 : 0);
    return fmt::format("{},{}", start, length);
  };
  out += fmt::format("@@ -{} +{} @@\n", side(Kind::Added), side(Kind::Removed));
  for (const DiffLine& line : hunk) {
    out += fmt::format("{}{}{}", std::string_view(" -+")[static_cast<int>(line.kind)], line.text, afterLine(line.text));
  }
}

}  // namespace

std::vector<DiffLine> diffLines(std::string_view before, std::string_view after) {
  const Lines old = linesOf(before);
  const Lines fresh = linesOf(after);
  std::vector<DiffLine> lines;
  auto nextOld = old.begin();
  auto nextFresh = fresh.begin();
  const auto changeUpTo = [&](const char* oldLine, const char* freshLine) {
    for (; nextOld != old.end() && nextOld->data() != oldLine; ++nextOld) lines.push_back({Kind::Removed, *nextOld});
    for (; nextFresh != fresh.end() && nextFresh->data() != freshLine; ++nextFresh)
      lines.push_back({Kind::Added, *nextFresh});
  };
  // The search is quadratic in the changes that it sees, so it is spared the lines that only one side has.
  for (const auto& [was, is] : keptLines(alsoIn(old, fresh), alsoIn(fresh, old))) {
    changeUpTo(was.data(), is.data());
    lines.push_back({Kind::Kept, *nextOld++});
    ++nextFresh;
  }
  changeUpTo(nullptr, nullptr);
  return lines;
}

Edits editsByLine(std::string_view before, std::string_view after) {
  const std::vector<DiffLine> lines = diffLines(before, after);
  Edits edits;
  std::uint32_t at = 0;
  const auto change = [&](std::string_view from, std::string_view to) {
    for (const TextEdit& edit : editsBetween(from, to))
      edits.push_back({at + edit.begin, at + edit.end, edit.replacement});
    at += from.size();
  };
  for (auto line = lines.begin(); line != lines.end();) {
    Lines removed;
    Lines added;
    for (; line != lines.end() && isChange(*line); ++line) {
      (line->kind == Kind::Added ? added : removed).push_back(line->text);
    }
    // Removed and added lines are paired from the end, since a new line mostly stands above the line that is changed
    // with it.
    const std::size_t pairs = std::min(removed.size(), added.size());
    for (std::size_t i = 0; i < removed.size() - pairs; ++i) change(removed[i], "");
    for (std::size_t i = 0; i < added.size() - pairs; ++i) change("", added[i]);
    for (std::size_t i = pairs; i > 0; --i) change(removed[removed.size() - i], added[added.size() - i]);
    for (; line != lines.end() && !isChange(*line); ++line) at += line->text.size();
  }
  return edits;
}

std::string unifiedDiff(std::string_view name, std::string_view before, std::string_view after) {
  constexpr int context = 1;
  if (before == after) return {};
  const std::vector<DiffLine> lines = diffLines(before, after);
  std::string out = fmt::format("--- {0}\n+++ {0}\n", name);
  const auto count = std::ssize(lines);
  for (std::ptrdiff_t first = 0; first < count; ++first) {
    if (!isChange(lines[first])) continue;
    std::ptrdiff_t last = first;
    for (std::ptrdiff_t next = first; next < count && next <= last + 2 * context + 1; ++next) {
      if (isChange(lines[next])) last = next;
    }
    const std::ptrdiff_t begin = std::max<std::ptrdiff_t>(first - context, 0);
    appendHunk(lines, std::span(lines).subspan(begin, std::min(last + context + 1, count) - begin), out);
    first = last;
  }
  return out;
}

}  // namespace bankscope
