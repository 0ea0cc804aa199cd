#include "window/compiling/compile_status.h"

#include <QPainter>
#include <algorithm>
#include <map>

#include "trace/numbers.h"
#include "window/chrome/widgets.h"
#include "window/compiling/compiler_dialog.h"
#include "window/platform/host.h"
#include "window/problems.h"

namespace bankscope {
namespace {

constexpr std::size_t mostLinesListed = 8;

/// The wavefronts that one line of the script leads to.
struct LineDifference {
  int line = 0;
  std::int64_t exact = 0;
  std::int64_t estimated = 0;
};

/// Lists the lines on which the machine code and the estimate differ, the largest difference first.
std::vector<LineDifference> differencesOf(const Reading& exact, const Reading& estimate) {
  std::map<int, LineDifference> lines;
  for (const Reading* reading : {&exact, &estimate}) {
    for (SiteId id = 0; id < reading->trace.sites.size(); ++id) {
      const std::optional<Location> at = reading->trace.sources.inScript(reading->trace.sites[id].location);
      if (!at) continue;
      LineDifference& line = lines.try_emplace(at->line, LineDifference{at->line}).first->second;
      (reading == &exact ? line.exact : line.estimated) += reading->report.sites[id].counts.wavefronts;
    }
  }
  std::vector<LineDifference> differences;
  for (const auto& [number, line] : lines) {
    if (line.exact != line.estimated) differences.push_back(line);
  }
  std::ranges::stable_sort(differences, {},
                           [](const LineDifference& it) { return -std::abs(it.exact - it.estimated); });
  differences.resize(std::min(differences.size(), mostLinesListed));
  return differences;
}

}  // namespace

CompileStatus::CompileStatus(Session& session) : session_(session) {
  setAccessibleName("Exact count");
  setFont(textFont(12));
  setFocusPolicy(Qt::TabFocus);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  hide();
  connect(&session, &Session::compileStateChanged, this, &CompileStatus::refresh);
  connect(this, &QPushButton::clicked, this, [this] {
    // Following it may change the message.
    if (const std::function<void()> follow = message_.follow) follow();
  });
}

void CompileStatus::refresh() {
  message_ = message();
  setText(plainMenuText(message_.text));
  setToolTip(plainTooltip((message_.text + '\n' + message_.detail).trimmed()));
  setCursor(message_.follow ? Qt::PointingHandCursor : Qt::ArrowCursor);
  setVisible(!message_.text.isEmpty());
}

void CompileStatus::openPreferences() { openDialog(new CompilerDialog(session_, window())); }

CompileStatus::Message CompileStatus::message() {
  if (session_.isMachineCodeFile()) {
    if (session_.isAnalysing()) return {"Reading the machine code…"};
    return session_.isCurrent() ? exactMessage() : Message{"No count yet."};
  }
  const Session::SlowReader& reader = session_.slowReader();
  if (!session_.isCompilable() || (!reader && reader.error().empty())) return {};
  if (!reader) {
    const QString why = qtText(reader.error());
    if (!platform::host().runsPrograms)
      return {"As compiled is an estimate here. The desktop program gives exact counts.", asSentence(reader.error())};
    const QString tool = why.startsWith("nvdisasm") ? "nvdisasm" : "nvcc";
    return {"Exact counts need " + tool + ". See how to get it…", why + '.', Tone::Quiet,
            [this] { openPreferences(); }};
  }
  switch (session_.compileState()) {
    case CompileState::Compiling:
      return {"Compiling, for the exact count…"};
    case CompileState::Failed:
      return failureMessage();
    case CompileState::Exact:
      if (session_.isCurrent()) return exactMessage();
      break;
    case CompileState::Unwanted:
    case CompileState::ToolMissing:
      break;
  }
  return {"No exact count until the script runs."};
}

CompileStatus::Message CompileStatus::failureMessage() {
  const Problem problem = compileFailureOf(session_).value_or(Problem{});
  Message message{"No exact count. " + shortened(problem.text)};
  if (!problem.header.empty()) {
    message.follow = [this, problem] {
      emit session_.headerWanted(problem.header, problem.inHeader.line, problem.inHeader.column);
    };
  } else if (problem.bytes) {
    message.follow = [this, position = problem.bytes->begin] { emit session_.placeWanted(position); };
  } else {
    message.follow = [this] { openPreferences(); };
  }
  return message;
}

CompileStatus::Message CompileStatus::exactMessage() {
  const Reading& exact = session_.exact()->compiled;
  const Reading& estimate = session_.quick()->compiled;
  const QString compiler = exact.trace.compiler.empty() ? "Machine code" : qtText(exact.trace.compiler);
  const Counts counts = exact.report.totals.all();
  const Counts estimated = estimate.report.totals.all();
  const QString count = compiler + ": " + qtText(counted(counts.wavefronts, "wavefront"));
  if (!exact.report.complete) {
    const Diagnostic* problem = firstProblem(exact);
    const bool lacksBlock = exact.trace.launch.isBlockGuessed;
    return {count + (lacksBlock ? ", for a guessed block." : " so far, not complete."),
            problem ? problemText(exact.trace, *problem) : ""};
  }
  if (session_.isMachineCodeFile() || !estimate.report.complete ||
      estimate.trace.launch.block != exact.trace.launch.block) {
    const bool leavesOut = !exact.trace.uncosted.empty();
    return {
        "✓ " + count + (leavesOut ? ", and more that is not costed." : ", from the machine code."), {}, Tone::Confirms};
  }
  if (counts.wavefronts == estimated.wavefronts && counts.conflicts == estimated.conflicts) {
    return {"✓ " + count + ", as estimated.", "The machine code confirms the estimate of what the optimiser leaves.",
            Tone::Confirms};
  }

  Message message{.tone = Tone::Differs};
  message.text = counts.wavefronts == estimated.wavefronts
                     ? compiler + ": " + qtText(counted(counts.conflicts, "conflict")) + ". The estimate was " +
                           groupedNumber(estimated.conflicts) + '.'
                     : count + ". The estimate was " + groupedNumber(estimated.wavefronts) + '.';
  const std::vector<LineDifference> lines = differencesOf(exact, estimate);
  for (const LineDifference& line : lines) {
    message.detail += QString("Line %1: %2, estimated as %3\n")
                          .arg(line.line)
                          .arg(groupedNumber(line.exact), groupedNumber(line.estimated));
  }
  if (const auto bytes = lines.empty() ? std::nullopt : bytesOfLine(session_.text(), lines.front().line)) {
    message.follow = [this, position = bytes->begin] { emit session_.placeWanted(position); };
  }
  return message;
}

void CompileStatus::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = session_.theme();
  QPainter painter(this);
  QFont style = font();
  style.setUnderline(hasFocus() || (message_.follow && underMouse()));
  painter.setFont(style);
  const Tone tone = message_.tone;
  const QColor strong = tone == Tone::Confirms ? theme.neededText : theme.conflictText;
  painter.setPen(tone == Tone::Quiet ? theme.muted : strong);
  const QRect room = rect().adjusted(4, 0, 0, 0);
  painter.drawText(room, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(message_.text, Qt::ElideRight, room.width()));
}

}  // namespace bankscope
