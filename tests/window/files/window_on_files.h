#pragma once

#include <QSettings>
#include <QTabBar>
#include <QTemporaryDir>
#include <QTest>

#include <gmock/gmock.h>

#include "support/files.h"
#include "window/editor/editor_marks.h"
#include "window/editor/file_tabs.h"
#include "window/editor/script_panel.h"
#include "window/headers/header_editor.h"
#include "window/support/window_driver.h"
#include "window/support/write_file.h"
#include "window/workspace.h"

namespace bankscope::test {

/// A folder of files, and a window on one of them.
class WindowOnFiles : public testing::Test {
 protected:
  void TearDown() override {
    user.reset();
    QSettings().clear();
  }

  std::string pathOf(const QString& name) const { return folder.filePath(name).toStdString(); }
  void write(const QString& name, std::string_view bytes) const { writeFile(folder.filePath(name), bytes); }
  std::string onDisk(const QString& name) const { return contentsOf(pathOf(name)); }
  void open(const QString& name) { user.emplace(io::WindowCall{.file = pathOf(name)}); }

  void control(Qt::Key key) { user->press(key, Qt::ControlModifier); }
  void goToLine(int line) {
    control(Qt::Key_G);
    user->type(QString::number(line));
    user->press(Qt::Key_Return);
  }
  /// In the editor that has the keyboard.
  void replaceAll(const QString& before, const QString& after) {
    control(Qt::Key_H);
    user->type(before);
    user->press(Qt::Key_Tab);
    control(Qt::Key_A);
    user->type(after);
    user->click("Replace all");
    user->press(Qt::Key_Escape);
  }

  std::vector<std::string> tabs() const {
    const auto& bar = user->find<QTabBar>("Code");
    std::vector<std::string> titles;
    for (int tab = 0; tab < bar.count(); ++tab) {
      if (bar.isTabVisible(tab)) titles.push_back(bar.tabText(tab).toStdString());
    }
    return titles;
  }
  std::string front() { return user->window().workspace().script().frontPage().accessibleName().toStdString(); }
  HeaderEditor& header() { return dynamic_cast<HeaderEditor&>(user->window().workspace().script().frontPage()); }
  int caretLine() {
    const CodeEditor& editor = user->window().workspace().script().tabs().frontEditor();
    return lineColumnAt(editor.bytes(), editor.caret()).line;
  }
  std::int64_t wavefronts() { return user->session().reading().report.totals.all().wavefronts; }

  QTemporaryDir folder;
  std::optional<WindowDriver> user;
};

}  // namespace bankscope::test
