#include "window/measuring/kernel_time_view.h"

#include <QPainter>
#include <QPainterPath>

#include "figure/theme.h"
#include "window/chrome/widgets.h"
#include "window/session.h"

namespace bankscope {

class ShareBar : public QWidget {
 public:
  explicit ShareBar(const Session& session) : session_(session) { setFixedHeight(12); }

  void setShare(std::optional<double> share) {
    share_ = share.value_or(0);
    setVisible(share.has_value());
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath whole;
    whole.addRoundedRect(rect(), 4, 4);
    painter.fillPath(whole, session_.theme().border);
    painter.setClipRect(QRectF(0, 0, share_ * width(), height()));
    painter.fillPath(whole, session_.theme().needed);
  }

 private:
  const Session& session_;
  double share_ = 0;
};

KernelTimeView::KernelTimeView(const Session& session)
    : time_(makeLabel({}, Look::Title)),
      bar_(new ShareBar(session)),
      share_(makeParagraph()),
      details_(makeParagraph({}, Look::Muted)) {
  time_->setAccessibleName("The kernel's time");
  time_->setFont(textFont(24, QFont::Bold));
  details_->setFont(textFont(12));
  auto* content = new QWidget;
  QBoxLayout* lines = makeColumn(content, {0, 0, 2, 0}, 6);
  for (QWidget* line : std::array<QWidget*, 4>{time_, bar_, share_, details_}) lines->addWidget(line);
  lines->addStretch();
  makeColumn(this)->addWidget(makeScroller(content));
}

void KernelTimeView::showTimes(const GridTimes& times) {
  time_->setText(qtText(textOf(times.original)));
  bar_->setShare(times.sharedShare());
  share_->setText(qtText(shareSentence(times)));
  std::string details = launchText(times) + ".";
  for (const std::string& note : times.launch.notes) details += " " + note;
  details_->setText(qtText(details + " " + buffersSentence(times.launch)));
}

}  // namespace bankscope
