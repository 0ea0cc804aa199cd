#include "window/picture/first_view.h"

namespace bankscope {

FirstView::FirstView(Session& session, QObject* parent) : QObject(parent), session_(session) {
  connect(&session, &Session::loaded, this, [this] { isOpening_ = true; });
  connect(&session, &Session::viewChosen, this, [this] { isOpening_ = choseTimeline_ = false; });
  connect(&session, &Session::analysed, this, &FirstView::followAnalysis);
}

void FirstView::followAnalysis() {
  const Outline& outline = session_.latest()->outline;
  const bool isOpening = std::exchange(isOpening_, false);
  // A lesson is the one source file that does not get compiled.
  const bool isKernel = session_.isMachineCodeFile() || (outline.form == Form::SourceFile && session_.isCompilable());
  if (isOpening && isKernel) {
    session_.setView(ViewKind::Timeline);
    choseTimeline_ = true;
  } else if (session_.view() == ViewKind::Timeline && (isOpening || (choseTimeline_ && outline.expression))) {
    session_.setView(ViewKind::Wavefronts);
  }
}

}  // namespace bankscope
