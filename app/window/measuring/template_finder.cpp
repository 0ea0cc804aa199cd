#include "window/measuring/template_finder.h"

#include "explore/sweep/variation.h"

namespace bankscope {

TemplateFinder& TemplateFinder::of(Session& session) {
  auto* finder = session.findChild<TemplateFinder*>();
  return finder != nullptr ? *finder : *new TemplateFinder(session);
}

TemplateFinder::TemplateFinder(Session& session) : QObject(&session), session_(session) {
  connect(&session, &Session::analysed, this, &TemplateFinder::follow);
  connect(&session, &Session::gestureBegan, this, [this] { beforeGesture_ = kernel_; });
  connect(&session, &Session::gestureEnded, this, [this] { beforeGesture_.reset(); });
  connect(&session, &Session::loaded, this, [this] {
    worker_.cancel();
    kernel_ = {};
  });
}

void TemplateFinder::follow() {
  const std::shared_ptr<const Analysis> analysis = session_.quick();
  if (read_.lock() == analysis) return;
  read_ = analysis;
  if (session_.isMachineCodeFile() || !mayBeTemplate(analysis->outline, analysis->written.trace.sources)) {
    worker_.cancel();
    kernel_ = {};
    return;
  }
  const auto job = [analysis, options = session_.analyzer().options](const std::stop_token& stop) {
    return kernelTemplateOf(analysis->script, analysis->outline, options, stop);
  };
  worker_.run(job, [this](KernelTemplate kernel) {
    kernel_ = std::move(kernel);
    emit found();
  });
}

void TemplateFinder::set(const std::string& name, std::int64_t value) {
  session_.edit(
      [kernel = beforeGesture_.value_or(kernel_), name, value](std::string_view text, const Analysis& analysis) {
        return setParameter(text, analysis.outline, name, value, kernel);
      });
}

}  // namespace bankscope
