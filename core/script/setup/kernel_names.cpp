#include "script/setup/kernel_names.h"

#include <algorithm>
#include <functional>

#include "trace/text.h"

namespace bankscope::script {
namespace {

using Kernels = std::vector<const Function*>;

/// Keeps the kernels that pass the test, unless none does.
template <class Test>
void prefer(Kernels& kernels, Test test) {
  if (std::ranges::any_of(kernels, test)) std::erase_if(kernels, std::not_fn(test));
}

Kernels namesakesOf(std::span<const Function* const> kernels, std::string_view name) {
  Kernels found;
  for (const Function* each : kernels) {
    if (found.size() == mostKernelsNamed) break;
    if (each->name == name) found.push_back(each);
  }
  prefer(found, [](const Function* each) { return !each->specializes; });
  return found;
}

/// The tokens between the kernel's brackets that make up its parameters' types.
std::vector<Token> parameterTokensOf(const TokenStream& stream, const Function& kernel) {
  std::uint32_t open = kernel.nameToken;
  while (open < kernel.span.end && !stream.tokens[open].is("(")) ++open;
  std::vector<Token> tokens;
  auto parameter = kernel.parameters.begin();
  for (std::uint32_t at = open + 1; at < stream.closerOf(open); ++at) {
    const Token& token = stream.tokens[at];
    const auto isAhead = [&](const Variable* each) {
      return each->initializer != nullptr ? each->initializer->span.end > at : each->nameToken >= at;
    };
    parameter = std::find_if(parameter, kernel.parameters.end(), isAhead);
    const bool isName =
        parameter != kernel.parameters.end() && !(*parameter)->name.empty() && (*parameter)->nameToken == at;
    if (token.is("=") && parameter != kernel.parameters.end() && (*parameter)->initializer != nullptr) {
      at = std::max(at, (*parameter)->initializer->span.end - 1);
    } else if (!isName && !token.text.starts_with("__restrict") && !token.is("__grid_constant__")) {
      tokens.push_back(token);
    }
  }
  return tokens;
}

/// Splits a list of types. A `const` that applies to the parameter itself is no part of a signature, and is dropped.
std::vector<std::string> typesIn(std::span<const Token> tokens) {
  std::vector<std::string> types =
      KernelName::of(fmt::format("kernel({})", spell(tokens))).parameters.value_or(std::vector<std::string>());
  std::erase(types, "void");
  for (std::string& type : types) {
    constexpr std::string_view word = "const";
    if (type.starts_with("const ") && type.find_first_of("*&[") == std::string::npos) type.erase(0, word.size());
    if (type.ends_with(" const") || type.ends_with("*const")) type.resize(type.size() - word.size());
    type = trimmed(type);
  }
  return types;
}

/// The name of the integer or floating type that a token stands for, or else the token's own text.
std::string_view resolvedWord(const Parsed& parsed, const Function& kernel, const Token& token) {
  const Symbol* symbol = kernel.scope->outer->lookUp(token.text);
  std::string_view word = token.text;
  if (symbol != nullptr ? symbol->kind != Symbol::Kind::Alias : !token.text.ends_with("_t")) return word;
  parsed.evaluator.attempt([&] {
    const TokenSpan piece = parsed.source.stream.append({&token, 1});
    const Type* type =
        parsed.evaluator.typeOf(*parseList(parsed.source, parsed.program, piece, kernel.scope->outer).front());
    if (type->kind == TypeKind::Integer || type->kind == TypeKind::Real) word = type->name;
  });
  // nvcc's `size_t` and `int64_t` are kinds of `long`.
  if (symbol == nullptr && word.ends_with("long long")) word.remove_suffix(std::string_view(" long").size());
  return word;
}

/// "ns :: Item" becomes "Item", since a kernel's own text need not name the namespace that its symbol does.
std::string withoutNamespaces(std::string spelling) {
  for (std::size_t at = 0; (at = spelling.find(" : : ")) != std::string::npos;) {
    const std::size_t begin = spelling.rfind(' ', at - 1) + 1;
    spelling.erase(begin, at + 5 - begin);
  }
  return spelling;
}

bool takes(const Parsed& parsed, const Function& kernel, const KernelName& wanted) {
  const auto isSame = [&](const std::string& a, const std::string& b) {
    return withoutNamespaces(normalSpellingOf(withTemplateArguments(a, wanted))) ==
           withoutNamespaces(normalSpellingOf(withTemplateArguments(b, wanted)));
  };
  return std::ranges::equal(typesIn(parameterTokensOf(parsed.source.stream, kernel)), *wanted.parameters, isSame) ||
         std::ranges::equal(resolvedParametersOf(parsed, kernel), *wanted.parameters, isSame);
}

}  // namespace

std::string qualifiedNameOf(const Program& program, const Function& kernel) {
  std::string name(kernel.name);
  for (const Scope* scope = kernel.scope->outer; scope != program.fileScope && scope->outer != nullptr;
       scope = scope->outer) {
    for (const auto& [word, symbol] : scope->outer->names) {
      if (symbol->kind == Symbol::Kind::Namespace && symbol->members == scope && symbol->name == word) {
        name = fmt::format("{}::{}", word, name);
        break;
      }
    }
  }
  return name;
}

KernelName distinctNameOf(const Parsed& parsed, std::span<const Function* const> kernels, const Function& kernel) {
  const Kernels namesakes = namesakesOf(kernels, kernel.name);
  if (namesakes.size() < 2 || namesakes.front()->specializes) return {.qualified = std::string(kernel.name)};
  if (kernel.specializes) {
    const auto isItsTemplate = [&](const Function* each) {
      return each->scope->outer == kernel.scope->outer && !each->descriptor().parameters.empty();
    };
    const auto primary = std::ranges::find_if(namesakes, isItsTemplate);
    if (primary != namesakes.end()) return distinctNameOf(parsed, kernels, **primary);
  }
  KernelName name{.qualified = qualifiedNameOf(parsed.program, kernel)};
  const auto isOverload = [&](const Function* each) {
    return each != &kernel && each->scope->outer == kernel.scope->outer;
  };
  if (std::ranges::any_of(namesakes, isOverload))
    name.parameters = typesIn(parameterTokensOf(parsed.source.stream, kernel));
  return name;
}

std::vector<std::string> resolvedParametersOf(const Parsed& parsed, const Function& kernel) {
  const std::vector<TemplateParameter>& generic = kernel.descriptor().parameters;
  std::vector<Token> tokens = parameterTokensOf(parsed.source.stream, kernel);
  for (Token& token : tokens) {
    if (!token.isIdentifier()) continue;
    const auto named =
        std::ranges::find(generic, token.text, [](const TemplateParameter& each) { return each.symbol->name; });
    token.text = named != generic.end() ? parsed.source.stream.keep(fmt::format("T{}", named - generic.begin() + 1))
                                        : resolvedWord(parsed, kernel, token);
  }
  return typesIn(tokens);
}

Kernels kernelsNamed(const Parsed& parsed, std::span<const Function* const> kernels, const KernelName& wanted) {
  Kernels found = namesakesOf(kernels, wanted.plain());
  if (found.size() < 2) return found;
  const auto qualified = [&](const Function* each) { return "::" + qualifiedNameOf(parsed.program, *each); };
  std::erase_if(found, [&](const Function* each) {
    return !qualified(each).ends_with("::" + wanted.qualified) || (wanted.parameters && !takes(parsed, *each, wanted));
  });
  prefer(found, [&](const Function* each) { return qualified(each) == "::" + wanted.qualified; });
  const std::size_t given = wanted.templateArguments ? wanted.templateArguments->size() : 0;
  if (wanted.templateArguments || wanted.parameters) {
    prefer(found, [&](const Function* each) {
      const std::size_t generic = each->descriptor().parameters.size();
      return wanted.templateArguments ? generic >= std::max<std::size_t>(given, 1) : generic == 0;
    });
  }
  return found;
}

}  // namespace bankscope::script
