#include "window/session.h"

#include "explore/fix/fix.h"
#include "pipeline/analyze.h"
#include "toolchain/analyzers.h"
#include "window/chrome/plain_text.h"

namespace bankscope {
namespace {

bool restsOnData(const Analysis& analysis) {
  return std::ranges::any_of(analysis.written.trace.sites, &Site::isDataDependent) ||
         std::ranges::any_of(analysis.compiled.trace.sites, &Site::isDataDependent);
}

using namespace std::chrono_literals;

/// How long the text must rest before the compiler starts. It is longer than the gap between two keys of one word.
constexpr auto typingPause = 300ms;

bool isBroken(const Analysis& analysis) {
  return !analysis.leading().hasCounts() ||
         (analysis.outcome() == Outcome::AtFault && analysis.leading().trace.requests.empty());
}

bool countsAsWritten(const Analysis& analysis) {
  return !isBroken(analysis) && !analysis.written.trace.requests.empty();
}

/// Whether the machine code has no request to show, or lacks addresses that the source reader knows.
bool saysLessThanSource(const Analysis& exact) {
  const Trace& trace = exact.compiled.trace;
  const auto lacksAddresses = [](const Site& site) { return site.unknownRequests > 0; };
  return trace.requests.empty() || (exact.hasWritten() && std::ranges::any_of(trace.sites, lacksAddresses));
}

/// Returns the kernel's name without template arguments: "reduce" for "reduce<256>".
std::string_view kernelNameOf(const Analysis& analysis) {
  const std::string_view kernel = analysis.launch().kernel;
  return kernel.substr(0, kernel.find('<'));
}

/// Returns true if the user chose another of the file's kernels, and false if the same kernel is only being renamed.
bool runsAnotherKernel(const Analysis& after, const Analysis& before) {
  if (after.isExact() && before.isExact()) return after.launch().kernel != before.launch().kernel;
  return kernelNameOf(after) != kernelNameOf(before) && after.outline.kernels == before.outline.kernels;
}

}  // namespace

Session::Session() : analyzer_(sourceAnalyzer()) {
  typingPause_.setSingleShot(true);
  connect(&typingPause_, &QTimer::timeout, this, &Session::readSlowly);
  staleDelay_.setSingleShot(true);
  staleDelay_.setInterval(80ms);
  connect(&staleDelay_, &QTimer::timeout, this, &Session::compileStateChanged);
  connect(&headers_, &OpenHeaders::changed, this, &Session::followHeaders);
}

void Session::load(SourceFile script, ScriptOptions options, RequestChoice choice, Origin origin) {
  headers_.closeAll();
  script_ = std::move(script);
  origin_ = origin;
  lessonText_ = origin == Origin::Lesson ? script_.text : "";
  analyzer_.options = std::move(options);
  chooseAnalyzer();
  choice_ = choice;
  pickedReading_ = choice == RequestChoice{} ? std::nullopt : std::optional(choice.reading);
  choiceIsAhead_ = true;
  shownIsValid_ = false;
  compilerHasAnswered_ = false;
  machineCodeSaysLess_ = false;
  waitingEdits_.clear();
  reanalyse();
  endGesture();
  setWithheld(Withheld::Nothing);
  setConcealed(false);
  emit loaded();
  emit textChanged();
}

void Session::rename(std::string name) {
  script_.name = std::move(name);
  if (origin_ == Origin::Lesson) origin_ = Origin::Script;
  reanalyse();
}

void Session::setText(std::string text) {
  endGesture();
  choiceIsAhead_ = false;
  changeText(std::move(text), typingPause);
}

void Session::changeText(std::string text, std::chrono::milliseconds pause) {
  if (text == script_.text) return;
  script_.text = std::move(text);
  analyse(pause);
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
  changeText(applyEdits(baseText, edit(baseText, *base)), inGesture_ ? typingPause : 0ms);
}

void Session::followHeaders() {
  std::vector<SourceFile> unsaved = headers_.unsaved();
  const auto same = [](const SourceFile& a, const SourceFile& b) { return a.name == b.name && a.text == b.text; };
  if (std::ranges::equal(unsaved, analyzer_.options.unsavedHeaders, same)) return;
  analyzer_.options.unsavedHeaders = std::move(unsaved);
  analyse(typingPause);
  emit textChanged();
}

bool Session::editFiles(const std::vector<FileEdit>& files) {
  std::vector<OpenHeaders::Header> targets;
  for (const FileEdit& file : files) {
    const bool isScript = file.before.name == script_.name;
    const auto header = isScript ? OpenHeaders::Header() : headers_.open(file.before.name);
    if (!header || (isScript ? script_.text : (*header)->text) != withoutByteOrderMark(file.before.text)) {
      emit notice("Nothing was changed. " + qtText(file.before.name) + ": " +
                  qtText(header ? "its text is no longer the same" : header.error()));
      return false;
    }
    targets.push_back(*header);
  }
  endGesture();
  for (std::size_t at = 0; at < files.size(); ++at) {
    std::string after(withoutByteOrderMark(files[at].after));
    targets[at] ? headers_.setText(*targets[at], std::move(after)) : changeText(std::move(after), 0ms);
  }
  if (files.empty()) return true;
  // Undo works on the tab in front, which must therefore be one that has changed.
  if (!targets.front()) {
    emit scriptWanted();
    return true;
  }
  const FileEdit& first = files.front();
  const auto place = std::ranges::mismatch(first.before.text, first.after).in2 - first.after.begin();
  const LineColumn at = lineColumnAt(first.after, static_cast<std::uint32_t>(place));
  emit headerWanted(first.before.name, at.line, at.column);
  return true;
}

void Session::beginGesture() {
  if (!std::exchange(inGesture_, true)) emit gestureBegan();
}

void Session::endGesture() {
  gestureBase_.reset();
  if (std::exchange(inGesture_, false)) emit gestureEnded();
}

bool Session::isCurrent() const { return !isAnalysing() && shownIsValid_ && !isOutdated(); }

CompileState Session::compileState() const {
  if (isMachineCodeFile()) return CompileState::Exact;
  if (!newest_.suitsCompiler) return CompileState::Unwanted;
  if (!slowReader_) return slowReader_.error().empty() ? CompileState::Unwanted : CompileState::ToolMissing;
  if (worker_.isBusy()) return CompileState::Compiling;
  if (newest_.failed) return CompileState::Failed;
  return newest_.exact ? CompileState::Exact : CompileState::Compiling;
}

bool Session::isExactStale() const {
  return (onShow_.exact || isMachineCodeFile()) && (isOutdated() || (worker_.isBusy() && !staleDelay_.isActive()));
}

bool Session::awaitsCompiler() const {
  if (!slowReader_ || !newest_.suitsCompiler || newest_.exact || countsAsWritten(*newest_.quick)) return false;
  if (shownIsValid_ && !shown_->hasWritten()) return true;
  // Until the compiler has spoken once, a text with headers is taken to rest on a library.
  return !compilerHasAnswered_ && newest_.quick->script.text.find("#include") != std::string::npos;
}

bool Session::offersWritten() const {
  return !onShow_.exact || onShow_.exact->hasWritten() || countsAsWritten(*onShow_.quick);
}

void Session::setSlowReader(SlowReader reader) {
  slowReader_ = std::move(reader);
  if (latest_ || worker_.isBusy()) reanalyse();
}

void Session::setCompilerSettings(const CompilerSettings& settings) {
  compilerSettings_ = settings;
  chooseAnalyzer();
  setSlowReader(settings.slowReader());
}

void Session::chooseAnalyzer() {
  if (origin_ == Origin::MachineCode) {
    analyzer_ = toolchain::machineCodeAnalyzer(script_.name, compilerSettings_.tools(), analyzer_.options);
  } else if (origin_ == Origin::LaunchedCode) {
    analyzer_ = toolchain::launchedCodeAnalyzer(compilerSettings_.tools(), analyzer_.options);
  } else {
    analyzer_ = sourceAnalyzer(analyzer_.options);
  }
}

Analyzer Session::exactAnalyzer() const {
  return isMachineCodeFile() ? analyzer_ : slowReader_->with(analyzer_.options);
}

void Session::reanalyse() { analyse(0ms); }

void Session::analyse(std::chrono::milliseconds pause) {
  typingPause_.stop();
  slowWorker_.cancel();
  if ((onShow_.exact || isMachineCodeFile()) && !worker_.isBusy()) staleDelay_.start();
  worker_.run([script = script_, analyzer = analyzer_](const std::stop_token& stop) { return analyzer(script, stop); },
              [this, pause](Analysis analysis) { acceptQuick(std::move(analysis), pause); });
}

bool Session::suitsCompiler(const Analysis& quick) const {
  if (isMachineCodeFile()) return false;
  // A kernel that the lesson does not name was pasted over it, and is the user's own.
  if (origin_ == Origin::Lesson && lessonText_.find(kernelNameOf(quick)) != std::string::npos) return false;
  // A half-typed index expression may look like a fragment, but it never has a count.
  return quick.outline.form == Form::SourceFile || (quick.outline.form == Form::Fragment && countsAsWritten(quick));
}

void Session::acceptQuick(Analysis analysis, std::chrono::milliseconds pause) {
  staleDelay_.stop();
  const auto quick = std::make_shared<const Analysis>(std::move(analysis));
  newest_ = {.quick = quick, .exact = quick->isExact() ? quick : nullptr, .suitsCompiler = suitsCompiler(*quick)};
  if (quick->outline.expression) pickedReading_.reset();

  if (compileState() == CompileState::Compiling) typingPause_.start(pause);
  publish();
}

void Session::readSlowly() {
  slowWorker_.run(
      [script = script_, analyzer = exactAnalyzer()](const std::stop_token& stop) { return analyzer(script, stop); },
      [this](Analysis analysis) {
        compilerHasAnswered_ = true;
        const bool failed = !analysis.leading().hasCounts();
        if (!failed) machineCodeSaysLess_ = saysLessThanSource(analysis);
        (failed ? newest_.failed : newest_.exact) = std::make_shared<const Analysis>(std::move(analysis));
        publish();
      });
}

ReadingKind Session::wantedReading() const {
  const auto& [quick, exact, failed, compiles] = newest_;
  if (quick->outline.expression) return ReadingKind::Written;
  if (exact && !exact->hasWritten() && !countsAsWritten(*quick)) return ReadingKind::Compiled;
  if (pickedReading_) return *pickedReading_;
  // The optimiser often leaves nothing of a fragment, since nothing uses its results.
  if (!compiles || !slowReader_ || quick->outline.form != Form::SourceFile) return ReadingKind::Written;
  return machineCodeSaysLess_ ? ReadingKind::Written : ReadingKind::Compiled;
}

const std::shared_ptr<const Analysis>& Session::wantedAnalysis() const {
  const bool hasIt = newest_.exact && (newest_.exact->hasWritten() || wantedReading() == ReadingKind::Compiled);
  return hasIt ? newest_.exact : newest_.quick;
}

void Session::carryChoiceOver() {
  // Until the user chooses, the costliest request is shown, and the machine code knows better which that is.
  const bool sameText = newest_.quick == onShow_.quick;
  if (sameText && choice_.isOpen()) return;
  RequestChoice choice = choice_;
  choice.site = site_ ? std::optional(siteNumberOf(*shown_, readingKind_, *site_)) : std::nullopt;
  // Whoever gives a kernel its data wants to see what those cost.
  const bool gainsData = restsOnData(*latest_) && !restsOnData(*shown_);
  if (gainsData || runsAnotherKernel(*newest_.quick, *onShow_.quick)) choice.site.reset();
  choice_ = choiceAfterEdit(*latest_, *shown_, choice, wantedReading());
}

void Session::publish() {
  latest_ = wantedAnalysis();
  const bool valid = !isBroken(*latest_) && !awaitsCompiler();
  if (valid || !shownIsValid_) {
    if (shownIsValid_ && !choiceIsAhead_) carryChoiceOver();
    shown_ = latest_;
    onShow_ = newest_;
    shownIsValid_ = valid;
    showReading(wantedReading());
    resolveChoice();
  }
  emit analysed();
  emit choiceChanged();
  if (choiceIsAhead_) emit chosen();
  emit compileStateChanged();
  for (Edit& waiting : std::exchange(waitingEdits_, {})) edit(std::move(waiting));
  if (!isAnalysing()) choiceIsAhead_ = false;
}

void Session::showReading(ReadingKind kind) {
  choice_.reading = readingKind_ = kind;
  accesses_ = Accesses(*shown_, kind);
}

void Session::resolveChoice() {
  site_.reset();
  request_.reset();
  const Trace& trace = reading().trace;
  if (!shown_->leading().hasCounts() || trace.sites.empty() || (awaitsCompiler() && !shownIsValid_)) return;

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
  pickedReading_ = kind;
  if (!shown_ || kind == readingKind_ || choiceIsAhead_) return;
  if (!choice_.site && site_) choice_.site = siteNumberOf(*shown_, readingKind_, *site_);
  if (!isOutdated() && wantedAnalysis() != shown_) {
    publish();
    emit chosen();
    return;
  }
  if (!shown_->hasWritten()) return;
  // The two readings count a site's steps differently.
  choice_ = {.site = choice_.site, .warp = choice_.warp};
  showReading(kind);
  resolveChoice();
  announceChoice();
}

void Session::announceChoice() {
  choiceIsAhead_ = false;
  emit choiceChanged();
  emit chosen();
}

void Session::choose(RequestChoice choice) {
  if (choice.reading != readingKind_) setReading(choice.reading);
  choice_ = choice;
  choiceIsAhead_ = isAnalysing();
  if (choiceIsAhead_) return;
  choice_.reading = readingKind_;
  resolveChoice();
  announceChoice();
}

void Session::chooseSite(SiteId site) {
  choice_ = {.reading = readingKind_, .site = siteNumberOf(*shown_, readingKind_, site)};
  resolveChoice();
  // As compiled, one number may stand for several sites, of which the costliest need not be this one.
  if (site_ != site) {
    site_ = site;
    request_ = reading().report.sites[site].worst;
    if (request_) choice_ = choiceOf(*shown_, readingKind_, *request_);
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
  emit viewChosen();
  if (std::exchange(view_, view) != view) emit viewChanged();
}

void Session::setTheme(ThemeKind theme) {
  if (std::exchange(theme_, theme) != theme) emit themeChanged();
}

void Session::setWithheld(Withheld withheld) {
  if (std::exchange(withheld_, withheld) != withheld) emit concealedChanged();
}

void Session::setConcealed(bool concealed) {
  if (std::exchange(concealed_, concealed) != concealed) emit concealedChanged();
}

}  // namespace bankscope
