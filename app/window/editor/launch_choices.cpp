#include "window/editor/launch_choices.h"

#include <QLineEdit>
#include <QMenu>
#include <QRegularExpression>
#include <ranges>

#include "edit/settings.h"
#include "model/evidence.h"
#include "window/chrome/menus.h"
#include "window/chrome/widgets.h"

namespace bankscope {

std::optional<Dim3> shapeFrom(const QString& text) {
  static const QRegularExpression shape(R"(^\s*(\d{1,9})(?:[\s,*xX×]+(\d{1,9}))?(?:[\s,*xX×]+(\d{1,9}))?[\s?]*$)");
  const QRegularExpressionMatch match = shape.match(text);
  if (!match.hasMatch()) return std::nullopt;
  const auto part = [&](int index) { return match.hasCaptured(index) ? match.captured(index).toUInt() : 1U; };
  return Dim3{part(1), part(2), part(3)};
}

LaunchChoices::LaunchChoices(Session& session)
    : session_(session),
      gpu_(makeMenuButton("GPU", makeLiveMenu("GPU", this, [this](QMenu& menu) { fillGpus(menu); }))),
      block_(new QLineEdit) {
  gpu_->setMinimumWidth(150);
  setLook(*block_, Look::Plain);
  block_->setAccessibleName("Block");
  block_->setAlignment(Qt::AlignCenter);
  block_->setFixedWidth(100);

  QBoxLayout* row = makeRow(this, {}, 10);
  row->addWidget(makeLabel("GPU", Look::Muted));
  row->addWidget(gpu_);
  row->addSpacing(10);
  row->addWidget(makeLabel("Block", Look::Muted));
  row->addWidget(block_);
  // Enter confirms a guess as it stands. Leaving the field does not.
  connect(block_, &QLineEdit::returnPressed, this, [this] {
    if (block_->text().endsWith('?')) block_->setModified(true);
  });
  connect(block_, &QLineEdit::editingFinished, this, &LaunchChoices::applyBlock);
  connect(&session, &Session::analysed, this, &LaunchChoices::refresh);
}

void LaunchChoices::refresh() {
  const Launch& launch = session_.analysis()->launch();
  const Arch& arch = launch.arch;
  setMenuButtonText(*gpu_, qtText(arch.family) + " · " + qtText(smName(arch.capability)) +
                               (arch.bankBytes == 8 ? " · 8-byte banks" : ""));
  gpu_->setToolTip(plainTooltip(qtText(evidenceNote(arch))));
  block_->setToolTip(launch.isBlockGuessed ? "The block is a guess. Press Enter to confirm it, or type another"
                                           : "Threads in a block, such as 256 or 32 × 8");
  if (!block_->isModified()) block_->setText(qtText(shapeText(launch.block)) + (launch.isBlockGuessed ? " ?" : ""));
}

void LaunchChoices::fillGpus(QMenu& menu) {
  QMenu* family = nullptr;
  for (const Arch& arch : allArchs() | std::views::reverse) {
    if (!family || family->title() != qtText(arch.family)) family = menu.addMenu(qtText(arch.family));
    const QString name = qtText(smName(arch.capability));
    addGpu(*family, arch, name + '\t' + qtText(arch.cards));
    if (const Arch wide = withBankBytes(arch, 8); wide != arch) addGpu(*family, wide, name + "\t8-byte banks");
  }
}

void LaunchChoices::addGpu(QMenu& menu, const Arch& arch, const QString& text) {
  const Arch& present = session_.analysis() ? session_.analysis()->launch().arch : defaultArch();
  const bool chosen = arch.capability == present.capability && arch.bankBytes == present.bankBytes;
  addOption(menu, text, chosen, [this, arch] {
    session_.edit([=](std::string_view script, const Analysis& now) { return setArch(script, now.outline, arch); });
  });
}

void LaunchChoices::applyBlock() {
  if (!block_->isModified()) return;
  block_->setModified(false);
  if (const std::optional<Dim3> shape = shapeFrom(block_->text())) {
    session_.edit([=](std::string_view text, const Analysis& now) { return setBlock(text, now.outline, *shape); });
  } else {
    emit session_.notice("A block is one to three whole numbers, such as 256 or 32 × 8.");
    if (session_.analysis()) refresh();
  }
}

}  // namespace bankscope
