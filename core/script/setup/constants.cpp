#include <algorithm>

#include "script/setup/parsed.h"

namespace bankscope::script {
namespace {

bool isOneNumber(std::span<const Token> tokens) {
  const auto first = std::ranges::find(tokens, TokenKind::Number, &Token::kind);
  const auto leads = [](const Token& token) { return token.is("(") || token.is("-") || token.is("+"); };
  return first != tokens.end() && first->expansion == 0 && std::all_of(tokens.begin(), first, leads) &&
         std::all_of(std::next(first), tokens.end(), [](const Token& token) { return token.is(")"); });
}

/// A quick filter before a macro is parsed. It rules out most that are not expressions, and all that would declare or
/// change something.
bool mayBeInteger(std::span<const Token> tokens) {
  const auto disturbs = [](const Token& token) {
    return token.is("{") || token.is("[") || token.is(";") || token.is("=") || token.is("++") || token.is("--") ||
           token.kind == TokenKind::String;
  };
  return !tokens.empty() && std::ranges::none_of(tokens, disturbs);
}

}  // namespace

std::vector<ConstantOutline> findConstants(const Parsed& parsed) {
  const TokenStream& stream = parsed.source.stream;
  Evaluator& evaluator = parsed.evaluator;
  std::vector<ConstantOutline> constants;
  const auto add = [&](std::string_view name, std::span<const Token> written, const Value& value) {
    const SourceRange range = stream.rangeOf(written);
    if (value.type->kind != TypeKind::Integer || !value.isUniform() || !value.form.isConstant() || range.file != 0)
      return;
    // If a macro is defined twice, the later definition counts.
    std::erase_if(constants, [&](const ConstantOutline& other) { return other.name == name; });
    constants.push_back(
        {.name = std::string(name), .value = value.signedAt(0), .initializer = range, .literal = isOneNumber(written)});
  };

  constexpr std::size_t mostConstants = 1000;
  for (std::size_t index = 0; index < parsed.program.symbols.size() && constants.size() < mostConstants; ++index) {
    const Symbol& symbol = parsed.program.symbols[index];
    const Variable* variable = symbol.variable;
    if (!symbol.lazy || symbol.descriptor->outer != nullptr || variable == nullptr || !variable->constant ||
        variable->writtenValue.empty())
      continue;
    if (variable->type->kind == ExprKind::ArrayOf || stream.tokens[symbol.token].expansion != 0) continue;
    evaluator.attempt(
        [&] { add(symbol.name, stream.in(variable->writtenValue), evaluator.valueOf(symbol, *variable->type)); });
  }
  for (const DefineUse& define : parsed.source.defines) {
    if (!mayBeInteger(stream.in(define.expanded))) continue;
    evaluator.attempt([&] {
      const auto items = parseList(parsed.source, parsed.program, define.expanded);
      if (items.size() == 1) add(define.name.text, define.body, evaluator.valueOf(*items.front()));
    });
  }
  std::ranges::sort(constants, {}, &ConstantOutline::initializer);
  return constants;
}

}  // namespace bankscope::script
