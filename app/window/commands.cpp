#include "window/commands.h"

#include <QApplication>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QTextEdit>

#include "figure/view.h"
#include "window/chrome/menus.h"
#include "window/chrome/shrinking_bar.h"
#include "window/chrome/widgets.h"
#include "window/compiling/compiler_dialog.h"
#include "window/compiling/machine_code_list.h"
#include "window/document/native_path.h"
#include "window/editor/file_tabs.h"
#include "window/editor/find_bar.h"
#include "window/editor/launch_choices.h"
#include "window/editor/script_editor.h"
#include "window/editor/script_panel.h"
#include "window/exporting/export_dialog.h"
#include "window/exporting/shown_figure.h"
#include "window/links.h"
#include "window/main_window.h"
#include "window/picture/picture_panel.h"
#include "window/picture/reading_switch.h"
#include "window/picture/request_chooser.h"
#include "window/picture/wavefront_stepper.h"
#include "window/platform/host.h"
#include "window/preferences.h"
#include "window/profiling/profile_panel.h"
#include "window/teaching/glossary_tips.h"
#include "window/workspace.h"

namespace bankscope {
namespace {

constexpr auto keysTable = R"(<table cellpadding=3>
<tr><th align=left colspan=2>Looking</th></tr>
<tr><td>Hover, click</td><td>Light up a lane, bank or cell; keep it lit</td></tr>
<tr><td>← →</td><td>Go through the lanes</td></tr>
<tr><td>Wheel, + −, drag, 0</td><td>Zoom, pan and reset the Array view</td></tr>
<tr><th align=left colspan=2><br>Drawing</th></tr>
<tr><td>Click, sweep, Space</td><td>Place the next lane; on another, for a broadcast</td></tr>
<tr><td>Drag, Shift + arrows</td><td>Move a lane</td></tr>
<tr><td>Right-click, Delete</td><td>Switch lanes off</td></tr>
<tr><td>Arrows</td><td>Move the cursor</td></tr>
<tr><td>Backspace</td><td>Take back the last lane</td></tr>
<tr><td>N, Shift + N</td><td>Choose the next lane</td></tr>
<tr><td>C</td><td>Continue the pattern</td></tr>
<tr><td>Middle button</td><td>Pan the Array view</td></tr>
<tr><th align=left colspan=2><br>Presenting</th></tr>
<tr><td>Page Down, →, Space&nbsp;&nbsp;</td><td>Reveal; go to the next slide, wavefront or barrier</td></tr>
<tr><td>Page Up, ←</td><td>Go back</td></tr>
<tr><td>B, full stop</td><td>Hide or show the answer</td></tr>
<tr><td>Esc</td><td>Leave</td></tr>
</table>)";

/// Shows what the mouse and keys do in the picture, since no menu lists that.
void showKeys(QWidget& window) {
  openDialog(new QMessageBox(QMessageBox::NoIcon, "Keys and Gestures", keysTable, QMessageBox::Close, &window));
}

void showAbout(QWidget& window) {
  auto* about = new QMessageBox(
      QMessageBox::NoIcon, "About Bankscope",
      "<h3>Bankscope " + QApplication::applicationVersion() +
          "</h3><p>See how CUDA shared memory serves a warp.</p>"
          "<p>Built with Qt, QCustomPlot and QScintilla. The last two are under the GNU General Public "
          "License, version 3. This program is under that version or any later one. What you export is yours.</p>",
      QMessageBox::Close, &window);
  about->setIconPixmap(QApplication::windowIcon().pixmap(64));
  openDialog(about);
}

void exportFigure(MainWindow& window) {
  if (!window.session().analysis()) return;
  const std::span<const Measurement> measurements = window.measuring().measurements();
  ExportExtras extras{.sweepScope = window.measuring().sweepScope(),
                      .measurements = {measurements.begin(), measurements.end()}};
  if (const auto& parameter = window.measuring().sweeper().parameter()) extras.variation = parameter->variation;
  if (const auto& pinned = window.workspace().picture().pinned(); pinned && pinned->request) {
    extras.pinned = ExportExtras::Pinned{pinned->analysis, *pinned->request};
  }
  openDialog(new ExportDialog(window.session(), &window, extras));
}

class Commands {
 public:
  Commands(MainWindow& window, QMenu& lessons)
      : window_(window), export_(new QMenu("&Export", &window)), readingSwitch_(new ReadingSwitch(window.session())) {
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addStepMenu();
    addGpuMenu();
    window.menuBar()->addMenu(&lessons);
    addHelpMenu();
    // The keys must work while presenting too, when the menu bar is hidden.
    for (const QAction* title : window.menuBar()->actions()) window.addActions(title->menu()->actions());
    window.addActions(export_->actions());
    for (QAction* action : window.actions()) {
      if (platform::takesKey(action->shortcut())) action->setShortcut({});
    }
  }

  QWidget* makeTopBar(QMenu& lessons) const {
    auto* bar = new ShrinkingBar;
    bar->setObjectName("topBar");
    QBoxLayout* row = makeRow(bar, {12, 5, 12, 9}, 8);
    QWidget* lessonsButton = makeMenuButton("Lessons", &lessons);
    QWidget* open = makeButton(*open_);
    QWidget* save = makeButton(*save_);
    QWidget* exportButton = makeMenuButton("Export", export_);
    QWidget* present = makeButton(*present_);
    for (QWidget* button : {lessonsButton, open, save, exportButton, present}) row->addWidget(button);
    // The menus have all of these too.
    bar->setOptional({present, exportButton, lessonsButton, open, save});
    row->addStretch(1);
    row->addWidget(new LaunchChoices(window_.session()));
    row->addStretch(3);
    row->addWidget(readingSwitch_);
    row->addSpacing(8);
    QPushButton* run = makeButton(window_.gpuActions().run, {}, Look::Primary);
    run->setMinimumWidth(150);
    auto* choices = new QMenu(bar);
    choices->addActions({&window_.gpuActions().timeRequests, &window_.gpuActions().timeKernel});
    QPushButton* choose = makeMenuButton({}, choices, Look::Primary);
    choose->setText("▾");
    choose->setAccessibleName("What to run on the GPU");
    choose->setToolTip(choose->accessibleName());
    choose->setStyleSheet(
        "padding-left: 7px; padding-right: 7px; border-top-left-radius: 0; border-bottom-left-radius: 0");
    run->setStyleSheet("border-top-right-radius: 0; border-bottom-right-radius: 0");
    QBoxLayout* split = makeRow(nullptr, {}, 1);
    split->addWidget(run);
    split->addWidget(choose);
    row->addLayout(split);
    return bar;
  }

 private:
  QAction* add(QMenu* menu, const QString& text, const QKeySequence& keys, std::function<void()> run) {
    QAction* action = makeAction(text, keys, &window_, std::move(run));
    menu->addAction(action);
    return action;
  }

  void addFileMenu() {
    MainWindow& window = window_;
    Document& document = window.document();
    QMenu* menu = window.menuBar()->addMenu("&File");
    add(menu, "&New", QKeySequence::New, [&window] { window.openBlank(); });
    open_ = add(menu, "&Open…", QKeySequence::Open, [&document] { document.chooseAndOpen(); });
    open_->setIconText("Open");
    menu->addMenu(makeLiveMenu("Open &Recent", menu, [&document](QMenu& recent) {
      for (const QString& path : preferences::recentFiles()) {
        if (std::error_code gone; !std::filesystem::exists(nativePath(path), gone)) continue;
        recent.addAction(plainMenuText(QFileInfo(path).fileName()), [&document, path] { document.open(path); })
            ->setToolTip(plainTooltip(path));
      }
      if (recent.isEmpty()) recent.addAction("None yet")->setEnabled(false);
    }));
    add(menu, "Open Lin&k…", {}, [&window] { askForLink(window); });
    add(menu, "Open &Profile…", Qt::CTRL | Qt::SHIFT | Qt::Key_P, [&window] { window.workspace().profile().choose(); });
    menu->addSeparator();
    save_ = add(menu, "&Save", QKeySequence::Save, [&document] { document.save(); });
    add(menu, "Save &As…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, [&document] { document.saveAs(); });
    add(menu, "&Launch Script", Qt::CTRL | Qt::Key_L, [&document] { document.openLaunchScript(); });
    add(export_, "&Figure…", Qt::CTRL | Qt::Key_E, [&window] { exportFigure(window); });
    add(export_, "&Copy Figure", Qt::CTRL | Qt::SHIFT | Qt::Key_C, [&window] { copyFigure(window.session()); });
    add(export_, "Copy &Link", Qt::CTRL | Qt::SHIFT | Qt::Key_L, [&window] { copyLink(window); });
    export_->addAction(&window.gpuActions().exportCuda);
    menu->addMenu(export_);
    if (platform::host().quits) {
      menu->addSeparator();
      add(menu, "&Close", Qt::CTRL | Qt::Key_W, [&window] {
        if (!window.workspace().script().tabs().closeFrontHeader()) window.close();
      });
      add(menu, "&Quit", Qt::CTRL | Qt::Key_Q, MainWindow::quit)->setMenuRole(QAction::QuitRole);
    }
    FileTabs& tabs = window.workspace().script().tabs();
    QObject::connect(&document, &Document::stateChanged, &tabs,
                     [&tabs, &document] { tabs.setScriptModified(document.isScriptModified()); });
  }

  void addEditMenu() {
    ScriptPanel& script = window_.workspace().script();
    const FileTabs& tabs = script.tabs();
    QMenu* menu = window_.menuBar()->addMenu("&Edit");
    add(menu, "&Undo", QKeySequence::Undo, [&tabs] { tabs.frontEditor().undo(); });
    add(menu, "&Redo", {}, [&tabs] {
      tabs.frontEditor().redo();
    })->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu->addSeparator();
    add(menu, "Cu&t", QKeySequence::Cut, [&tabs] { tabs.frontEditor().cut(); });
    add(menu, "&Copy", QKeySequence::Copy, [&tabs] {
      // A read-only text widget, such as a lesson's, leaves this shortcut to the menu, so copy from it here.
      if (auto* lesson = qobject_cast<QTextEdit*>(QApplication::focusWidget())) {
        lesson->copy();
      } else if (const auto* code = dynamic_cast<MachineCodeList*>(QApplication::focusWidget())) {
        code->copy();
      } else {
        tabs.frontEditor().copy();
      }
    });
    add(menu, "&Paste", QKeySequence::Paste, [&tabs] { tabs.frontEditor().paste(); });
    add(menu, "Select &All", QKeySequence::SelectAll, [&script] { script.showSource().selectAll(); });
    menu->addSeparator();
    addSearchCommands(menu);
    menu->addSeparator();
    add(menu, "Switch Between &Script and Picture", Qt::Key_F6, [&script, &picture = window_.workspace().picture()] {
      (script.frontPage().hasFocus() ? picture : script.frontPage()).setFocus();
    });
    menu->addSeparator();
    if (!platform::pageAddress())
      add(menu, "Address for &Links…", {}, [&window = window_] { askForPageAddress(window); });
    if (!platform::host().runsPrograms) return;
    add(menu, "C&ompiler Preferences…", Qt::CTRL | Qt::Key_Comma, [&window = window_] {
      openDialog(new CompilerDialog(window.session(), &window));
    })->setMenuRole(QAction::PreferencesRole);
  }

  void addSearchCommands(QMenu* menu) {
    ScriptPanel& script = window_.workspace().script();
    const auto addToSource = [&](const QString& text, const QKeySequence& keys, std::function<void(FindBar&)> run) {
      add(menu, text, keys, [&script, run = std::move(run)] {
        if (&script.frontPage() != &script.tabs().frontEditor()) script.showSource();
        run(script.findBar());
      });
    };
    addToSource("&Find…", Qt::CTRL | Qt::Key_F, [](FindBar& bar) { bar.startFinding(false); });
    addToSource("Find &Next", Qt::Key_F3, [](FindBar& bar) { bar.findAgain(true); });
    addToSource("Find Pre&vious", Qt::SHIFT | Qt::Key_F3, [](FindBar& bar) { bar.findAgain(false); });
    addToSource("R&eplace…", Qt::CTRL | Qt::Key_H, [](FindBar& bar) { bar.startFinding(true); });
    addToSource("&Go to Line…", Qt::CTRL | Qt::Key_G, [](FindBar& bar) { bar.startGoingToLine(); });
    add(menu, "Toggle Co&mment", Qt::CTRL | Qt::Key_Slash, [&script] { script.showSource().toggleComment(); });
  }

  void addEditorViewCommands(QMenu* menu) {
    ScriptPanel& script = window_.workspace().script();
    add(menu, "&Next File", Qt::CTRL | Qt::Key_Tab, [&script] { script.tabs().step(1); });
    add(menu, "Previous &File", Qt::CTRL | Qt::SHIFT | Qt::Key_Tab, [&script] { script.tabs().step(-1); });
    // On many keyboards the plus sign needs Shift, and shares its key with the equals sign.
    add(menu, "&Larger Text", {}, [&script] {
      script.zoom(1);
    })->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    add(menu, "&Smaller Text", Qt::CTRL | Qt::Key_Minus, [&script] { script.zoom(-1); });
    add(menu, "&Usual Text Size", Qt::CTRL | Qt::Key_0, [&script] { script.resetZoom(); });
  }

  void addViewMenu() {
    MainWindow& window = window_;
    Session& session = window.session();
    QMenu* menu = window.menuBar()->addMenu("&View");
    for (int index = 0; index < viewTitles().size(); ++index) {
      add(menu, viewTitles().at(index), QKeySequence(QString("Ctrl+%1").arg(index + 1)),
          [&session, index] { session.setView(static_cast<ViewKind>(index)); });
    }
    menu->addActions({&readingSwitch_->action(), &window.workspace().script().machineCodeAction()});
    menu->addSeparator();
    menu->addActions({&window.workspace().picture().drawAction(), &window.workspace().picture().pinAction()});
    menu->addSeparator();
    addEditorViewCommands(menu);
    menu->addSeparator();
    QAction* dark = makeToggle("Dark &Theme", Qt::CTRL | Qt::Key_T, &window,
                               [&session](bool on) { session.setTheme(on ? ThemeKind::Dark : ThemeKind::Light); });
    dark->setChecked(session.theme().kind == ThemeKind::Dark);
    QObject::connect(dark, &QAction::triggered, &session, [&session] { preferences::setTheme(session.theme().kind); });
    QObject::connect(&session, &Session::themeChanged, dark,
                     [&session, dark] { dark->setChecked(session.theme().kind == ThemeKind::Dark); });
    menu->addActions({&window.workspace().chartsAction(), dark});
    present_ = add(menu, "P&resent", {}, [&window] { window.setPresenting(!window.isPresenting()); });
    // Presentation remotes send one or the other of these keys to start a talk.
    present_->setShortcuts({Qt::Key_F5, Qt::SHIFT | Qt::Key_F5});
  }

  void addStepMenu() {
    const PicturePanel& picture = window_.workspace().picture();
    QMenu* menu = window_.menuBar()->addMenu("&Step");
    menu->addActions(
        {&picture.stepper().backAction(), &picture.stepper().forwardAction(), &picture.stepper().playAction()});
    menu->addSeparator();
    menu->addActions(picture.chooser().requestActions());
  }

  void addGpuMenu() {
    GpuActions& gpu = window_.gpuActions();
    QMenu* menu = window_.menuBar()->addMenu("&GPU");
    menu->addActions({&gpu.run, &gpu.timeKernel, &gpu.check, &gpu.settings});
    menu->addSeparator();
    menu->addActions({&gpu.openResults, &gpu.saveResults});
  }

  void addHelpMenu() {
    MainWindow& window = window_;
    QMenu* menu = window.menuBar()->addMenu("&Help");
    add(menu, "&Keys and Gestures", Qt::Key_F1, [&window] { showKeys(window); });
    add(menu, "&Glossary", {}, [&window] { showGlossary(window); });
    add(menu, "&About Bankscope", {}, [&window] { showAbout(window); })->setMenuRole(QAction::AboutRole);
  }

  MainWindow& window_;
  QMenu* export_;
  ReadingSwitch* readingSwitch_;
  QAction* open_ = nullptr;
  QAction* save_ = nullptr;
  QAction* present_ = nullptr;
};

}  // namespace

QWidget* installCommands(MainWindow& window, QMenu& lessons) { return Commands(window, lessons).makeTopBar(lessons); }

}  // namespace bankscope
