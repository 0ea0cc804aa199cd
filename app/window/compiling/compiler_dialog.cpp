#include "window/compiling/compiler_dialog.h"

#include <QApplication>
#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>

#include "toolchain/tools.h"
#include "window/chrome/widgets.h"
#include "window/main_window.h"
#include "window/platform/files.h"

namespace bankscope {

CompilerDialog::CompilerDialog(const Session& session, QWidget* parent)
    : QDialog(parent),
      form_(new QFormLayout),
      enabled_(new QCheckBox("Compile kernels in the background, for exact counts")),
      nvcc_(addField("nvcc", session.compilerSettings().nvcc, "empty to look for it", "nvcc (nvcc*);;All files (*)")),
      options_(
          addField("More options", session.compilerSettings().options, "such as -I /opt/cutlass/include -DNDEBUG")),
      compileCommands_(addField("Compile commands", session.compilerSettings().compileCommands,
                                "a project's compile_commands.json", "JSON (*.json);;All files (*)")),
      tools_(makeParagraph()) {
  setWindowTitle("Compiler preferences");
  enabled_->setAccessibleName("Compile");
  enabled_->setChecked(session.compilerSettings().enabled);
  tools_->setAccessibleName("Tools");
  tools_->setAlignment(Qt::AlignTop);
  tools_->setMinimumHeight(10 * fontMetrics().height());
  form_->setSpacing(10);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);

  QBoxLayout* column = makeColumn(this, {18, 18, 18, 16}, 14);
  column->addWidget(enabled_);
  column->addLayout(form_);
  column->addWidget(tools_, 1);
  column->addWidget(makeParagraph(
      "Compiling needs no GPU. These preferences hold for every file, and no file can change them.", Look::Muted));
  column->addWidget(buttons);
  resize(660, 380);

  connect(nvcc_, &QLineEdit::textChanged, this, &CompilerDialog::showTools);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(this, &QDialog::accepted, this, [this] {
    entered().save();
    for (QWidget* top : QApplication::topLevelWidgets()) {
      if (auto* window = dynamic_cast<MainWindow*>(top)) window->session().setCompilerSettings(entered());
    }
  });
  showTools();
}

QLineEdit* CompilerDialog::addField(const QString& name, const QString& text, const QString& hint,
                                    const QString& fileFilter) {
  auto* field = new QLineEdit(text);
  setLook(*field, Look::Plain);
  field->setAccessibleName(name);
  field->setPlaceholderText(hint);
  QBoxLayout* row = makeRow(nullptr, {}, 8);
  row->addWidget(field, 1);
  form_->addRow(name, row);
  if (fileFilter.isEmpty()) return field;

  QPushButton* browse = makeButton("Browse…");
  browse->setAutoDefault(false);
  row->addWidget(browse);
  connect(browse, &QPushButton::clicked, this, [this, field, name, fileFilter] {
    platform::chooseFileToOpen(this, {name, field->text(), fileFilter},
                               [field](const QString& path) { field->setText(path); });
  });
  return field;
}

CompilerSettings CompilerDialog::entered() const {
  return {enabled_->isChecked(), nvcc_->text().trimmed(), options_->text().trimmed(),
          compileCommands_->text().trimmed()};
}

void CompilerDialog::showTools() {
  using enum toolchain::Tool;
  QStringList found;
  QStringList missing;
  for (const toolchain::Tool tool : {Nvcc, Nvdisasm, Cuobjdump}) {
    const auto path = toolchain::findTool(tool, entered().tools().nvcc);
    if (path) {
      found << "✓ " + qtText(path->string());
    } else {
      missing << qtText(path.error().message) + (tool == Cuobjdump ? ". Only programs and libraries need it." : ".");
    }
  }
  // A wrong path gives the same message for each tool, and a missing toolkit three that are much alike.
  if (found.isEmpty()) missing.resize(1);
  setLook(*tools_, toolchain::whyCannotCompile(entered().tools().nvcc) ? Look::ErrorBanner : Look::NoteBanner);
  tools_->setText((QStringList(found.join('\n')) + missing).join("\n\n").trimmed());
}

}  // namespace bankscope
