#include "explore/fix/context.h"

#include <algorithm>
#include <set>

#include "explore/fix/declarations.h"

namespace bankscope::fixing {
namespace {

SourceFile edited(const Analysis& analysis, const Edits& edits) {
  const SourceFile& script = analysis.script;
  return {script.name, applyEdits(script.text, tidied(script.text, edits))};
}

std::string_view plainNameOf(std::string_view kernel) {
  kernel = kernel.substr(0, kernel.find_first_of("<("));
  return kernel.substr(kernel.rfind(':') + 1);
}

}  // namespace

FixContext::FixContext(const Analysis& analysed, std::size_t targetIndex, const Analyzer& itsAnalyzer,
                       std::stop_token stopToken)
    : analysis(analysed),
      analyzer(itsAnalyzer),
      stop(std::move(stopToken)),
      tokens(analysed.script.text),
      sites(analysed.written.trace),
      index(targetIndex) {
  const std::vector<Target> targets = targetsOf(analysis);
  target = targets[index];
  // A trace says where each access stands, but not where its address came from. To find that out, the name is replaced
  // by an unknown one and the script is run again: any access that it led to drops out of the trace.
  uses = usesOf(tokens, sites, analysis, target, [&](int name) {
    const SourceFile trial = edited(analysis, {replacing(tokens[name].range, "bankscope_unknown")});
    return analyzer.withBlockOf(analysis)(trial, stop).written.trace.requests.size() !=
           analysis.written.trace.requests.size();
  });

  for (const Target& each : targets) {
    const Uses all = usesOf(tokens, sites, analysis, each, [](int) { return true; });
    if (all.fixedExtents) continue;
    for (const Subscript& subscript : all.subscripts) {
      layoutSpans.push_back(subscript.index);
      layoutIndices.push_back(
          {subscript.index, subscript.flat || each.shape.extents.size() == 1, subscript.unexecuted});
    }
    for (const std::vector<Span>& extents : all.declarators) {
      // The first extent is left out: a constant that also sets the number of rows is the tile's size, and not a pad.
      layoutSpans.insert(layoutSpans.end(), extents.begin() + (extents.size() > 1 ? 1 : 0), extents.end());
    }
  }
}

Analysis FixContext::analyzeWith(const Edits& edits) const {
  return analyzer.withBlockOf(analysis)(edited(analysis, edits), stop);
}

bool FixContext::mayVary(int templateParameter) const {
  const std::string_view kernel = plainNameOf(analysis.launch().kernel);
  const Span definition = tokens.outermostStatementOf(templateParameter);
  const auto isKernel = [&](int name) {
    return definition.holds(name) && tokens.enclosing(name) == tokens.enclosing(templateParameter);
  };
  // Only the kernel's own parameters are settled by its instances. A default is an instance too.
  if (std::ranges::none_of(tokens.placesOf(kernel), isKernel) || tokens[templateParameter + 1].is("=")) return true;
  return hasSeveralInstances();
}

bool FixContext::hasSeveralInstances() const {
  const std::string_view kernel = plainNameOf(analysis.launch().kernel);
  std::set<std::string> instances;
  for (const int name : tokens.placesOf(kernel)) {
    if (!tokens[name + 1].is("<")) continue;
    std::string arguments;
    for (int token = name + 2; token < tokens.size() && !isAnyOf(tokens[token], {">", ";"}); ++token) {
      const std::optional<int> declaration = isName(tokens[token]) ? declarationOf(tokens, token) : std::nullopt;
      // The template around it, or a macro, may give it any arguments.
      if (declaration && !valueOf(tokens, *declaration)) return true;
      arguments += tokens[token].text;
    }
    if (tokens.inDirective(name) && tokens[tokens.directiveOf(name) + 1].is("define")) return true;
    instances.insert(std::move(arguments));
  }
  return instances.size() > 1 || includesMention(kernel);
}

bool FixContext::includesMention(std::string_view name) const {
  return std::ranges::any_of(analysis.written.trace.sources.includes(),
                             [&](const SourceFile* file) { return file->text.find(name) != std::string::npos; });
}

}  // namespace bankscope::fixing
