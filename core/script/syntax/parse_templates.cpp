#include "script/syntax/parser.h"

namespace bankscope::script {

/// Skips an explicit instantiation, which changes the meaning of nothing. Returns false if none stands here.
bool Parser::explicitInstantiation() {
  const std::uint32_t keyword = in_.at() + (in_.sees("extern") ? 1 : 0);
  if (!in_.token(keyword).is("template") || in_.token(keyword + 1).is("<")) return false;
  in_.moveTo(keyword + 1);
  while (!in_.atEnd() && !in_.sees("}") && !in_.take().is(";")) {
  }
  return true;
}

/// Reads the headers of a declaration, and enters the scope in which the rest of it is to be read.
void Parser::templateHeaders() {
  if (!in_.sees("template")) return;
  const NameLookahead declared = peekDeclaredName(in_.at());
  if (declared.parts.size() > 1 && record_ == nullptr) {
    const NameLookahead::Part& owner = declared.parts[declared.parts.size() - 2];
    if (owner.symbol != nullptr && owner.symbol->members != nullptr) {
      scope_ = owner.symbol->members;
      if (owner.hasArguments) enterTemplateOf(owner);
    }
  }
  if (in_.accept("template")) {
    scope_ = template_ = newFrameScope();
    templateHeader();
  }
  if (in_.sees("template")) in_.refuse("a member of a nested template that is defined outside it");
  if (in_.sees("requires") || in_.sees("concept")) in_.refuse("a constraint");
}

/// Reads the first header of `template <class U> int A<U>::f()`, which repeats that of `A`. Its names then stand for
/// the struct's own parameters.
void Parser::enterTemplateOf(const NameLookahead::Part& owner) {
  const std::vector<TemplateParameter>& own = scope_->descriptor->parameters;
  Scope* renamed = newScope();
  scope_ = newFrameScope();
  in_.take();
  templateHeader();
  const std::vector<TemplateParameter>& repeated = scope_->descriptor->parameters;
  bool isPrimary = owner.symbol->record != nullptr && !own.empty() && repeated.size() == own.size();
  for (std::uint32_t at = 0; isPrimary && at < own.size(); ++at) {
    const std::uint32_t argument = owner.token + 2 + 2 * at;
    isPrimary = in_.token(argument).is(repeated[at].symbol->name) &&
                in_.token(argument + 1).is(at + 1 < own.size() ? "," : ">");
    renamed->names[repeated[at].symbol->name] = own[at].symbol;
  }
  if (!isPrimary) in_.refuse("a member of a specialization that is defined outside it");
  scope_ = renamed;
  enteredOwner_ = owner.token;
}

void Parser::refuseMemberOfSpecialization(const NameLookahead& declared) const {
  for (const NameLookahead::Part& owner : std::span(declared.parts).first(declared.parts.size() - 1)) {
    if (owner.hasArguments && owner.token != enteredOwner_)
      in_.refuse("a member of a specialization that is defined outside it");
  }
}

// template-header = "template" "<" (template-parameter ("," template-parameter)*)? ">"
void Parser::templateHeader() {
  const Scoped inside(inAngles_, true);
  const Scoped<Scope*> unclaimed(template_, nullptr);
  in_.expect("<");
  for (bool first = true; !in_.accept(">"); first = false) {
    if (!first) in_.expect(",");
    const TemplateParameter parameter = templateParameter();
    scope_->descriptor->parameters.push_back(parameter);
  }
}

// template-parameter = (("class" | "typename") NAME? | specifiers declarator) ("=" type-or-expression)?
TemplateParameter Parser::templateParameter() {
  if (in_.sees("template")) in_.refuse("a template as a template's parameter");
  TemplateParameter parameter;
  const bool isType = (in_.sees("class") || in_.sees("typename")) && !in_.sees("::", 2) && !in_.sees("<", 2);
  Declarator declared{.token = in_.at()};
  if (isType) {
    in_.take();
    if (in_.sees("...")) in_.refuse("a parameter pack");
    declared.token = in_.at();
    if (in_.peek().isIdentifier()) declared.name = in_.take().text;
  } else {
    Specifiers found = specifiers();
    declared = declarator(found.type, found);
    parameter.type = declared.type;
  }
  if (in_.accept("=")) parameter.defaultArgument = isType ? typeName() : assignment();
  parameter.symbol =
      declare(*scope_, isType ? Symbol::Kind::TypeParameter : Symbol::Kind::Variable, declared.name, declared.token);
  return parameter;
}

/// Gives a template's definition the default arguments of its earlier declaration. One that names another parameter
/// cannot be evaluated in the definition's frame, and so gives an unknown value there.
void Parser::takeDefaultArguments(std::vector<TemplateParameter>& parameters, const FrameDescriptor& earlier) {
  for (std::size_t at = 0; at < std::min(parameters.size(), earlier.parameters.size()); ++at) {
    if (parameters[at].defaultArgument == nullptr)
      parameters[at].defaultArgument = earlier.parameters[at].defaultArgument;
  }
}

}  // namespace bankscope::script
