#include "window/platform/web/text_input.h"

#include <QApplication>
#include <QClipboard>
#include <QInputMethod>
#include <QKeyEvent>
#include <QLabel>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QScopedValueRollback>
#include <QTextEdit>
#include <QWidget>

#include <Qsci/qsciscintillabase.h>
#include <QtGui/private/qguiapplication_p.h>
#include <emscripten/bind.h>
#include <qpa/qplatformclipboard.h>
#include <qpa/qplatformintegration.h>
#include <qpa/qwindowsysteminterface.h>

#include "window/platform/web/page.h"

namespace bankscope::platform {
namespace {

bool isPasting = false;

void sendToFocus(QEvent& event) {
  if (QWidget* focus = QApplication::focusWidget()) QApplication::sendEvent(focus, &event);
}

/// This is for text that comes without keys of its own, from a dead key, an input method or a touch screen.
void typeText(const std::string& text) {
  QInputMethodEvent event;
  event.setCommitString(QString::fromStdString(text));
  sendToFocus(event);
}

/// Without a text, it pastes what was last copied in the program.
void pasteText(const emscripten::val& text) {
  const QScopedValueRollback pasting(isPasting, true);
  if (text.isString() && QString::fromEcmaString(text) != QApplication::clipboard()->text()) {
    auto* data = new QMimeData;
    data->setText(QString::fromEcmaString(text));
    // The browser's form of this function would write the text back to the system, over its other formats.
    // NOLINTNEXTLINE(bugprone-parent-virtual-call)
    QGuiApplicationPrivate::platformIntegration()->clipboard()->QPlatformClipboard::setMimeData(data);
  }
  QKeyEvent key(QEvent::KeyPress, Qt::Key_V, Qt::ControlModifier);
  sendToFocus(key);
}

/// Returns where the caret is on the page, or null if the focus is not in a text.
emscripten::val caretPlace() {
  const QWidget* focus = QApplication::focusWidget();
  if (focus == nullptr || !focus->testAttribute(Qt::WA_InputMethodEnabled)) return emscripten::val::null();
  const QPoint point = focus->mapToGlobal(focus->inputMethodQuery(Qt::ImCursorRectangle).toRect().topLeft());
  return emscripten::val::array(std::vector{point.x(), point.y()});
}

/// A press on selected text would start a drag, which waits in an event loop of its own and so would hang the page.
/// This drops the selection first, so that the press starts a new one.
class DragPreventer final : public QObject {
 public:
  using QObject::QObject;

  bool eventFilter(QObject* target, QEvent* event) override {
    if (event->type() != QEvent::MouseButtonPress) return false;
    const auto& press = static_cast<const QMouseEvent&>(*event);
    if (press.button() != Qt::LeftButton || press.modifiers().testFlag(Qt::ShiftModifier)) return false;
    if (auto* label = qobject_cast<QLabel*>(target); label != nullptr && label->hasSelectedText())
      label->setSelection(0, 0);
    const auto* area = qobject_cast<QAbstractScrollArea*>(target->parent());
    if (area == nullptr || area->viewport() != target) return false;
    deselect(qobject_cast<QTextEdit*>(target->parent()));
    deselect(qobject_cast<QPlainTextEdit*>(target->parent()));
    if (const auto* editor = qobject_cast<const QsciScintillaBase*>(area)) {
      editor->SendScintilla(QsciScintillaBase::SCI_SETEMPTYSELECTION,
                            editor->SendScintilla(QsciScintillaBase::SCI_GETCURRENTPOS));
    }
    return false;
  }

 private:
  static void deselect(auto* text) {
    if (text != nullptr && text->textCursor().hasSelection())
      text->setTextCursor(text->cursorForPosition(text->viewport()->mapFromGlobal(QCursor::pos())));
  }
};

/// A combo box's list closes as soon as Enter is announced, and Qt would then hand the key to the dialog under it.
class PopupEnterFilter final : public QObject {
 public:
  using QObject::QObject;

  bool eventFilter(QObject* /*target*/, QEvent* event) override {
    const bool hasPopup = QApplication::activePopupWidget() != nullptr;
    if (event->type() == QEvent::ShortcutOverride) hadPopup_ |= hasPopup;
    if (event->type() == QEvent::KeyRelease) hadPopup_ = false;
    return event->type() == QEvent::KeyPress && std::exchange(hadPopup_, false) && !hasPopup;
  }

 private:
  bool hadPopup_ = false;
};

/// On a page without https, Qt would hold Ctrl+C and Ctrl+X back for a clipboard event of its own.
void pressControlAnd(int key, bool withShift) {
  const Qt::KeyboardModifiers modifiers = Qt::ControlModifier | (withShift ? Qt::ShiftModifier : Qt::NoModifier);
  QWindowSystemInterface::handleKeyEvent<QWindowSystemInterface::SynchronousDelivery>(nullptr, QEvent::KeyPress, key,
                                                                                      modifiers);
}

EMSCRIPTEN_BINDINGS(textInput) {
  emscripten::function("pressControlAnd", pressControlAnd);
  emscripten::function("typeText", typeText);
  emscripten::function("pasteText", pasteText);
  emscripten::function("caretPlace", caretPlace);
}

}  // namespace

void connectTextInput() {
  qApp->installEventFilter(new DragPreventer(qApp));
  qApp->installEventFilter(new PopupEnterFilter(qApp));
  QObject::connect(QApplication::clipboard(), &QClipboard::dataChanged, qApp, [] {
    if (!isPasting) page().call<void>("copyText", QApplication::clipboard()->text().toEcmaString());
  });
}

}  // namespace bankscope::platform
