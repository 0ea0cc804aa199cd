#include "profile/profile.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "profile/cells.h"
#include "trace/kernel_name.h"

namespace bankscope {
namespace {

using namespace profiling;

std::string withoutSpaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

std::string_view rawNameOf(std::string_view name) {
  if (name == "Registers Per Thread") return "launch__registers_per_thread";
  if (name == "Static Shared Memory Per Block") return "launch__shared_mem_per_block_static";
  if (name == "Dynamic Shared Memory Per Block") return "launch__shared_mem_per_block_dynamic";
  return name == "Grid Size" ? "launch__grid_size" : name;
}

/// The number that stands just before these words.
std::optional<Metric> numberBefore(std::string_view words, std::string_view text) {
  const std::size_t end = text.find(words);
  if (end == std::string_view::npos) return std::nullopt;
  text = text.substr(0, end);
  return metricIn(text.substr(text.rfind(' ') + 1));
}

/// The details page gives the figures of shared memory only in its advice.
void readAdvice(std::string advice, ProfiledLaunch& launch) {
  advice.erase(std::ranges::unique(advice, [](char a, char b) { return a == ' ' && b == ' '; }).begin(), advice.end());
  const auto take = [&](const std::string& name, std::string_view words, std::size_t from) {
    if (const std::optional<Metric> metric = numberBefore(words, std::string_view(advice).substr(from)))
      launch.metrics.emplace(name, *metric);
  };
  for (const auto& [kind, op] : {std::pair("load", "ld"), {"store", "st"}}) {
    const std::size_t from = advice.find(fmt::format("pattern for shared {}s might not be optimal", kind));
    if (from == std::string::npos) continue;
    take(fmt::format("smsp__sass_inst_executed_op_shared_{}.sum", op), fmt::format(" shared {} requests", kind), from);
    take(fmt::format("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{}.sum", op), " bank conflicts,", from);
    take(fmt::format("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{}.sum", op), " wavefronts for shared", from);
  }
  if (const std::size_t from = advice.find("has uncoalesced shared accesses"); from != std::string::npos)
    take("memory_l1_wavefronts_shared", " wavefronts).", from);
}

class ProfileReader {
 public:
  tl::expected<Profile, std::string> read(std::string_view text) && {
    for (const std::string_view whole : linesOf(withoutByteOrderMark(text))) {
      const std::string_view line = lineAt(whole, 0);
      if (!readCsv(line)) readText(line);
      if (error_) return tl::unexpected(std::move(*error_));
    }
    endWrappedRow();
    endLaunch();
    if (error_) return tl::unexpected(std::move(*error_));
    if (!profile_.empty() && !hasLinesOnly_) return std::move(profile_);
    if (hasLinesOnly_)
      return tl::unexpected<std::string>("this source page has no instructions; export it with --print-source sass");
    return tl::unexpected<std::string>(
        "this is no report of Nsight Compute: give an .ncu-rep file, or a details, raw or source page as text or CSV");
  }

 private:
  void startLaunch(std::string_view kernel) {
    endLaunch();
    profile_.push_back({.kernel = std::string(trimmed(kernel))});
  }

  void endLaunch() {
    if (profile_.empty()) return;
    readAdvice(std::exchange(advice_, {}), profile_.back());
    // The profiler may print a launch's source page twice.
    if (profile_.size() > 1 && !rows_.empty() && rows_ == previousRows_) profile_.pop_back();
    previousRows_ = std::exchange(rows_, {});
  }

  void addMetric(std::string_view name, std::string_view unit, std::string_view value) {
    name = rawNameOf(trimmed(name));
    if (name.find("shared") == std::string_view::npos && !name.starts_with("launch__")) return;
    if (const std::optional<Metric> metric = metricIn(value, unit)) profile_.back().metrics.emplace(name, *metric);
    refuseIfRounded(value);
  }

  void refuseIfRounded(std::string_view value) {
    if (value.find("E+") == std::string_view::npos) return;
    error_ = fmt::format("a spreadsheet has rounded a count to {}; give the profiler's own export", trimmed(value));
  }

  /// If two columns have this heading, it is the last.
  std::string_view cell(const Cells& row, std::string_view heading) const {
    const auto found = columnOf_.find(heading);
    return found != columnOf_.end() && found->second < row.size() ? trimmed(row[found->second]) : "";
  }

  void setHeadings(Cells headings) {
    headings_ = std::move(headings);
    columnOf_.clear();
    for (std::size_t at = 0; at < headings_.size(); ++at) columnOf_[withoutSpaces(headings_[at])] = at;
    hasLinesOnly_ |= !columnOf_.contains("Address") && (columnOf_.contains("LineNo") || columnOf_.contains("#"));
  }

  void addInstruction(const Cells& row) {
    const std::string_view address = cell(row, "Address");
    if (!address.starts_with("0x") || profile_.empty()) return;
    if (!columnOf_.contains("InstructionsExecuted"))
      error_ = "this source page has no counts; profile with --section SourceCounters or --set full";
    const auto countIn = [&](std::string_view heading) {
      refuseIfRounded(cell(row, heading));
      return std::llround(metricIn(cell(row, heading)).value_or(Metric{}).value);
    };
    std::uint64_t number = 0;
    std::from_chars(address.data() + 2, address.data() + address.size(), number, 16);
    profile_.back().instructions.try_emplace(number, std::string(cell(row, "Source")), countIn("InstructionsExecuted"),
                                             countIn("L1WavefrontsShared"));
    rows_.push_back(row);
  }

  /// Beside source lines, each of a kernel's files repeats its name.
  bool readKernelName(std::string_view label, std::string_view name) {
    const bool isOfFile = label == "Function Name";
    if (label != "Kernel Name" && !isOfFile) return false;
    if (!isOfFile || profile_.empty() || profile_.back().kernel != trimmed(name)) startLaunch(name);
    return true;
  }

  bool readCsv(std::string_view line) {
    if (line.starts_with(' ') || line.find_first_of(",;\t") == std::string_view::npos) return false;
    const Cells row = csvCellsOf(line);
    if (row.size() > 1 && readKernelName(row[0], row[1])) return true;
    if (row[0] == "ID" || row[0] == "Address" || row[0] == "Line No" || row[0] == "#") {
      setHeadings(row);
      columns_.clear();
      id_.reset();
      units_.clear();
      return true;
    }
    if (headings_.empty() || !columns_.empty()) return false;
    headings_.front() == "ID" ? readMetricsRow(row) : addInstruction(row);
    return true;
  }

  /// The details page has a row for each metric, and the raw page a column.
  void readMetricsRow(const Cells& row) {
    if (row[0].empty()) units_ = row;
    // The page may hold other tables, whose rows are shorter.
    const bool isShort = columnOf_.contains("Stream") && cell(row, "Stream").empty();
    if (isShort || !metricIn(row[0]) || cell(row, "KernelName").empty()) return;
    if (std::exchange(id_, row[0]) != row[0]) {
      startLaunch(cell(row, "KernelName"));
      profile_.back().grid = shapeIn(cell(row, "GridSize"));
      profile_.back().block = shapeIn(cell(row, "BlockSize"));
      profile_.back().capability = capabilityIn(cell(row, "CC"));
    }
    if (columnOf_.contains("MetricName")) {
      addMetric(cell(row, "MetricName"), cell(row, "MetricUnit"), cell(row, "MetricValue"));
      advice_ += cell(row, "RuleDescription");
      return;
    }
    if (row.size() < headings_.size()) error_ = "the report is cut off in the middle of a launch";
    units_.resize(headings_.size());
    for (std::size_t at = 0; at < std::min(row.size(), headings_.size()); ++at)
      addMetric(headings_[at], units_[at], row[at]);
  }

  /// Takes "k(float *) (8, 1, 1)x(32, 8, 1), Context 1, Stream 7, Device 0, CC 9.0", and older forms with a date.
  bool readLaunchLine(std::string_view line) {
    const std::size_t times = line.rfind(")x(");
    const bool isSummary = line.find(", Invocations ") != std::string_view::npos;
    if (line.find(", Context ") == std::string_view::npos && !isSummary) return false;
    if (isSummary) error_ = "this is a summary of several launches; export it without --print-summary";
    const std::size_t grid = times != std::string_view::npos ? line.rfind('(', times) : line.rfind(')') + 1;
    startLaunch(line.substr(0, grid));
    if (times == std::string_view::npos || grid == std::string_view::npos) return true;
    profile_.back().grid = shapeIn(line.substr(grid, times - grid));
    profile_.back().block = shapeIn(line.substr(times + 2, line.find(')', times + 2) - times - 2));
    if (const std::size_t at = line.find(", CC "); at != std::string_view::npos)
      profile_.back().capability = capabilityIn(line.substr(at));
    return true;
  }

  void readText(std::string_view line) {
    if (std::vector<std::size_t> columns = columnsOfRule(line); !columns.empty()) {
      endWrappedRow();
      // Only a source page's table starts at the margin, or has more columns than a name, a unit and a value.
      columns_ = columns.size() > 3 || line.starts_with('-') ? std::move(columns) : std::vector<std::size_t>();
    } else if (constexpr std::string_view label = "Function Name: "; line.starts_with(label)) {
      endWrappedRow();
      readKernelName("Function Name", line.substr(label.size()));
    } else if (readLaunchLine(line)) {
      columns_.clear();
    } else if (!columns_.empty()) {
      readSourceLine(line);
    } else if (!profile_.empty()) {
      readMetricLine(trimmed(line));
    }
  }

  void readMetricLine(std::string_view line) {
    advice_ += fmt::format("{} ", line);
    const std::size_t nameEnd = line.find("__") < line.find(' ') ? line.find(' ') : line.find("  ");
    if (nameEnd == std::string_view::npos) return;
    const std::string_view rest = trimmed(line.substr(nameEnd));
    const std::size_t value = std::min(rest.find_first_of("0123456789"), rest.size());
    addMetric(line.substr(0, nameEnd), rest.substr(0, value), rest.substr(value));
  }

  /// A cell that is too long goes on in the next line, whose first cell is blank.
  void readSourceLine(std::string_view line) {
    const Cells cells = cellsAt(line, columns_);
    if (!trimmed(cells.front()).empty()) endWrappedRow();
    wrapped_.resize(cells.size());
    for (std::size_t at = 0; at < cells.size(); ++at) wrapped_[at] += cells[at];
  }

  void endWrappedRow() {
    const Cells row = std::exchange(wrapped_, {});
    if (row.size() < 2 || readKernelName(trimmed(row[0]), row[1])) return;
    row[0].starts_with("Address") || row[0].starts_with("Line") || row[0].starts_with('#') ? setHeadings(row)
                                                                                           : addInstruction(row);
  }

  Profile profile_;
  std::optional<std::string> error_;
  bool hasLinesOnly_ = false;
  /// The present table's headings, and the column of each by its heading without spaces.
  Cells headings_;
  std::map<std::string, std::size_t, std::less<>> columnOf_;
  Cells units_;
  /// The present launch's ID in a CSV file, and all its prose.
  std::optional<std::string> id_;
  std::string advice_;
  std::vector<Cells> rows_;
  std::vector<Cells> previousRows_;
  /// For a source page as text: where its columns begin, and the row that is being put together.
  std::vector<std::size_t> columns_;
  Cells wrapped_;
};

}  // namespace

std::optional<std::int64_t> ProfiledLaunch::count(std::string_view metric) const {
  const auto found = metrics.find(metric);
  return found != metrics.end() ? std::optional(std::llround(found->second.value)) : std::nullopt;
}

tl::expected<Profile, std::string> readProfile(std::string_view text) { return ProfileReader().read(text); }

void addInstructions(Profile& profile, const Profile& sourcePage) {
  const auto isSameKernel = [](const ProfiledLaunch& one, const ProfiledLaunch& other) {
    return KernelName::of(one.kernel).plain() == KernelName::of(other.kernel).plain();
  };
  if (!std::ranges::equal(profile, sourcePage, isSameKernel)) return;
  for (std::size_t at = 0; at < profile.size(); ++at) profile[at].instructions = sourcePage[at].instructions;
}

}  // namespace bankscope
