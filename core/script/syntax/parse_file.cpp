

#include "model/pausing.h"
#include "script/syntax/parser.h"
#include "script/syntax/prelude.h"
#include "script/syntax/words.h"

namespace bankscope::script {

void parseScript(Preprocessed& source, Program& program) {
  FrameDescriptor& descriptor = program.descriptors.emplace_back();
  Scope& outermost = program.scopes.emplace_back(Scope{.descriptor = &descriptor});
  program.fileScope = &program.scopes.emplace_back(Scope{.outer = &outermost, .descriptor = &descriptor});
  const TokenSpan prelude = source.stream.append(preludeFor(source.stream.in(source.script)));
  Parser(source, program, prelude, outermost).file();
  program.body = Parser(source, program, source.script, *program.fileScope).file();
}

std::vector<const Expr*> parseList(const Preprocessed& source, Program& program, TokenSpan piece, Scope* scope) {
  return Parser(source, program, piece, *(scope != nullptr ? scope : program.fileScope)).list();
}

std::vector<const Stmt*> Parser::file() {
  std::vector<const Stmt*> body;
  const Cursor start = in_;
  for (; !in_.atEnd(); in_.take()) {
    if (in_.sees("goto")) labels_.insert(in_.peek(1).text);
    hasKernel_ |= in_.sees("__global__");
  }
  in_ = start;
  for (items(body); !in_.atEnd(); items(body)) {
    strayBrace(body);
    in_.take();
  }
  bindLateNames();
  return body;
}

std::vector<const Expr*> Parser::list() {
  std::vector<const Expr*> found;
  while (!in_.atEnd()) {
    if (!found.empty()) in_.expect(",");
    found.push_back(typeOrExpression());
  }
  return found;
}

// items = item*
void Parser::items(std::vector<const Stmt*>& body) {
  const auto level = deeper();
  while (!in_.atEnd() && !in_.sees("}")) {
    const std::uint32_t begin = in_.at();
    try {
      item(body);
    } catch (const ParseFailure& failure) {
      body.push_back(skipped(begin, failure));
    }
  }
}

// item = ";" | namespace | "extern" STRING ("{" items "}")? | statement
void Parser::item(std::vector<const Stmt*>& body) {
  mayPauseInTightLoop();
  if (in_.accept(";")) return;
  if (in_.sees("namespace") || (in_.sees("inline") && in_.sees("namespace", 1))) {
    namespaceDefinition(body);
  } else if (in_.sees("extern") && in_.peek(1).kind == TokenKind::String) {
    in_.moveTo(in_.at() + 2);
    if (!in_.accept("{")) return;
    items(body);
    in_.accept("}");
  } else {
    const Stmt* found = statement();
    if (found->kind != StmtKind::Declaration || !found->variables.empty()) body.push_back(found);
  }
}

// namespace = "inline"? "namespace" (NAME ("::" NAME)*)? "{" items "}" | "namespace" NAME "=" name ";"
void Parser::namespaceDefinition(std::vector<const Stmt*>& body) {
  if (in_.sees("=", 2)) {
    usingDeclaration();
    return;
  }
  const bool isInline = in_.accept("inline");
  in_.take();
  const Scoped restore(scope_, scope_);
  if (in_.sees("{") && !isInline) {
    Scope*& unnamed = unnamedNamespaces_[scope_];
    if (unnamed == nullptr) unnamed = newScope();
    scope_->nominate(*unnamed);
    scope_ = unnamed;
  }
  while (in_.peek().isIdentifier()) {
    const std::uint32_t token = in_.at();
    const std::string_view word = in_.take().text;
    Symbol* symbol = scope_ == program_.fileScope ? scope_->lookUp(word) : scope_->member(word);
    if (symbol == nullptr || symbol->kind != Symbol::Kind::Namespace) {
      symbol = declare(*scope_, Symbol::Kind::Namespace, word, token);
      // The members of an inline namespace are those of the one around it.
      symbol->members = isInline ? scope_ : newScope();
    }
    scope_ = symbol->members;
    if (!in_.accept("::")) break;
  }
  in_.expect("{");
  items(body);
  in_.accept("}");
}

/// Pastes come in any order, so a function, constant or shared array may be used above its definition. This binds such
/// uses.
void Parser::bindLateNames() {
  for (Expr* use : unboundNames_) {
    const Symbol* symbol = program_.fileScope->member(use->text);
    if (symbol == nullptr || use->symbol != nullptr || isBuiltinVariable(use->text)) continue;
    if (symbol->kind != Symbol::Kind::Variable || symbol->variable->constant || symbol->variable->shared)
      use->symbol = symbol;
  }
}

}  // namespace bankscope::script
