#include "figure/alt_text.h"

#include "figure/heading.h"
#include "figure/lanes.h"
#include "figure/views/lane_bits.h"

namespace bankscope {
namespace {

QString frameOf(ViewKind view, const Scene& scene) {
  if (showsCopy(view, scene))
    return "Diagram of lines of global memory beside rows of shared memory, with a curve for each wavefront";
  switch (view) {
    case ViewKind::Wavefronts:
    case ViewKind::Timeline:
      return QStringLiteral("Diagram of a warp's lanes above %1 banks, with a row for each wavefront")
          .arg(scene.arch.banks);
    case ViewKind::Memory:
      return QStringLiteral("Diagram of rows of shared memory under %1 banks").arg(scene.arch.banks);
    case ViewKind::Array:
      return "Table of an array's elements and their banks, with a warp's lanes on top";
    case ViewKind::Bits:
      break;
  }
  return "Table of each lane's address in binary, split into row, bank and byte";
}

QString wavefrontSentence(const Wavefront& wavefront, std::size_t number) {
  return QStringLiteral("Wavefront %1 serves %2.").arg(number).arg(namedLanes(wavefront.lanes()));
}

QString wavefrontSentences(const Scene& scene) {
  constexpr std::size_t mostListed = 4;
  const std::vector<const Wavefront*> wavefronts = wavefrontsOf(scene.schedule);
  QStringList sentences;
  for (std::size_t i = 0; i < wavefronts.size(); ++i) {
    if (wavefronts.size() <= mostListed || i < 2 || i + 1 == wavefronts.size()) {
      sentences << wavefrontSentence(*wavefronts[i], i + 1);
    }
  }
  return sentences.join(u' ');
}

QString bitSentence(const Scene& scene) {
  const auto effects = views::effectsOfLaneBits(scene);
  QStringList failing;
  for (int bit = 0; bit < views::laneBits; ++bit) {
    if (views::causesConflict(effects[bit])) failing << QString::number(bit);
  }
  if (failing.isEmpty()) return "No lane bit causes a conflict.";
  return "Lane bits that fail to reach the bank bits: " + failing.join(", ") + ".";
}

QString bankSentence(const Scene& scene) {
  int used = 0;
  for (int bank = 0; bank < scene.arch.banks; ++bank) used += lanesInBank(scene, bank) != 0 ? 1 : 0;
  return QStringLiteral("The lanes fall in %1 of the %2 banks.").arg(used).arg(scene.arch.banks);
}

}  // namespace

QString altTextOf(ViewKind view, const Scene& scene, AnswerMode answerMode, std::optional<int> served) {
  const QString frame = frameOf(view, scene) + " (" + captionOf(scene, answerMode).replace(" · ", "; ") + ").";
  if (!showsAnswer(answerMode)) return frame + " The answer is left blank.";
  const std::vector<const Wavefront*> wavefronts = wavefrontsOf(scene.schedule);
  if (served && *served > 0 && std::cmp_less_equal(*served, wavefronts.size())) {
    return frame + u' ' + wavefrontSentence(*wavefronts[*served - 1], *served);
  }
  if (view == ViewKind::Wavefronts || showsCopy(view, scene)) return frame + u' ' + wavefrontSentences(scene);
  return frame + u' ' + (view == ViewKind::Bits ? bitSentence(scene) : bankSentence(scene));
}

}  // namespace bankscope
