#include "explore/fix/context.h"

#include <algorithm>

namespace bankscope::fixing {
namespace {

SourceFile edited(const Analysis& analysis, const Edits& edits) {
  const SourceFile& script = analysis.script;
  return {script.name, applyEdits(script.text, tidied(script.text, edits))};
}

}  // namespace

FixContext::FixContext(const Analysis& analysed, std::size_t targetIndex, const Analyzer& itsAnalyzer,
                       std::stop_token stopToken)
    : analysis(analysed),
      analyzer(itsAnalyzer),
      stop(std::move(stopToken)),
      tokens(analysed.script.text),
      index(targetIndex) {
  const std::vector<Target> targets = targetsOf(analysis);
  target = targets[index];
  // A trace says where each access stands, but not where its address came from. To find that out, the name is replaced
  // by an unknown one and the script is run again: any access that it led to drops out of the trace.
  uses = usesOf(tokens, analysis, target, [&](int name) {
    const SourceFile trial = edited(analysis, {replacing(tokens[name].range, "bankscope_unknown")});
    return analyzer.withBlockOf(analysis)(trial, stop).written.trace.requests.size() !=
           analysis.written.trace.requests.size();
  });

  for (const Target& each : targets) {
    const Uses all = usesOf(tokens, analysis, each, [](int) { return true; });
    if (all.fixedExtents) continue;
    for (const Subscript& subscript : all.subscripts) layoutSpans.push_back(subscript.index);
    for (const std::vector<Span>& extents : all.declarators) {
      // The first extent is left out: a constant that also sets the number of rows is the tile's size, and not a pad.
      layoutSpans.insert(layoutSpans.end(), extents.begin() + (extents.size() > 1 ? 1 : 0), extents.end());
    }
  }
}

Analysis FixContext::analyzeWith(const Edits& edits) const {
  return analyzer.withBlockOf(analysis)(edited(analysis, edits), stop);
}

bool FixContext::includesMention(std::string_view name) const {
  return std::ranges::any_of(analysis.written.trace.sources.includes(),
                             [&](const SourceFile* file) { return file->text.find(name) != std::string::npos; });
}

}  // namespace bankscope::fixing
