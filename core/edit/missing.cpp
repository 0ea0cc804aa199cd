#include "edit/missing.h"

#include <fmt/format.h>

#include "edit/constants.h"
#include "edit/settings.h"
#include "edit/text_edit.h"
#include "edit/tokens.h"
#include "trace/kernel_name.h"

namespace bankscope {
namespace {

Edits declaring(std::string_view text, SourceRange use, std::string_view declaration) {
  const Tokens tokens(text);
  const int used = tokens.at(use.begin);
  std::uint32_t at = topOf(text);
  if (isInScript(use) && used < tokens.size()) {
    const int directive = tokens.directiveOf(used);
    at = tokens[directive == Tokens::none ? tokens.outermostStatementOf(used).begin : directive].range.begin;
    if (isBlank(textIn(text, {0, lineStartAt(text, at), at}))) at = lineStartAt(text, at);
  }
  Edits edits{insertingLines(text, at, fmt::format("{}{}", declaration, declaration.ends_with(';') ? "" : ";"))};
  // An index expression needs no semicolon, but a statement does.
  const script::Token& last = tokens[tokens.size() - 1];
  if (tokens.size() > 0 && !tokens.inDirective(tokens.size() - 1) && !isAnyOf(last, {";", "}"})) {
    edits.push_back(inserting(last.range.end, ";"));
  }
  return tidied(text, std::move(edits));
}

/// Makes the kernel's full name from an answer such as "reduce<float, 256>", or just "float, 256".
std::string kernelNamed(const std::string& generic, const std::string& answer) {
  KernelName name = KernelName::of(generic);
  const bool isWhole = KernelName::of(answer).plain() == name.plain() && answer.find('<') != std::string::npos;
  name.templateArguments = isWhole ? KernelName::of(answer).templateArguments : std::vector{answer};
  return name.setting();
}

}  // namespace

Edits answerMissing(std::string_view text, const Outline& outline, const MissingOutline& missing,
                    std::string_view answer) {
  const std::string value(trimmed(answer));
  if (value.empty()) return {};
  switch (missing.kind) {
    case MissingOutline::Kind::Constant: {
      const bool formula = value.find_first_of("+-*/%<>&|^?") != std::string::npos;
      return define(text, outline, {missing.name, formula ? "(" + value + ")" : value});
    }
    case MissingOutline::Kind::Argument:
      return setSetting(text, outline, argumentSetting(missing.name, value));
    case MissingOutline::Kind::Data:
      return setSetting(text, outline,
                        {value == "nullptr" ? "arg" : "data", fmt::format("{}, {}", missing.name, value)});
    case MissingOutline::Kind::TemplateArguments:
      return setSetting(text, outline, {"kernel", kernelNamed(missing.name, value)});
    case MissingOutline::Kind::Block:
      return setSetting(text, outline, {"block", value});
    case MissingOutline::Kind::DynamicBytes:
      return setSetting(text, outline, {"dynamic_smem", value});
    case MissingOutline::Kind::LongBytes:
      return setSetting(text, outline, {"long_bytes", value});
    case MissingOutline::Kind::Array:
      break;
  }
  return declaring(text, missing.use, value);
}

}  // namespace bankscope
