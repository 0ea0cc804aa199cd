#include "explore/fix/machine_proof.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "explore/fix/declarations.h"
#include "explore/fix/global_proof.h"
#include "trace/bytes.h"

namespace bankscope::fixing {
namespace {

bool accessesMemory(std::string_view instruction) {
  if (instruction.starts_with("@!PT")) return false;
  if (instruction.starts_with('@')) instruction = trimmed(instruction.substr(instruction.find(' ')));
  const std::string_view opcode = instruction.substr(0, instruction.find_first_of(". "));
  constexpr auto opcodes = std::to_array<std::string_view>(
      {"LD", "LDG", "LDS", "LDSM", "LDGSTS", "ST", "STG", "STS", "STSM", "ATOM", "ATOMG", "ATOMS", "RED", "REDG"});
  return std::ranges::count(opcodes, opcode) > 0;
}

/// The script's lines that have machine code. Each tells whether it accesses memory and never did so in the run.
std::map<int, bool> compiledLinesOf(const Analysis& exact) {
  const Sources& sources = exact.listing->sources;
  const std::vector<sass::ListedInstruction>& code = exact.listing->kernels.front().code;
  std::map<int, bool> lines;
  std::set<int> ran;
  for (std::size_t at = 0; at < code.size(); ++at) {
    for (const Location* place = &code[at].location; place != nullptr;
         place = place->caller ? &sources.calls[*place->caller] : nullptr) {
      if (!sources.isScript(place->file)) continue;
      const bool accesses = accessesMemory(code[at].text);
      lines[place->line] |= accesses;
      if (accesses && exact.hasRun[at]) ran.insert(place->line);
    }
  }
  for (const int line : ran) lines[line] = false;
  return lines;
}

Span statementAround(const Tokens& tokens, int token) {
  const auto isInside = [&](int other) {
    return tokens.all().holds(other) && tokens.directiveOf(other) == tokens.directiveOf(token) &&
           !tokens[other].is(";");
  };
  // Braces that follow a type are an initializer's, as in `Swizzle<3, 3, 3>{}`.
  const auto isBlock = [&](int brace) {
    const int opening = tokens[brace].is("}") ? tokens.partnerOf(brace) : brace;
    return tokens[opening].is("{") && !isAnyOf(tokens[opening - 1], {">", "="}) && !tokens[opening + 1].is("}");
  };
  Span span{token, token + 1};
  while (isInside(span.begin - 1) && !isBlock(span.begin - 1)) --span.begin;
  while (isInside(span.end) && !isBlock(span.end)) ++span.end;
  return span;
}

/// The macro, type, variable or array that a token helps to define or is assigned to.
std::optional<int> nameDefinedWith(const Tokens& tokens, int token) {
  const Span statement = statementAround(tokens, token);
  if (tokens.inDirective(token))
    return tokens[statement.begin + 1].is("define") ? std::optional(statement.begin + 2) : std::nullopt;
  if (tokens[statement.begin].is("typedef")) return statement.end - 1;
  for (int name = token - 1; name >= statement.begin; --name) {
    const bool isArray = tokens[name + 1].is("[") && declaresName(tokens, name);
    if (isName(tokens[name]) && (isArray || isAnyOf(tokens[name + 1], {"=", "+=", "-="}))) return name;
  }
  return std::nullopt;
}

/// In `i % W` or `W - 1` the constant chooses an element, and another launch may choose differently.
bool choosesElement(const Tokens& tokens, int token) {
  if (tokens[token + 1].is("[")) return false;
  for (Span term{token, token + 1};;) {
    if (isAnyOf(tokens[term.begin - 1], {"%", "/", "-"}) || tokens[term.end].is("-")) return true;
    const int bracket = tokens.enclosing(term.begin);
    if (!tokens[bracket].is("(") || isName(tokens[bracket - 1])) return false;
    term = {bracket, tokens.after(bracket)};
  }
}

bool onlySizesTheLaunch(const Tokens& tokens, int token) {
  const std::string_view statement = tokens.textOf(statementAround(tokens, token));
  return std::ranges::any_of(std::array{"<<<", "cudaFuncSetAttribute", "static_assert", "bankscope", "#if"},
                             [&](const char* word) { return statement.find(word) != std::string_view::npos; });
}

/// For each thread, a hash of who stored the bytes that it loads, and between which barriers both did so.
std::map<int, std::uint64_t> dataFlowOf(const Trace& trace) {
  std::unordered_map<Address, std::uint64_t> writers;
  std::map<int, std::uint64_t> flow;
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    const Request& request = trace.patternOf(id);
    const OpGroup group = groupOf(request.op);
    for (const int lane : LanesOf(servedLanes(request))) {
      const int thread = trace.requests[id].warp * warpLanes + lane;
      const std::uint64_t self = splitMix(std::uint64_t{trace.requests[id].interval} << 10 | thread);
      for (Address byte = request.address[lane]; byte < request.address[lane] + request.bytes; ++byte) {
        if (group != OpGroup::Store) flow[thread] += splitMix(self + 3 * writers[byte]);
        if (group != OpGroup::Load) writers[byte] = self;
      }
    }
  }
  return flow;
}

bool hasNewDiagnostic(const Report& before, const Report& after) {
  return std::ranges::any_of(after.diagnostics, [&](const Diagnostic& each) {
    return std::ranges::count(before.diagnostics, each.code, &Diagnostic::code) == 0;
  });
}

}  // namespace

bool mayChange(const Tokens& tokens, int token, const Analysis& exact) {
  const std::map<int, bool> lines = compiledLinesOf(exact);
  const auto someLineOf = [&](Span span, bool mustBeIdle) {
    return std::any_of(lines.lower_bound(tokens.lineOf(span.begin)), lines.upper_bound(tokens.lineOf(span.end - 1)),
                       [&](const auto& line) { return line.second || !mustBeIdle; });
  };
  std::set<std::string_view> seen{tokens[token].text};
  std::vector<int> waiting = isName(tokens[token]) ? tokens.find(tokens[token].text) : std::vector{token};
  while (!waiting.empty()) {
    const int mention = waiting.back();
    waiting.pop_back();
    if (choosesElement(tokens, mention) || someLineOf(statementAround(tokens, mention), true)) return false;
    const std::optional<int> defined = nameDefinedWith(tokens, mention);
    if (defined && seen.insert(tokens[*defined].text).second)
      std::ranges::copy(tokens.find(tokens[*defined].text), std::back_inserter(waiting));
    const bool isDefinition = defined || isAnyOf(tokens[mention + 1], {"="}) || tokens[mention - 1].is("define") ||
                              tokens[statementAround(tokens, mention).begin].is("typedef");
    const bool isInKernel = someLineOf(tokens.outermostStatementOf(mention), false);
    if (!isDefinition && !isInKernel && !onlySizesTheLaunch(tokens, mention)) return false;
  }
  return std::ranges::none_of(exact.compiled.trace.sources.includes(), [&](const SourceFile* header) {
    return isName(tokens[token]) && !Tokens(header->text).find(tokens[token].text).empty();
  });
}

bool doesTheSame(const Analysis& before, const Analysis& after) {
  const Trace& was = before.compiled.trace;
  const Trace& is = after.compiled.trace;
  // Tensor cores and bulk copies that reach shared memory themselves are in no request.
  const bool isAllSeen = before.compiled.report.complete && after.compiled.report.complete && was.uncosted.empty();
  return isAllSeen && before.outcome() == Outcome::Done && was.launch.block == is.launch.block &&
         was.launch.grid == is.launch.grid && !hasNewDiagnostic(before.compiled.report, after.compiled.report) &&
         dataFlowOf(was) == dataFlowOf(is) && !changedGlobalMemory(was, is);
}

}  // namespace bankscope::fixing
