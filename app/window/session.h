#pragma once

#include <QObject>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "edit/text_edit.h"
#include "figure/choice.h"
#include "figure/view.h"
#include "pipeline/analysis.h"
#include "window/worker.h"

namespace bankscope {

/// One window's text, its analysis, and what of it is being looked at. Panels talk to this, not to each other.
class Session : public QObject {
  Q_OBJECT

 public:
  /// Works out a control's edits from a text and the analysis of that very text.
  using Edit = std::function<Edits(std::string_view text, const Analysis& analysis)>;
  /// Makes the as-compiled trace of an analysed text, or returns nothing if it cannot. It runs on a background thread,
  /// and may take a long time.
  using SlowReader = std::function<std::optional<Trace>(const Analysis& analysis, const std::stop_token& stop)>;

  Session();

  const SourceFile& script() const { return script_; }
  const std::string& text() const { return script_.text; }
  /// Analyses any text in the same way as the session's own. Its only options are include folders, since all others
  /// become edits of the text.
  const Analyzer& analyzer() const { return analyzer_; }
  /// From now on each text gets a second analysis after the quick one, with this reader's trace in the estimate's
  /// place. It is dropped if the text has changed by then.
  void setSlowReader(SlowReader reader);

  /// Starts another document, with no undo history.
  void load(SourceFile script, ScriptOptions options = {}, RequestChoice choice = {});
  /// Changes the script's file name. Includes are then looked for beside the new name.
  void rename(std::string name);
  /// Runs the same text again, as when something that it includes has changed.
  void reanalyse();
  /// Replaces the text, as after typing or reloading. This ends any gesture, whose next step would otherwise start from
  /// the older text.
  void setText(std::string text);
  /// Applies a control's edit as one undo step. If the text is still being analysed, the edit waits until that ends.
  void edit(Edit edit);
  /// Between these, each edit starts again from the text as it was at the beginning, and all are one undo step.
  void beginGesture();
  void endGesture();

  /// The analysis that the window shows, which is the last one that had something to show. It is null until the first
  /// analysis ends.
  const std::shared_ptr<const Analysis>& analysis() const { return shown_; }
  /// The newest analysis, even if its text is broken. It is null until the first analysis ends.
  const std::shared_ptr<const Analysis>& latest() const { return latest_; }
  bool isAnalysing() const { return worker_.isBusy() || !waitingEdits_.empty(); }
  /// Whether `analysis()` is of the present text, and is not broken.
  bool isCurrent() const;
  /// Whether `analysis()` stands in for a newer text that is broken.
  bool isOutdated() const { return shown_ != latest_; }

  /// Which reading of `analysis()` is on show. An index expression has only the one as written.
  ReadingKind readingKind() const { return readingKind_; }
  /// `analysis()` must not be null.
  const Reading& reading() const { return shown_->reading(readingKind_); }
  /// Shows the chosen site under that reading. `choiceChanged` follows.
  void setReading(ReadingKind kind);

  /// The chosen site and request, as indices into `reading()`. A site whose accesses were not analysed has no request.
  std::optional<SiteId> site() const { return site_; }
  std::optional<RequestId> request() const { return request_; }
  /// Returns the chosen site in the reading as written. For a compiled site, that is the written site that owns it.
  std::optional<SiteId> writtenSite() const;
  /// Chooses the site's costliest request.
  void chooseSite(SiteId site);
  void chooseRequest(RequestId request);
  /// Chooses among the requests of the present text, as soon as that is analysed.
  void choose(RequestChoice choice);

  ViewKind view() const { return view_; }
  void setView(ViewKind view);
  const Theme& theme() const { return themeOf(theme_); }
  void setTheme(ThemeKind theme);
  /// While a class guesses, nothing may give the answer away.
  bool isConcealed() const { return concealed_; }
  void setConcealed(bool concealed);

 signals:
  /// Emitted for a new document, just before its `textChanged`.
  void loaded();
  void textChanged();
  void gestureBegan();
  void gestureEnded();
  /// Emitted when `latest()` is new. Unless its text is broken, `analysis()` is new too. `choiceChanged` follows.
  void analysed();
  void choiceChanged();
  /// Emitted after `choiceChanged` if the choice was asked for, but not if it was only carried over from before an
  /// edit.
  void chosen();
  void viewChanged();
  void themeChanged();
  void concealedChanged();
  /// A line of plain text for the user, shown for a few seconds. Anyone may emit it.
  void notice(const QString& text);

 private:
  void changeText(std::string text);
  void accept(Analysis analysis);
  void readSlowly();
  void carryChoiceOver();
  void resolveChoice();
  void announceChoice();

  SourceFile script_;
  Analyzer analyzer_;
  SlowReader slowReader_;
  std::shared_ptr<const Analysis> shown_;
  std::shared_ptr<const Analysis> latest_;
  /// False until this document has had an analysis worth keeping on show.
  bool shownIsValid_ = false;

  std::vector<Edit> waitingEdits_;
  bool inGesture_ = false;
  std::shared_ptr<const Analysis> gestureBase_;

  RequestChoice choice_;
  /// Set while `choice_` refers to a text that is still being analysed.
  bool choiceIsAhead_ = false;
  ReadingKind readingKind_ = ReadingKind::Written;
  std::optional<SiteId> site_;
  std::optional<RequestId> request_;
  ViewKind view_ = ViewKind::Wavefronts;
  ThemeKind theme_ = ThemeKind::Light;
  bool concealed_ = false;

  Worker worker_;
  Worker slowWorker_;
};

}  // namespace bankscope
