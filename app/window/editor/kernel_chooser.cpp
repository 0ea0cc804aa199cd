#include "window/editor/kernel_chooser.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QListView>
#include <QStringListModel>
#include <algorithm>

#include "figure/theme.h"
#include "window/chrome/widgets.h"

namespace bankscope {

KernelChooser::KernelChooser(const std::vector<std::string>& kernels, const std::string& present, QWidget* parent,
                             std::function<void(const std::string&)> choose)
    : QDialog(parent),
      search_(new QLineEdit),
      matches_(new QStringListModel(this)),
      list_(new QListView),
      name_(makeParagraph({}, Look::Muted)),
      count_(makeLabel({}, Look::Muted)),
      open_(makeButton("Choose", Look::Primary)) {
  for (const std::string& kernel : kernels) all_ << qtText(kernel);
  setWindowTitle("Choose a kernel");
  setLook(*search_, Look::Plain);
  search_->setAccessibleName("Search");
  search_->setPlaceholderText("Parts of the name, such as gemm 128");
  list_->setAccessibleName("Kernels");
  list_->setObjectName("kernels");
  list_->setModel(matches_);
  list_->setFont(codeFont(13));
  list_->setUniformItemSizes(true);
  list_->setEditTriggers(QListView::NoEditTriggers);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  // The instances of a template differ at the end of their names.
  list_->setTextElideMode(Qt::ElideMiddle);
  list_->setFocusPolicy(Qt::NoFocus);
  name_->setFont(codeFont(12));
  name_->setAlignment(Qt::AlignTop);
  name_->setTextInteractionFlags(Qt::NoTextInteraction);
  name_->setFixedHeight(3 * name_->fontMetrics().lineSpacing());
  count_->setAccessibleName("Matches");
  open_->setDefault(true);
  QPushButton* cancel = makeButton("Cancel");

  QBoxLayout* buttons = makeRow(nullptr, {}, 8);
  buttons->addWidget(count_, 1);
  buttons->addWidget(cancel);
  buttons->addWidget(open_);
  QBoxLayout* column = makeColumn(this, {18, 18, 18, 16}, 10);
  column->addWidget(search_);
  column->addWidget(list_, 1);
  column->addWidget(name_);
  column->addLayout(buttons);
  resize(820, 520);

  connect(search_, &QLineEdit::textChanged, this, &KernelChooser::filter);
  connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this, &KernelChooser::showChosenName);
  connect(list_, &QListView::doubleClicked, this, &QDialog::accept);
  connect(open_, &QPushButton::clicked, this, &QDialog::accept);
  connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
  connect(this, &QDialog::accepted, this,
          [this, choose = std::move(choose)] { choose(list_->currentIndex().data().toString().toStdString()); });
  filter();
  if (const qsizetype row = all_.indexOf(qtText(present)); row >= 0) list_->setCurrentIndex(matches_->index(row));
  search_->setFocus();
}

void KernelChooser::filter() {
  const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
  QStringList found = all_;
  for (const QString& word : words) found = found.filter(word, Qt::CaseInsensitive);
  matches_->setStringList(found);
  list_->setCurrentIndex(matches_->index(0));
  open_->setEnabled(!found.isEmpty());
  count_->setText((words.isEmpty() ? "" : groupedNumber(found.size()) + " of ") + groupedNumber(all_.size()) +
                  " kernels");
  showChosenName();
}

void KernelChooser::showChosenName() {
  // A name has few spaces, so it is given a place to break after each character.
  QString name;
  const QFontMetrics metrics = name_->fontMetrics();
  const QString whole = list_->currentIndex().data().toString();
  const bool isCut = list_->fontMetrics().horizontalAdvance(whole) > width() - 70;
  for (const QChar each : metrics.elidedText(isCut ? whole : "", Qt::ElideMiddle, 3 * (width() - 60))) {
    name.append(each).append(u'\u200B');
  }
  name_->setText(name);
}

void KernelChooser::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
    const int rows = (key == Qt::Key_PageUp || key == Qt::Key_PageDown) ? 10 : 1;
    const int row = list_->currentIndex().row() + (key == Qt::Key_Up || key == Qt::Key_PageUp ? -rows : rows);
    list_->setCurrentIndex(matches_->index(std::clamp(row, 0, std::max(matches_->rowCount() - 1, 0))));
  } else {
    QDialog::keyPressEvent(event);
  }
}

}  // namespace bankscope
