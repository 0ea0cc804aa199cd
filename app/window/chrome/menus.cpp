#include "window/chrome/menus.h"

#include <QMenu>

#include "window/chrome/plain_text.h"

namespace bankscope {
namespace {

QAction* makeBareAction(const QString& text, const QKeySequence& keys, QWidget* owner) {
  auto* action = new QAction(text, owner);
  action->setShortcut(keys);
  return action;
}

}  // namespace

void fillOnOpening(QMenu& menu, std::function<void(QMenu&)> fill) {
  QObject::connect(&menu, &QMenu::aboutToShow, &menu, [&menu, fill = std::move(fill)] {
    menu.clear();
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    fill(menu);
  });
}

QMenu* makeLiveMenu(const QString& title, QWidget* parent, std::function<void(QMenu&)> fill) {
  auto* menu = new QMenu(title, parent);
  menu->setToolTipsVisible(true);
  fillOnOpening(*menu, std::move(fill));
  return menu;
}

QAction* addOption(QMenu& menu, const QString& text, bool chosen, std::function<void()> choose) {
  QAction* option = menu.addAction(plainMenuText(text), &menu, std::move(choose));
  option->setCheckable(chosen);
  option->setChecked(chosen);
  return option;
}

QAction* makeAction(const QString& text, const QKeySequence& keys, QWidget* owner, std::function<void()> run) {
  QAction* action = makeBareAction(text, keys, owner);
  QObject::connect(action, &QAction::triggered, owner, std::move(run));
  return action;
}

QAction* makeToggle(const QString& text, const QKeySequence& keys, QWidget* owner, std::function<void(bool)> set) {
  QAction* action = makeBareAction(text, keys, owner);
  action->setCheckable(true);
  QObject::connect(action, &QAction::toggled, owner, std::move(set));
  return action;
}

}  // namespace bankscope
