#include "script/setup/kernels.h"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "script/setup/kernel_names.h"

namespace bankscope::script {
namespace {

/// Searches the tokens of a function and of all the functions that it names, without running anything. Each callee is
/// visited only once, even across searches.
class CallGraphSearch {
 public:
  explicit CallGraphSearch(const Parsed& parsed) : stream_(parsed.source.stream) {
    for (const Function& function : parsed.program.functions) {
      if (!function.isKernel) spans_[function.name].push_back(function.span);
    }
    for (const Record& record : parsed.program.records) {
      for (const Function* conversion : record.conversions) spans_[record.name].push_back(conversion->span);
    }
  }

  template <class Test>
  bool finds(TokenSpan start, Test test) {
    for (std::vector<TokenSpan> open{start}; !open.empty();) {
      const TokenSpan span = open.back();
      open.pop_back();
      for (std::uint32_t at = span.begin; at < span.end; ++at) {
        if (!stream_.tokens[at].isIdentifier()) continue;
        if (test(at)) return true;
        if (const auto named = spans_.extract(stream_.tokens[at].text))
          open.insert(open.end(), named.mapped().begin(), named.mapped().end());
      }
    }
    return false;
  }

 private:
  const TokenStream& stream_;
  std::unordered_map<std::string_view, std::vector<TokenSpan>> spans_;
};

}  // namespace

const Function* firstWithSharedMemory(const Parsed& parsed, std::span<const Function* const> functions) {
  std::unordered_set<std::string_view> marks{"__shared__"};
  for (const Variable& variable : parsed.program.variables) {
    if (variable.shared && variable.symbol != nullptr && variable.symbol->lazy) marks.insert(variable.name);
  }
  CallGraphSearch search(parsed);
  const auto isMark = [&](std::uint32_t at) { return marks.contains(parsed.source.stream.tokens[at].text); };
  const auto found =
      std::ranges::find_if(functions, [&](const Function* each) { return search.finds(each->span, isMark); });
  return found == functions.end() ? nullptr : *found;
}

std::vector<const Function*> findKernels(const Parsed& parsed) {
  std::vector<const Function*> kernels;
  std::vector<const Function*> others;
  for (const Function& function : parsed.program.functions) {
    const bool isFree =
        function.body != nullptr && function.result != nullptr && function.descriptor().outer->outer == nullptr;
    if (isFree && parsed.source.script.holds(function.nameToken))
      (function.isKernel ? kernels : others).push_back(&function);
  }
  const auto declares = [](const Stmt* stmt) { return stmt->kind == StmtKind::Declaration; };
  if (!kernels.empty() || !std::ranges::all_of(parsed.program.body, declares)) return kernels;
  if (const Function* helper = firstWithSharedMemory(parsed, others)) kernels.push_back(helper);
  return kernels;
}

const Function* chooseKernel(const Parsed& parsed, std::span<const Function* const> kernels, const Settings& settings) {
  if (settings.kernel.empty()) {
    const Function* first = kernels.size() > 1 ? firstWithSharedMemory(parsed, kernels) : nullptr;
    return first != nullptr || kernels.empty() ? first : kernels.front();
  }
  const KernelName wanted = KernelName::of(settings.kernelText);
  const std::vector<const Function*> meant = kernelsNamed(parsed, kernels, wanted);
  if (meant.empty()) {
    const std::string names = listed(parsed.outline.kernels, std::identity());
    parsed.error(DiagnosticCode::Setting,
                 fmt::format("there is no kernel '{}'; the script has {}",
                             KernelName{.qualified = wanted.qualified, .parameters = wanted.parameters}.setting(),
                             names.empty() ? "none" : names),
                 settings.kernelRange);
    return nullptr;
  }
  const Function& kernel = *meant.front();
  if (meant.size() > 1 && !kernel.specializes) {
    if (wanted.parameters) {
      parsed.error(DiagnosticCode::Setting,
                   fmt::format("several kernels fit '{}', and only --compile can tell them apart", settings.kernelText),
                   settings.kernelRange);
      return nullptr;
    }
    const auto nameOfEach = [&](const Function* each) { return distinctNameOf(parsed, kernels, *each).setting(); };
    parsed.trace.diagnostics.push_back(
        {Severity::Note, DiagnosticCode::Assumed,
         fmt::format("{} kernels are named '{}', and the first is taken; name one in full, as {} or {}", meant.size(),
                     settings.kernel, nameOfEach(meant[0]), nameOfEach(meant[1])),
         locationOf(settings.kernelRange)});
  }
  const auto& parameters = kernel.descriptor().parameters;
  const auto& given = settings.templateArguments;
  const auto sameKind = [](const Value& value, const TemplateParameter& parameter) {
    return (value.role == Role::Type) == (parameter.type == nullptr);
  };
  if (given.size() <= parameters.size() && std::equal(given.begin(), given.end(), parameters.begin(), sameKind))
    return &kernel;
  parsed.error(DiagnosticCode::Setting,
               fmt::format("these template arguments do not fit {}", nameWithParameters(parsed, kernels, kernel)),
               settings.kernelRange);
  return nullptr;
}

int dimensionsUsedBy(const Parsed& parsed, const Function* kernel) {
  const std::vector<Token>& tokens = parsed.source.stream.tokens;
  const auto uses = [&](std::string_view part, std::string_view shorthand) {
    const bool isBuiltin = std::ranges::any_of(parsed.program.exprs, [&](const Expr& expr) {
      return expr.kind == ExprKind::Name && expr.symbol == nullptr && expr.text == shorthand;
    });
    return CallGraphSearch(parsed).finds(
        kernel != nullptr ? kernel->span : parsed.source.script, [&](std::uint32_t at) {
          if (!parsed.source.script.holds(at)) return false;
          if (tokens[at].is(shorthand)) return isBuiltin;
          const bool isCall = tokens[at].is("thread_index") && tokens[at + 1].is("(") && tokens[at + 2].is(")");
          const std::uint32_t dot = at + (isCall ? 3 : 1);
          return (isCall || tokens[at].is("threadIdx")) && tokens[dot].is(".") && tokens[dot + 1].is(part);
        });
  };
  if (kernel != nullptr && uses("z", "tz")) return 3;
  return uses("y", "ty") ? 2 : 1;
}

std::string nameWithParameters(const Parsed& parsed, std::span<const Function* const> kernels, const Function& kernel) {
  KernelName name = distinctNameOf(parsed, kernels, kernel);
  for (const TemplateParameter& parameter : kernel.descriptor().parameters) {
    if (!name.templateArguments) name.templateArguments.emplace();
    name.templateArguments->emplace_back(parameter.symbol->name);
  }
  return name.setting();
}

}  // namespace bankscope::script
