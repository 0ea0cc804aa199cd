#pragma once

#include <QObject>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/analysis.h"
#include "edit/text_edit.h"
#include "figure/choice.h"
#include "figure/view.h"
#include "window/worker.h"

namespace bankscope {

/// One window's text, its analysis, and what of it is being looked at. Panels talk to this, not to each other.
class Session : public QObject {
  Q_OBJECT

 public:
  /// Works out a control's edits from a text and the analysis of that very text.
  using Edit = std::function<Edits(std::string_view text, const Analysis& analysis)>;

  const SourceFile& script() const { return script_; }
  const std::string& text() const { return script_.text; }
  /// Include folders only: all other options become edits of the text.
  const ScriptOptions& options() const { return options_; }

  /// Starts another document, with no undo history.
  void load(SourceFile script, ScriptOptions options = {}, RequestChoice choice = {});
  /// Includes are looked for beside the new name.
  void rename(std::string name);
  /// Runs the same text again, as when something that it includes has changed.
  void reanalyse();
  /// Typed, reloaded or replaced. It ends any gesture, whose next step would start from the older text.
  void setText(std::string text);
  /// One undo step. If the text is still being analysed, it happens as soon as that ends.
  void edit(Edit edit);
  /// Between these, each edit starts again from the text as it was at the beginning, and all are one undo step.
  void beginGesture();
  void endGesture();

  /// What is on show: the last analysis that had something to show. Null until the first one ends.
  const std::shared_ptr<const Analysis>& analysis() const { return shown_; }
  /// The newest analysis, even of a broken text. Null likewise.
  const std::shared_ptr<const Analysis>& latest() const { return latest_; }
  bool isAnalysing() const { return worker_.isBusy() || !waitingEdits_.empty(); }
  /// Whether `analysis()` is of the present text, and is not broken.
  bool isCurrent() const;
  /// Whether `analysis()` stands in for a newer text that is broken.
  bool isOutdated() const { return shown_ != latest_; }

  /// Both index `analysis()`. A site whose accesses were not analysed has no request.
  std::optional<SiteId> site() const { return site_; }
  std::optional<RequestId> request() const { return request_; }
  /// Shows its costliest request.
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
  /// Before the `textChanged` of a new document.
  void loaded();
  void textChanged();
  void gestureBegan();
  void gestureEnded();
  /// `latest()` is new, and unless its text is broken so is `analysis()`. `choiceChanged` follows.
  void analysed();
  void choiceChanged();
  /// After a `choiceChanged` that was asked for, and not merely carried over an edit.
  void chosen();
  void viewChanged();
  void themeChanged();
  void concealedChanged();
  /// A line of plain text for the user, shown for a few seconds. Anyone may emit it.
  void notice(const QString& text);

 private:
  void changeText(std::string text);
  void accept(Analysis analysis);
  void resolveChoice();
  void announceChoice();

  SourceFile script_;
  ScriptOptions options_;
  std::shared_ptr<const Analysis> shown_;
  std::shared_ptr<const Analysis> latest_;
  /// False until this document has had an analysis worth keeping on show.
  bool shownIsSound_ = false;

  std::vector<Edit> waitingEdits_;
  bool inGesture_ = false;
  std::shared_ptr<const Analysis> gestureBase_;

  RequestChoice choice_;
  /// `choice_` speaks of a text that is still being analysed.
  bool choiceIsAhead_ = false;
  std::optional<SiteId> site_;
  std::optional<RequestId> request_;
  ViewKind view_ = ViewKind::Wavefronts;
  ThemeKind theme_ = ThemeKind::Light;
  bool concealed_ = false;

  Worker worker_;
};

}  // namespace bankscope
