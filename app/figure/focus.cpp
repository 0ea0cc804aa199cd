#include "figure/focus.h"

#include <set>

#include "figure/lanes.h"
#include "figure/text.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

constexpr int mostListedElements = 8;

QString rangeOf(const QString& noun, qint64 first, qint64 count) {
  if (count == 1) return QStringLiteral("%1 %2").arg(noun).arg(first);
  return QStringLiteral("%1s %2–%3").arg(noun).arg(first).arg(first + count - 1);
}

QString elementLine(const Scene& scene, Address element) {
  const BankRun banks = banksAt(scene, element);
  QString name = "outside every array";
  if (const SceneArray* array = scene.arrayAt(element)) {
    name = printable(elementNameAt(array->declared, element)) + (array->pads(element) ? " (padding)" : "");
  }
  return QStringList{name, rangeOf("byte", element, 1), rangeOf("word", element / scene.arch.bankBytes, banks.count),
                     rangeOf("bank", banks.first, banks.count)}
      .join(" · ");
}

QString servedLine(const Scene& scene, LaneMask lanes) {
  QStringList numbers;
  bool conflict = false;
  int number = 0;
  for (const Wavefront* wavefront : wavefrontsOf(scene.schedule)) {
    ++number;
    if ((wavefront->lanes() & lanes) == 0) continue;
    numbers << QString::number(number);
    conflict = conflict || wavefront->conflict;
  }
  const QString which = numbers.size() > 4 ? printable(counted(numbers.size(), "wavefront"))
                                           : (numbers.size() == 1 ? "wavefront " : "wavefronts ") + numbers.join(", ");
  return QStringLiteral("served in %1 of %2%3").arg(which).arg(number).arg(conflict ? ", with a conflict" : "");
}

QString unservedLine(const Scene& scene, const Focus& focus) {
  if (focus.element) return elementLine(scene, *focus.element);
  if (focus.bank) return QStringLiteral("bank %1 · no lane wants it").arg(*focus.bank);
  if (focus.lanes == 0) return {};
  const bool ignored = (focus.lanes & addressedLanes(scene.request.op)) == 0;
  return namedLanes(focus.lanes) +
         (ignored ? " · gives no address to " + printable(nameOf(scene.request.op)) : QStringLiteral(" · inactive"));
}

}  // namespace

LaneMask lanesIn(const Scene& scene, const Focus& focus) {
  if (focus.lanes != 0) return focus.lanes;
  if (focus.element) return lanesAt(scene, *focus.element);
  return focus.bank ? lanesInBank(scene, *focus.bank) : 0;
}

QString tooltipFor(const Scene& scene, const Focus& focus, AnswerMode answerMode) {
  const LaneMask lanes = lanesIn(scene, focus) & servedLanes(scene.request);
  if (lanes == 0) return unservedLine(scene, focus);

  std::set<Address> elements;
  for (const int lane : LanesOf(lanes)) elements.insert(scene.request.address[lane]);
  QStringList lines{namedLanes(lanes)};
  if (focus.bank && focus.lanes == 0 && !focus.element) lines[0].prepend(QStringLiteral("bank %1 · ").arg(*focus.bank));
  for (const Address element : elements) {
    if (lines.size() > mostListedElements) {
      lines << QStringLiteral("and %1 more").arg(elements.size() - mostListedElements);
      break;
    }
    const QString who = elements.size() == 1 ? QString() : namedLanes(lanesAt(scene, element) & lanes) + ": ";
    lines << who + elementLine(scene, element);
  }
  if (showsAnswer(answerMode)) lines << servedLine(scene, lanes);
  return lines.join(u'\n');
}

}  // namespace bankscope
