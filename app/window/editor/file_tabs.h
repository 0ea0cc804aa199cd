#pragma once

#include <QWidget>
#include <set>

#include "window/session.h"

class QMenu;
class QPushButton;
class QStackedLayout;
class QTabBar;

namespace bankscope {

class CodeEditor;
class HeaderEditor;

/// The pages of code, one at a time: the script first, then its open headers, and last the machine code. It opens the
/// headers that matter, and brings the one with a chosen access to the front.
class FileTabs : public QWidget {
  Q_OBJECT

 public:
  /// `corner` goes at the right end of the row of tabs.
  FileTabs(Session& session, CodeEditor& script, QWidget& machineCode, QWidget& corner);

  QWidget& frontPage() const;
  /// The editor in front, or the one that was there before the machine code.
  CodeEditor& frontEditor() const { return *frontEditor_; }
  const std::vector<HeaderEditor*>& headerEditors() const { return headers_; }

  void bringToFront(QWidget& page);
  /// Goes that many tabs to the right, and round at the end.
  void step(int tabs);
  /// Returns false if the page in front is no header.
  bool closeFrontHeader();

  void setScriptModified(bool isModified);
  /// While presenting there is no row of tabs.
  void setPresenting(bool presenting);

 signals:
  void frontChanged();
  void editorAdded(bankscope::CodeEditor* editor);

 private:
  void addHeader(const OpenHeaders::Header& header);
  void removeHeader(const OpenHeaders::Header& header);
  /// Returns null, and gives a notice if `isAsked`, when the file cannot be read.
  HeaderEditor* editorOf(const std::string& name, bool isAsked);
  void showHeader(const std::string& name, int line, int column);
  void closeHeader(HeaderEditor& editor);
  void startDocument();
  void followIncludes();
  void followChoice();
  void fillIncludes(QMenu& menu);
  void refreshRow();
  bool hasKeyboard() const;

  Session& session_;
  CodeEditor& script_;
  QWidget& machineCode_;
  QWidget* row_;
  QTabBar* tabs_;
  QPushButton* more_;
  QStackedLayout* pages_;
  std::vector<HeaderEditor*> headers_;
  CodeEditor* frontEditor_;
  /// The paths of the headers that the user has closed, which stay closed until they are asked for.
  std::set<std::string> dismissed_;
  /// Set until a document's first analysis has been shown.
  bool isOpening_ = false;
  bool isScriptModified_ = false;
  bool presenting_ = false;
};

}  // namespace bankscope
