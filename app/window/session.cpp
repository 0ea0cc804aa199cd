#include "window/session.h"

#include "window/site_tracking.h"

namespace bankscope {
namespace {

bool isBroken(const Analysis& analysis) {
  return analysis.outcome() == Outcome::Broken ||
         (analysis.outcome() == Outcome::AtFault && analysis.trace.requests.empty());
}

}  // namespace

void Session::load(SourceFile script, ScriptOptions options, RequestChoice choice) {
  script_ = std::move(script);
  options_ = std::move(options);
  choice_ = choice;
  choiceIsAhead_ = true;
  shownIsSound_ = false;
  waitingEdits_.clear();
  reanalyse();
  endGesture();
  emit loaded();
  emit textChanged();
}

void Session::rename(std::string name) {
  script_.name = std::move(name);
  reanalyse();
}

void Session::setText(std::string text) {
  endGesture();
  choiceIsAhead_ = false;
  changeText(std::move(text));
}

void Session::changeText(std::string text) {
  if (text == script_.text) return;
  script_.text = std::move(text);
  reanalyse();
  emit textChanged();
}

void Session::edit(Edit edit) {
  std::shared_ptr<const Analysis> base = gestureBase_;
  if (!base && !worker_.isBusy()) base = latest_;
  if (!base) {
    // Only the last step of a gesture counts.
    if (inGesture_ && !waitingEdits_.empty()) waitingEdits_.pop_back();
    waitingEdits_.push_back(std::move(edit));
    return;
  }
  if (inGesture_) gestureBase_ = base;
  const std::string& baseText = base->trace.files.front().text;
  changeText(applyEdits(baseText, edit(baseText, *base)));
}

void Session::beginGesture() {
  if (!std::exchange(inGesture_, true)) emit gestureBegan();
}

void Session::endGesture() {
  gestureBase_.reset();
  if (std::exchange(inGesture_, false)) emit gestureEnded();
}

bool Session::isCurrent() const { return !isAnalysing() && shownIsSound_ && !isOutdated(); }

void Session::reanalyse() {
  worker_.run(
      [script = script_, options = options_](const std::stop_token& stop) { return analyze(script, options, stop); },
      [this](Analysis analysis) { accept(std::move(analysis)); });
}

void Session::accept(Analysis analysis) {
  latest_ = std::make_shared<const Analysis>(std::move(analysis));
  const bool sound = !isBroken(*latest_);
  if (sound || !shownIsSound_) {
    if (shownIsSound_ && !choiceIsAhead_) {
      const std::optional<SiteId> same = site_ ? sameSiteIn(latest_->trace, shown_->trace, *site_) : std::nullopt;
      choice_ = same ? RequestChoice{.site = *same, .warp = choice_.warp, .step = choice_.step} : RequestChoice{};
    }
    shown_ = latest_;
    shownIsSound_ = sound;
    resolveChoice();
  }
  emit analysed();
  emit choiceChanged();
  if (choiceIsAhead_) emit chosen();
  for (Edit& waiting : std::exchange(waitingEdits_, {})) edit(std::move(waiting));
  if (!isAnalysing()) choiceIsAhead_ = false;
}

void Session::resolveChoice() {
  site_.reset();
  request_.reset();
  // The counts of a script that did not run to its end mean nothing.
  if (shown_->outcome() == Outcome::Broken || shown_->trace.sites.empty()) return;

  // An edit may have taken away the chosen step or warp; the wish is kept, in case the next brings it back.
  auto request = costliestRequest(*shown_, choice_);
  if (!request) request = costliestRequest(*shown_, {.site = choice_.site, .warp = choice_.warp});
  if (!request) request = costliestRequest(*shown_, {.site = choice_.site});
  if (request) {
    request_ = *request;
    site_ = shown_->trace.requests[*request].site;
  } else {
    site_ = std::clamp<int>(choice_.site.value_or(0), 0, std::ssize(shown_->trace.sites) - 1);
  }
}

void Session::announceChoice() {
  choiceIsAhead_ = false;
  emit choiceChanged();
  emit chosen();
}

void Session::choose(RequestChoice choice) {
  choice_ = choice;
  choiceIsAhead_ = isAnalysing();
  if (choiceIsAhead_) return;
  resolveChoice();
  announceChoice();
}

void Session::chooseSite(SiteId site) {
  choice_ = {.site = site};
  resolveChoice();
  announceChoice();
}

void Session::chooseRequest(RequestId request) {
  choice_ = choiceOf(shown_->trace, request);
  request_ = request;
  site_ = shown_->trace.requests[request].site;
  announceChoice();
}

void Session::setView(ViewKind view) {
  if (std::exchange(view_, view) != view) emit viewChanged();
}

void Session::setTheme(ThemeKind theme) {
  if (std::exchange(theme_, theme) != theme) emit themeChanged();
}

void Session::setConcealed(bool concealed) {
  if (std::exchange(concealed_, concealed) != concealed) emit concealedChanged();
}

}  // namespace bankscope
