#include "window/tables/problem_list.h"

#include <QPainter>
#include <algorithm>

#include "window/chrome/plain_text.h"
#include "window/problem_text.h"

namespace bankscope {
namespace {

/// A sign as well as a colour.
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
