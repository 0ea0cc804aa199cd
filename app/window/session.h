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
#include "window/accesses.h"
#include "window/compiling/compiler_settings.h"
#include "window/headers/open_headers.h"
#include "window/worker.h"

namespace bankscope {

struct FileEdit;

/// Where a text comes from, which decides how it is read.
enum class Origin : std::uint8_t {
  Script,
  /// A lesson's figures are those of the source reader, so it is not compiled.
  Lesson,
  /// The script has the name of a file of machine code, and its text holds only the settings for that.
  MachineCode,
  /// A launch script: a file of its own that holds settings, and includes a file of machine code.
  LaunchedCode,
};

/// What a lesson or an exercise keeps out of sight, since it would give an answer away. Each includes those before it.
enum class Withheld : std::uint8_t {
  Nothing,
  /// The fixes, the repairs and the sweeps.
  Solutions,
  /// The tables, and the verdicts of all lines but the chosen one.
  OtherResults,
  Everything,
};

/// How far the exact reading of the newest text has come.
enum class CompileState : std::uint8_t {
  /// There is nothing to compile, or the user has switched compiling off.
  Unwanted,
  ToolMissing,
  /// This includes the wait for typing to pause.
  Compiling,
  Exact,
  Failed,
};

/// One window's text, its analysis, and what of it is being looked at. Panels talk to this, not to each other.
class Session : public QObject {
  Q_OBJECT

 public:
  /// Works out a control's edits from a text and the analysis of that very text.
  using Edit = std::function<Edits(std::string_view text, const Analysis& analysis)>;
  /// Makes the exact analysis of a text. It runs on a background thread, and may take a long time. The error says which
  /// tool is missing, and is empty if compiling is switched off.
  using SlowReader = tl::expected<Analyzer, std::string>;

  Session();

  const SourceFile& script() const { return script_; }
  const std::string& text() const { return script_.text; }
  /// Analyses any text in the same way as the session's own. Its only options are include folders and unsaved headers,
  /// since all others become edits of the text.
  const Analyzer& analyzer() const { return analyzer_; }
  /// Analyses any text from its machine code. There must be a slow reader, or a file of machine code.
  Analyzer exactAnalyzer() const;
  /// From now on each kernel gets a second analysis once typing pauses, which replaces the quick one. It is dropped if
  /// the text has changed by then.
  void setSlowReader(SlowReader reader);
  const SlowReader& slowReader() const { return slowReader_; }
  /// Looks for the tools again, and sets the slow reader.
  void setCompilerSettings(const CompilerSettings& settings);
  const CompilerSettings& compilerSettings() const { return compilerSettings_; }
  Origin origin() const { return origin_; }
  /// Whether the kernel comes from a file of machine code, so that the text holds only settings.
  bool isMachineCodeFile() const { return origin_ == Origin::MachineCode || origin_ == Origin::LaunchedCode; }
  /// The headers that have tabs. A change of their texts is analysed as one of the script's is.
  OpenHeaders& headers() { return headers_; }
  const OpenHeaders& headers() const { return headers_; }

  /// Starts another document, with no undo history.
  void load(SourceFile script, ScriptOptions options = {}, RequestChoice choice = {}, Origin origin = Origin::Script);
  /// Changes the script's file name. Includes are then looked for beside the new name.
  void rename(std::string name);
  /// Runs the same text again, as when something that it includes has changed.
  void reanalyse();
  /// Replaces the text, as after typing or reloading. This ends any gesture, whose next step would otherwise start from
  /// the older text.
  void setText(std::string text);
  /// Applies a control's edit as one undo step. If the text is still being analysed, the edit waits until that ends.
  void edit(Edit edit);
  /// Changes the script and its headers, each as one undo step in its own tab, and saves nothing. If one of them is no
  /// longer what the edit started from, this changes none, gives a notice, and returns false.
  bool editFiles(const std::vector<FileEdit>& files);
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

  CompileState compileState() const;
  /// Whether the text is one that gets compiled, if there is a slow reader. It does not change while a line is half
  /// typed, so the controls for machine code do not come and go.
  bool isCompilable() const { return newest_.suitsCompiler || onShow_.suitsCompiler; }
  /// Whether an exact reading is there or can be expected.
  bool offersMachineCode() const { return isMachineCodeFile() || (isCompilable() && slowReader_); }
  /// The quick and the exact analysis of the text on show. `analysis()` is one of them. The exact one is null until it
  /// arrives, and for a file of machine code they are the same.
  const std::shared_ptr<const Analysis>& quick() const { return onShow_.quick; }
  const std::shared_ptr<const Analysis>& exact() const { return onShow_.exact; }
  /// In the state `Failed`, this is the broken analysis whose diagnostics say why. Otherwise it is null.
  const Analysis* failure() const { return newest_.failed.get(); }
  /// Whether `exact()` is of an older text. Its counts must then be hidden.
  bool isExactStale() const;
  /// Whether the newest text has no count as written, and seems to be one that only the machine code can show, as a
  /// kernel that uses CuTe is. What the source reader says of such a text is of no use.
  bool awaitsCompiler() const;

  /// Which reading of `analysis()` is on show. Until the user picks one, a kernel that gets compiled is shown as
  /// compiled, and anything else as written.
  ReadingKind readingKind() const { return readingKind_; }
  /// `analysis()` must not be null.
  const Reading& reading() const { return shown_->reading(readingKind_); }
  /// Shows the chosen site under that reading. `choiceChanged` follows.
  void setReading(ReadingKind kind);
  /// It is false where only the machine code gives any count.
  bool offersWritten() const;
  /// The accesses of `reading()`.
  const Accesses& accesses() const { return accesses_; }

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
  bool isConcealed() const { return concealed_ || withheld_ == Withheld::Everything; }
  void setConcealed(bool concealed);
  /// It lasts until another document is loaded. A change emits `concealedChanged`.
  Withheld withheld() const { return withheld_; }
  void setWithheld(Withheld withheld);

 signals:
  /// Emitted for a new document, just before its `textChanged`.
  void loaded();
  /// Emitted for a change of the script's text, or of a header's.
  void textChanged();
  void gestureBegan();
  void gestureEnded();
  /// Emitted when `latest()` is new. Unless its text is broken, `analysis()` is new too. `choiceChanged` follows.
  void analysed();
  /// Emitted when `compileState()` or `isExactStale()` may have changed. After an analysis it comes last.
  void compileStateChanged();
  void choiceChanged();
  /// Emitted after `choiceChanged` if the choice was asked for, but not if it was only carried over from before an
  /// edit.
  void chosen();
  void viewChanged();
  /// Emitted before that, and also if the view that was asked for is on show already.
  void viewChosen();
  void themeChanged();
  void concealedChanged();
  /// A line of plain text for the user, shown for a few seconds. An empty one takes the last away. Anyone may emit it.
  void notice(const QString& text);
  /// These ask for the script to be brought to the front at a byte offset, or the machine code at an instruction.
  /// Anyone may emit them.
  void placeWanted(std::uint32_t position);
  void instructionWanted(std::uint32_t pc);
  /// The same for a header. The line and the column count from 1, and are 0 where they are not known.
  void headerWanted(const std::string& name, int line, int column);
  /// Asks for the script to take the place of a header that is in front. Its caret stays where it is.
  void scriptWanted();

 private:
  /// All that is known of one text.
  struct Analyses {
    std::shared_ptr<const Analysis> quick;
    std::shared_ptr<const Analysis> exact;
    std::shared_ptr<const Analysis> failed;
    /// Whether the text is one that a compiler would be asked about.
    bool suitsCompiler = false;
  };

  void changeText(std::string text, std::chrono::milliseconds pause);
  /// The compiler starts `pause` after the quick analysis has ended.
  void analyse(std::chrono::milliseconds pause);
  void chooseAnalyzer();
  void followHeaders();
  bool suitsCompiler(const Analysis& quick) const;
  void acceptQuick(Analysis analysis, std::chrono::milliseconds pause);
  void readSlowly();
  ReadingKind wantedReading() const;
  /// Returns the analysis of the newest text that has the wanted reading.
  const std::shared_ptr<const Analysis>& wantedAnalysis() const;
  void publish();
  void carryChoiceOver();
  void showReading(ReadingKind kind);
  void resolveChoice();
  void announceChoice();

  SourceFile script_;
  OpenHeaders headers_;
  Origin origin_ = Origin::Script;
  /// For a lesson, the text as it was opened.
  std::string lessonText_;
  Analyzer analyzer_;
  CompilerSettings compilerSettings_;
  SlowReader slowReader_{tl::unexpect, ""};
  Analyses newest_;
  Analyses onShow_;
  bool compilerHasAnswered_ = false;
  /// This outlasts an edit, so that the reading on show does not change with each key.
  bool machineCodeSaysLess_ = false;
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
  std::optional<ReadingKind> pickedReading_;
  ReadingKind readingKind_ = ReadingKind::Written;
  Accesses accesses_;
  std::optional<SiteId> site_;
  std::optional<RequestId> request_;
  ViewKind view_ = ViewKind::Wavefronts;
  ThemeKind theme_ = ThemeKind::Light;
  bool concealed_ = false;
  Withheld withheld_ = Withheld::Nothing;

  QTimer typingPause_;
  /// Runs briefly after an edit, since most analyses end before anyone could read the old counts.
  QTimer staleDelay_;
  Worker worker_;
  Worker slowWorker_;
};

}  // namespace bankscope
