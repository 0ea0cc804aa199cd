#include "window/measuring/check_dialog.h"

#include <QClipboard>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <sstream>

#include "figure/theme.h"
#include "io/check_report.h"
#include "window/chrome/widgets.h"

namespace bankscope {

CheckDialog::CheckDialog(const GpuSettings& settings, QWidget* parent) : QDialog(parent) {
  setWindowTitle("Check the model on this GPU");
  QLabel* verdict = makeParagraph("Timing patterns that tell the rules apart…", Look::NoteBanner);
  verdict->setAccessibleName("Verdict");
  auto* report = new QPlainTextEdit;
  report->setAccessibleName("Report");
  report->setReadOnly(true);
  report->setLineWrapMode(QPlainTextEdit::NoWrap);
  report->setFont(codeFont(12));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QPushButton* copy = makeButton("Copy report");
  copy->setEnabled(false);
  buttons->addButton(copy, QDialogButtonBox::ActionRole);

  QBoxLayout* column = makeColumn(this, {18, 18, 18, 16}, 12);
  column->addWidget(verdict);
  column->addWidget(report, 1);
  column->addWidget(buttons);
  resize(880, 520);

  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(copy, &QPushButton::clicked, this,
          [report] { QGuiApplication::clipboard()->setText(report->toPlainText()); });
  link_.run(settings, checkGpu, [verdict, report, copy](const GpuResult<GpuCheck>& check) {
    setLook(*verdict, check && check->verdict() == RuleVerdict::Followed ? Look::NoteBanner : Look::ErrorBanner);
    verdict->setText(check ? qtText(verdictOf(*check)) : paragraphOf(check.error()));
    if (!check) return;
    std::ostringstream text;
    io::printCheckReport(text, *check);
    report->setPlainText(qtText(text.view()));
    copy->setEnabled(true);
  });
}

}  // namespace bankscope
