#include "window/tables/problem_list.h"

#include <QPainter>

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
    // Going there may change the list.
    const Problem problem = problems_[index.row()];
    if (!problem.header.empty() && !session_.isMachineCodeFile()) {
      emit session_.headerWanted(problem.header, problem.inHeader.line, problem.inHeader.column);
    } else if (problem.bytes) {
      emit problemChosen(problem.bytes->begin);
    }
  };
  connect(this, &QListWidget::clicked, this, choose);
  connect(this, &QListWidget::activated, this, choose);
  connect(&session, &Session::analysed, this, &ProblemList::refresh);
  connect(&session, &Session::themeChanged, this, &ProblemList::refresh);
}

void ProblemList::refresh() {
  if (!session_.latest()) return;
  problems_ = problemsOf(session_);
  clear();
  for (const Problem& problem : problems_) {
    auto* item = new QListWidgetItem(iconOf(problem.severity, session_.theme()), problem.text, this);
    item->setToolTip(qtText(nameOf(problem.severity)) + ": " + qtText(nameOf(problem.code)));
  }
  if (problems_.empty()) (new QListWidgetItem("No problems found.", this))->setFlags(Qt::NoItemFlags);
}

}  // namespace bankscope
