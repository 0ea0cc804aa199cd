#include "window/links.h"

#include <QApplication>
#include <QClipboard>

#include "lessons/catalogue.h"
#include "window/chrome/widgets.h"
#include "window/exporting/shown_figure.h"
#include "window/main_window.h"
#include "window/picture/picture_panel.h"
#include "window/platform/host.h"
#include "window/preferences.h"
#include "window/workspace.h"

namespace bankscope {
namespace {

using LessonSource = io::LinkedLesson::Source;

constexpr auto addressKey = "links/address";

std::vector<std::vector<Lesson>> coursesOf(MainWindow& window, LessonSource source) {
  if (source == LessonSource::Course) return window.course().ownCourses();
  return {source == LessonSource::Lessons ? builtInLessons() : builtInExercises()};
}

io::LinkedLesson nameOfLesson(const Lesson& lesson) {
  if (lesson.folder == builtInLessons().front().folder) return {LessonSource::Lessons, lesson.name};
  if (lesson.folder == builtInExercises().front().folder) return {LessonSource::Exercises, lesson.name};
  return {LessonSource::Course, lesson.name};
}

/// Returns what would open the lesson, or nothing if there is no such lesson.
std::function<void()> lessonOpener(MainWindow& window, const io::LinkedLesson& wanted) {
  for (const std::vector<Lesson>& lessons : coursesOf(window, wanted.source)) {
    const auto index = static_cast<int>(std::ranges::find(lessons, wanted.name, &Lesson::name) - lessons.begin());
    if (index < std::ssize(lessons)) return [&window, lessons, index] { window.course().start(lessons, index); };
  }
  return {};
}

void showChoiceOf(Session& session, const io::Link& link) {
  if (link.view) session.setView(*link.view);
  if (link.request != RequestChoice{}) session.choose(link.request);
}

void askForAddressThen(MainWindow& window, const std::function<void()>& then) {
  askForText(&window, "Address for Links",
             "A link opens Bankscope in a browser. Give the address at which you or your teacher serve that page:",
             preferences::stored(addressKey).toString(), [&window, then](const QString& address) {
               if (const auto trial = io::addressOf({}, address.toStdString()); !trial) {
                 showError(&window, "That address was not taken.", asSentence(trial.error()));
                 return;
               }
               preferences::store(addressKey, address);
               then();
             });
}

void copyLinkAt(MainWindow& window, const QString& base) {
  Session& session = window.session();
  const io::Link link = linkTo(window, LinkUse::Share);
  const auto address = io::addressOf(link, base.toStdString());
  if (!address) {
    emit session.notice("No link was copied: " + qtText(address.error()) + ".");
    return;
  }
  QApplication::clipboard()->setText(qtText(*address));
  const bool lacksFiles = session.latest() && io::namesOtherFiles(*session.latest());
  const QString held = lacksFiles ? "It holds the script, but not the headers or data files that it names."
                                  : "It holds the whole script.";
  emit session.notice("Link copied. " + (link.lesson ? "It opens this lesson." : held));
}

}  // namespace

io::Link linkTo(MainWindow& window, LinkUse use) {
  const Session& session = window.session();
  const Lesson* lesson = window.course().lesson();
  // A page knows which lessons its other visitors have. The desktop trusts that a teacher's folder is served.
  if (lesson != nullptr && use == LinkUse::Share && platform::pageAddress() &&
      nameOfLesson(*lesson).source == LessonSource::Course && !window.course().cameWithPage(*lesson))
    lesson = nullptr;
  const bool isAsWritten = lesson != nullptr && lesson->script == session.text();
  if (isAsWritten && use == LinkUse::Share) return {.lesson = nameOfLesson(*lesson)};
  io::Link link{.view = session.view()};
  if (!isAsWritten) link.script = session.text();
  if (lesson != nullptr && use == LinkUse::Return) link.lesson = nameOfLesson(*lesson);
  if (session.isCurrent()) link.request = subjectOf(session).request;
  return link;
}

void copyLink(MainWindow& window) {
  if (window.session().isMachineCodeFile()) {
    emit window.session().notice("No link was copied: a link cannot hold machine code.");
    return;
  }
  const auto base = [] { return platform::pageAddress().value_or(preferences::stored(addressKey).toString()); };
  const auto copy = [&window, base] { copyLinkAt(window, base()); };
  base().isEmpty() ? askForAddressThen(window, copy) : copy();
}

void askForPageAddress(MainWindow& window) {
  askForAddressThen(window, [] {});
}

void openLink(MainWindow& window, std::string_view address) {
  const auto refuse = [&](const std::string& why) {
    showError(&window, "The link cannot be opened.", asSentence(why));
  };
  const auto link = io::linkIn(address);
  if (!link || (!link->script && !link->lesson)) {
    refuse(link ? "it holds no script and names no lesson" : link.error());
    return;
  }
  std::function<void()> open = [&window, link] { window.document().startText("Linked script", *link->script); };
  if (!link->script) open = lessonOpener(window, *link->lesson);
  if (!open) {
    refuse("there is no lesson '" + link->lesson->name + "' here");
    return;
  }
  window.document().leave([&window, open, link] {
    open();
    showChoiceOf(window.session(), *link);
    if (!link->draws) return;
    QAction& draw = window.workspace().picture().drawAction();
    QObject::connect(
        &window.session(), &Session::choiceChanged, &draw, [&draw] { draw.setChecked(true); },
        Qt::SingleShotConnection);
  });
}

void askForLink(MainWindow& window) {
  askForText(&window, "Open a Link", "Paste a link that Copy Link has made:", {},
             [&window](const QString& address) { openLink(window, address.toStdString()); });
}

void returnTo(MainWindow& window, const io::Link& link) {
  Document& document = window.document();
  const bool isRecovered = document.isModified();
  const std::optional<std::string> text = isRecovered ? window.session().text() : link.script;
  if (const auto openLesson = link.lesson ? lessonOpener(window, *link.lesson) : nullptr) {
    openLesson();
    if (text) window.session().setText(*text);
    if (isRecovered) document.markEditedByUser();
  } else if (text && *text != window.session().text()) {
    document.startText("Untitled", *text);
  }
  showChoiceOf(window.session(), link);
}

}  // namespace bankscope
