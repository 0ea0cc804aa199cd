#include "window/tables/problem_list.h"

#include <QFileInfo>
#include <QPainter>
#include <algorithm>
#include <tuple>

#include "window/chrome/plain_text.h"

namespace bankscope {
namespace {

/// The icon has a sign as well as a colour, so that colour is not the only cue.
QIcon iconOf(Severity severity, const Theme& theme) {
  const std::array<std::pair<QColor, const char*>, 3> looks{
      {{theme.muted, "i"}, {theme.warning, "!"}, {theme.error, "×"}}};
  const auto& [color, sign] = looks[static_cast<std::size_t>(severity)];
  QPixmap pixmap(48, 48);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(color);
  painter.drawEllipse(pixmap.rect());
  painter.setPen(theme.card);
  painter.setFont(textFont(34, QFont::Bold));
  painter.drawText(pixmap.rect(), Qt::AlignCenter, sign);
  painter.end();
  QIcon icon(pixmap);
  icon.addPixmap(pixmap, QIcon::Selected);
  return icon;
}

}  // namespace

QString withPlace(const Trace& trace, const Location& location, const QString& text) {
  if (!location.file) return text;
  const QString rest = QString::number(location.line) + ": " + text;
  if (trace.sources.isScript(location.file)) return "Line " + rest;
  return QFileInfo(qtText(trace.sources.fileNameOf(location))).fileName() + ", line " + rest;
}

QString problemText(const Trace& trace, const Diagnostic& diagnostic) {
  return withPlace(trace, diagnostic.location, qtText(diagnostic.message));
}

const Diagnostic* firstProblem(const Reading& reading, std::optional<SiteId> site) {
  const Location around = site ? reading.trace.sites[*site].location : Location{};
  const auto weight = [&](const Diagnostic& each) {
    const Location& at = each.location;
    const bool within = at.file == around.file && at.bytes && around.bytes && at.bytes->begin >= around.bytes->begin &&
                        at.bytes->begin < around.bytes->end;
    return std::tuple(outcomeOf(each) == Outcome::Broken, within, each.severity);
  };
  const auto first = std::ranges::max_element(reading.report.diagnostics, {}, weight);
  return first == reading.report.diagnostics.end() ? nullptr : &*first;
}

ProblemList::ProblemList(Session& session) : session_(session) {
  setAccessibleName("Problems");
  setFrameShape(QFrame::NoFrame);
  setWordWrap(true);
  setTextElideMode(Qt::ElideNone);
  setResizeMode(Adjust);
  setSpacing(5);
  setIconSize({16, 16});
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollMode(ScrollPerPixel);
  const auto choose = [this](const QModelIndex& index) {
    if (index.row() >= std::ssize(problems_)) return;
    const Sources& sources = session_.latest()->written.trace.sources;
    if (const auto bytes = sources.bytesInScript(problems_[index.row()].location)) emit problemChosen(bytes->begin);
  };
  connect(this, &QListWidget::clicked, this, choose);
  connect(this, &QListWidget::activated, this, choose);
  connect(&session, &Session::analysed, this, &ProblemList::refresh);
  connect(&session, &Session::themeChanged, this, &ProblemList::refresh);
}

void ProblemList::refresh() {
  if (!session_.latest()) return;
  problems_ = session_.latest()->written.report.diagnostics;
  std::ranges::stable_sort(problems_, std::greater(), &Diagnostic::severity);
  clear();
  for (const Diagnostic& problem : problems_) {
    const QString text = problemText(session_.latest()->written.trace, problem);
    auto* item = new QListWidgetItem(iconOf(problem.severity, session_.theme()), text, this);
    item->setToolTip(qtText(nameOf(problem.severity)) + ": " + qtText(nameOf(problem.code)));
  }
  if (problems_.empty()) (new QListWidgetItem("No problems found.", this))->setFlags(Qt::NoItemFlags);
}

}  // namespace bankscope
