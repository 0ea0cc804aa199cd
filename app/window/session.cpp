#include "window/session.h"

#include "pipeline/analyze.h"

namespace bankscope {
namespace {

bool isBroken(const Analysis& analysis) {
  return analysis.outcome() == Outcome::Broken ||
         (analysis.outcome() == Outcome::AtFault && analysis.written.trace.requests.empty());
}

/// Returns the kernel's name without template arguments: "reduce" for "reduce<256>".
std::string_view kernelNameOf(const Analysis& analysis) {
  const std::string_view kernel = analysis.launch().kernel;
  return kernel.substr(0, kernel.find('<'));
}

/// Returns true if the user chose another of the file's kernels, and false if the same kernel is only being renamed.
bool runsAnotherKernel(const Analysis& after, const Analysis& before) {
  return kernelNameOf(after) != kernelNameOf(before) && after.outline.kernels == before.outline.kernels;
}

}  // namespace

Session::Session() : analyzer_(sourceAnalyzer()) {}

void Session::load(SourceFile script, ScriptOptions options, RequestChoice choice) {
  script_ = std::move(script);
  analyzer_.options = std::move(options);
  choice_ = choice;
  choiceIsAhead_ = true;
  shownIsValid_ = false;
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
  const std::string& baseText = base->script.text;
  changeText(applyEdits(baseText, edit(baseText, *base)));
}

void Session::beginGesture() {
  if (!std::exchange(inGesture_, true)) emit gestureBegan();
}

void Session::endGesture() {
  gestureBase_.reset();
  if (std::exchange(inGesture_, false)) emit gestureEnded();
}

bool Session::isCurrent() const { return !isAnalysing() && shownIsValid_ && !isOutdated(); }

void Session::reanalyse() {
  slowWorker_.cancel();
  worker_.run([script = script_, analyzer = analyzer_](const std::stop_token& stop) { return analyzer(script, stop); },
              [this](Analysis analysis) {
                accept(std::move(analysis));
                readSlowly();
              });
}

void Session::setSlowReader(SlowReader reader) {
  slowReader_ = std::move(reader);
  if (latest_) reanalyse();
}

void Session::readSlowly() {
  // An edit that was waiting for the analysis may have changed the text again already.
  if (!slowReader_ || worker_.isBusy()) return;
  const auto job = [reader = slowReader_, quick = latest_](const std::stop_token& stop) {
    std::optional<Trace> compiled = reader(*quick, stop);
    return compiled ? std::optional(withCompiled(*quick, std::move(*compiled), stop)) : std::nullopt;
  };
  slowWorker_.run(job, [this](std::optional<Analysis> analysis) {
    if (analysis) accept(std::move(*analysis));
  });
}

void Session::carryChoiceOver() {
  RequestChoice choice = choice_;
  choice.site = site_ ? std::optional(siteNumberOf(*shown_, readingKind_, *site_)) : std::nullopt;
  if (runsAnotherKernel(*latest_, *shown_)) choice.site.reset();
  choice_ = choiceAfterEdit(*latest_, *shown_, choice);
}

void Session::accept(Analysis analysis) {
  latest_ = std::make_shared<const Analysis>(std::move(analysis));
  const bool valid = !isBroken(*latest_);
  if (valid || !shownIsValid_) {
    if (shownIsValid_ && !choiceIsAhead_) carryChoiceOver();
    shown_ = latest_;
    shownIsValid_ = valid;
    resolveChoice();
  }
  emit analysed();
  emit choiceChanged();
  if (choiceIsAhead_) emit chosen();
  for (Edit& waiting : std::exchange(waitingEdits_, {})) edit(std::move(waiting));
  if (!isAnalysing()) choiceIsAhead_ = false;
}

void Session::resolveChoice() {
  if (shown_->outline.expression) choice_.reading = ReadingKind::Written;
  readingKind_ = choice_.reading;
  site_.reset();
  request_.reset();
  const Trace& trace = reading().trace;
  // The counts of a script that did not run to its end mean nothing.
  if (shown_->outcome() == Outcome::Broken || trace.sites.empty()) return;

  // An edit may have removed the chosen step or warp. Fall back on a copy and keep `choice_`, in case the next edit
  // brings them back.
  RequestChoice choice = choice_;
  const std::vector<SiteId> sites =
      choice.site ? sitesNumbered(*shown_, readingKind_, *choice.site) : std::vector<SiteId>{};
  // The optimiser may have dropped the site.
  if (sites.empty() && readingKind_ == ReadingKind::Compiled) choice.site.reset();
  auto request = costliestRequest(*shown_, choice);
  if (!request)
    request = costliestRequest(*shown_, {.reading = readingKind_, .site = choice.site, .warp = choice.warp});
  if (!request) request = costliestRequest(*shown_, {.reading = readingKind_, .site = choice.site});
  if (request) {
    request_ = *request;
    site_ = trace.requests[*request].site;
  } else {
    site_ = sites.empty() ? std::clamp<int>(choice.site.value_or(0), 0, std::ssize(trace.sites) - 1) : sites.front();
  }
}

std::optional<SiteId> Session::writtenSite() const {
  return site_ && readingKind_ == ReadingKind::Compiled ? shown_->siteMap.ownerOf(*site_) : site_;
}

void Session::setReading(ReadingKind kind) {
  if (std::exchange(choice_.reading, kind) == kind || !shown_ || choiceIsAhead_) return;
  if (!choice_.site) choice_.site = writtenSite();
  // The two readings count a site's steps differently.
  choice_ = {.reading = kind, .site = choice_.site, .warp = choice_.warp};
  resolveChoice();
  announceChoice();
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
  choice_ = {.reading = readingKind_, .site = siteNumberOf(*shown_, readingKind_, site)};
  resolveChoice();
  // As compiled, one number may stand for several sites, of which the costliest need not be this one.
  if (const std::optional<RequestId> worst = reading().report.sites[site].worst; worst && site_ != site) {
    chooseRequest(*worst);
    return;
  }
  announceChoice();
}

void Session::chooseRequest(RequestId request) {
  choice_ = choiceOf(*shown_, readingKind_, request);
  request_ = request;
  site_ = reading().trace.requests[request].site;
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
