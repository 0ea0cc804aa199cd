#include "window/teaching/bank_board.h"

#include <QKeyEvent>
#include <QPainter>

#include "figure/canvas.h"

namespace bankscope {
namespace {

constexpr double boardTop = 20;
constexpr double boardRow = 26;

}  // namespace

BankBoard::BankBoard(const Session& session) : session_(session) {
  setAccessibleName("Banks to place the lanes on");
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setCursor(Qt::PointingHandCursor);
}

void BankBoard::start(int banks, int lanes) {
  banks_ = banks;
  lanes_ = lanes;
  cursor_ = 0;
  placed_.clear();
  setFixedHeight(static_cast<int>(boardTop + boardRow * (std::min(lanes, 6) + 1) + 8));
  update();
  emit changed();
}

QRectF BankBoard::rectOfBank(int bank) const {
  const double pitch = 1.0 * width() / banks_;
  return {std::round(bank * pitch), boardTop, std::floor(pitch) - 1, boardRow - 2};
}

QRectF BankBoard::rectOfLane(std::size_t lane) const {
  const std::int64_t bank = lane < placed_.size() ? placed_[lane] : cursor_;
  const auto above = std::count(placed_.begin(), placed_.begin() + static_cast<std::ptrdiff_t>(lane), bank);
  // A column that is too tall for the board closes up.
  const double pitch = std::min(
      boardRow, (height() - boardTop - 2 * boardRow - 4) / std::max<double>(std::ranges::count(placed_, bank), 1));
  return rectOfBank(static_cast<int>(bank)).translated(0, boardRow + 4 + above * pitch);
}

int BankBoard::bankAt(double x) const { return std::clamp(static_cast<int>(x * banks_ / width()), 0, banks_ - 1); }

void BankBoard::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Theme& theme = session_.theme();
  Canvas canvas(painter, theme);
  const TextStyle style{.pixels = rectOfBank(0).width() >= 18 ? 12 : 10};
  const bool isPlacing = placed_.size() < lanes_;
  canvas.text({0, 0, 1.0 * width(), boardTop - 4}, "bank", {.pixels = 12}, theme.muted, Qt::AlignLeft);
  for (int bank = 0; bank < banks_; ++bank) {
    canvas.box(rectOfBank(bank), isPlacing && bank == cursor_ ? theme.neededWash : theme.header, 3);
    canvas.text(rectOfBank(bank), QString::number(bank), style, theme.text);
  }
  for (std::size_t lane = 0; lane < placed_.size(); ++lane) {
    canvas.box(rectOfLane(lane), theme.neutral, 4);
    canvas.text(rectOfLane(lane), QString::number(lane), {.pixels = style.pixels, .bold = true}, theme.onNeutral);
  }
  if (!isPlacing) return;
  canvas.frame(rectOfLane(placed_.size()), theme.accent, 4, 1.5);
  canvas.text(rectOfLane(placed_.size()), QString::number(placed_.size()), style, theme.neededText);
}

void BankBoard::place() {
  if (placed_.size() < lanes_) placed_.push_back(cursor_);
  update();
  emit changed();
}

void BankBoard::takeBack() {
  if (!placed_.empty()) placed_.pop_back();
  update();
  emit changed();
}

void BankBoard::mousePressEvent(QMouseEvent* event) {
  cursor_ = bankAt(event->position().x());
  event->button() == Qt::LeftButton ? place() : takeBack();
}

void BankBoard::mouseMoveEvent(QMouseEvent* event) {
  cursor_ = bankAt(event->position().x());
  update();
}

void BankBoard::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Left || key == Qt::Key_Right) {
    cursor_ = (cursor_ + (key == Qt::Key_Left ? banks_ - 1 : 1)) % banks_;
    update();
  } else if (key == Qt::Key_Space) {
    place();
  } else if (key == Qt::Key_Backspace) {
    takeBack();
  } else {
    event->ignore();
  }
}

}  // namespace bankscope
