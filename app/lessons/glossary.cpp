#include "lessons/glossary.h"

#include <QRegularExpression>
#include <algorithm>
#include <array>

namespace bankscope {
namespace {

constexpr auto terms = std::to_array<Term>({
    {"thread", "One run of the kernel's code. All threads run the same code, each with its own number."},
    {"block", "A group of up to 1,024 threads that run on one multiprocessor and share its shared memory."},
    {"warp", "32 threads of a block that run each instruction together. Threads 0 to 31 are warp 0."},
    {"lane", "A thread's place in its warp, from 0 to 31. Thread 35 is lane 3 of warp 1."},
    {"shared memory", "A small, fast memory on the GPU's chip. All threads of a block can read and write it."},
    {"global memory", "The GPU's large, slow main memory, which holds a kernel's input and output."},
    {"word", "4 bytes of shared memory, the size of a float or an int. Word 0 is bytes 0 to 3."},
    {"bank", "One of the 32 parts of shared memory. Word w is in bank w % 32. A bank delivers one word at a time."},
    {"request", "One warp's run of one load or store. It has an address for each lane."},
    {"wavefront", "One pass over the banks, in which each delivers at most one word. A request takes one or more."},
    {"conflict",
     "An extra wavefront, needed because lanes want different words of one bank. In a 4-way conflict, four words take "
     "turns."},
    {"broadcast", "Lanes that read the same word all get it in the same wavefront."},
    {"stride", "The distance from one lane's element to the next lane's."},
    {"phase", "A fixed group of lanes that is served apart from the others, when each lane moves more than one word."},
    {"cycle", "One tick of the GPU's clock. Shared memory serves at most one wavefront in each."},
    {"barrier", "A line such as __syncthreads(), at which every thread of the block waits for all the others."},
    {"race",
     "One thread writes a word and another uses it, with no barrier between. The result depends on which comes first."},
    {"pad", "Unused elements at the end of each row, which move the next row to other banks."},
    {"swizzle",
     "A shuffle of the elements within each row, made with XOR. It spreads a column over the banks, and needs no more "
     "memory."},
    {"multiprocessor",
     "One of the GPU's many processors. Each has its own shared memory, and holds several blocks at once."},
    {"occupancy",
     "How many blocks or threads a multiprocessor holds at once. With more, it has other work while one waits."},
    {"sector", "32 bytes of global memory, the least that is fetched from there."},
});

}  // namespace

std::span<const Term> glossary() { return terms; }

std::vector<TermInText> termsIn(const QString& text) {
  static const QRegularExpression pattern = [] {
    QStringList names;
    for (const Term& term : terms) names << term.name;
    return QRegularExpression("\\b(" + names.join('|') + ")s?\\b", QRegularExpression::CaseInsensitiveOption);
  }();
  std::vector<TermInText> found;
  for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
    const auto* term =
        std::ranges::find_if(terms, [&](const Term& each) { return match.captured(1).toLower() == each.name; });
    if (term != terms.end()) found.push_back({term, match.capturedStart(), match.capturedLength()});
  }
  return found;
}

}  // namespace bankscope
