#include "explore/fix/consumers.h"

#include <algorithm>

#include "explore/fix/declarations.h"
#include "explore/fix/expressions.h"

namespace bankscope::fixing {
namespace {

/// Returns the token before a value, or before the whole `?:` if the value is one of its arms.
int receiverOf(const Tokens& tokens, Span value) {
  int token = value.begin - 1;
  if (!isAnyOf(tokens[token], {"?", ":"})) return token;
  while (token > 0 && !isAnyOf(tokens[token], {"=", ";", "{", "}", "return"})) --token;
  return token;
}

}  // namespace

std::optional<PointerOperation> operationOn(const Tokens& tokens, Span pointer) {
  const script::Token& before = tokens[pointer.begin - 1];
  const script::Token& next = tokens[pointer.end];
  const auto beside = [&](std::initializer_list<std::string_view> operators) {
    return isAnyOf(before, operators) || isAnyOf(next, operators);
  };
  const int around = tokens.enclosing(pointer.begin);
  if (before.is("sizeof") || tokens[pointer.begin - 2].is("sizeof")) return PointerOperation::SizeOf;
  if (beside({"-"})) return PointerOperation::Subtracted;
  if (tokens[around].is("[") && tokens[tokens.after(around)].is("(")) return PointerOperation::Captured;
  if (beside({"++", "--"}) || isAnyOf(next, {"+=", "-="})) return PointerOperation::Advanced;
  if (beside({"==", "!=", "<", "<=", ">="}) || next.is("=")) return PointerOperation::ComparedOrSet;
  return std::nullopt;
}

bool isReturned(const Tokens& tokens, Span value) { return tokens[receiverOf(tokens, value)].is("return"); }

std::vector<Span> callsOfFunctionAround(const Tokens& tokens, int token) {
  int function = Tokens::none;
  while (token != Tokens::none && !isName(tokens[function])) {
    token = tokens.enclosing(token);
    const int parameters = tokens[token - 1].is("const") ? token - 2 : token - 1;
    if (tokens[token].is("{") && tokens[parameters].is(")")) function = tokens.partnerOf(parameters) - 1;
    // A lambda goes by the name of its variable.
    if (tokens[function].is("]")) function = tokens.partnerOf(function) - 2;
  }
  std::vector<Span> calls;
  for (const int name : tokens.placesOf(tokens[function].text)) {
    if (name == function || !tokens[name + 1].is("(") || declaresName(tokens, name)) continue;
    Span& call = calls.emplace_back(Span{name, tokens.after(name + 1)});
    while (isAnyOf(tokens[call.begin - 1], {".", "->"}) && isName(tokens[call.begin - 2])) call.begin -= 2;
  }
  return calls;
}

std::optional<Assignment> assignmentOf(const Tokens& tokens, Span value) {
  const int equals = receiverOf(tokens, value);
  if (!tokens[equals].is("=") || !isAnyOf(tokens[value.end], {";", ",", ")", ":"})) return std::nullopt;
  int name = equals - 1;
  while (tokens[name].is("]")) name = tokens.partnerOf(name) - 1;
  if (isAnyOf(tokens[name - 1], {".", "->"})) return std::nullopt;
  // In `(*p)[8] =` the brackets belong to a type. In `p[1] =` they pick one of several pointers.
  if (tokens[name].is(")")) {
    --name;
  } else if (name != equals - 1) {
    return std::nullopt;
  }
  const std::optional<int> declaration = isName(tokens[name]) ? declarationOf(tokens, name) : std::nullopt;
  return declaration ? std::optional(Assignment{equals, *declaration}) : std::nullopt;
}

std::optional<Argument> argumentOf(const Tokens& tokens, Span value) {
  const int bracket = tokens.enclosing(value.begin);
  if (!tokens[bracket].is("(")) return std::nullopt;
  const std::vector<Span> arguments = tokens.itemsInside(bracket);
  const std::size_t place = std::ranges::find(arguments, value) - arguments.begin();
  const int callee = nameBeforeArguments(tokens, bracket);
  return place < arguments.size() && isName(tokens[callee]) ? std::optional(Argument{callee, place}) : std::nullopt;
}

std::vector<int> referencesTo(const Tokens& tokens, Span element) {
  std::vector<int> names;
  if (tokens[element.begin - 1].is("=") && isAnyOf(tokens[element.end], {";", ","})) names.push_back(element.begin - 2);
  if (const std::optional<Argument> argument = argumentOf(tokens, element)) {
    for (const Parameter& parameter : parametersOf(tokens, tokens[argument->callee].text, argument->place)) {
      if (parameter.body.size() > 0) names.push_back(parameter.name);
    }
  }
  std::erase_if(names, [&](int name) { return !isAnyOf(tokens[name - 1], {"&", "&&"}); });
  return names;
}

bool multipliesBy(const Tokens& tokens, const Argument& argument) {
  return std::ranges::any_of(parametersOf(tokens, tokens[argument.callee].text, argument.place),
                             [&](const Parameter& each) {
                               return std::ranges::any_of(tokens.find(tokens[each.name].text, each.body),
                                                          [&](int token) { return isFactor(tokens, token); });
                             });
}

bool isStored(const Tokens& tokens, Span value) {
  const script::Token& before = tokens[value.begin - 1];
  const bool inList = tokens[tokens.enclosing(value.begin)].is("{") && isAnyOf(before, {"{", ","});
  return (inList || before.is("=")) && isAnyOf(tokens[value.end], {",", "}", ";"});
}

bool isAtomicsOperand(const Tokens& tokens, Span pointer) {
  const std::optional<Argument> argument = argumentOf(tokens, pointer);
  if (!argument) return false;
  const std::string_view callee = tokens[argument->callee].text;
  return callee.starts_with("atomic") && parametersOf(tokens, callee, argument->place).empty();
}

bool isCastByMacro(const Tokens& tokens, Span element) {
  const std::optional<Argument> argument = argumentOf(tokens, element);
  return argument && std::ranges::any_of(tokens.macros(), [&](const MacroDefinition& macro) {
           return tokens[macro.name].is(tokens[argument->callee].text) && !tokens.find("&", macro.body).empty();
         });
}

}  // namespace bankscope::fixing
