#include "script/lex/languages.h"

#include <array>

#include <fmt/format.h>

#include "script/lex/word_list.h"

namespace bankscope::script {
namespace {

/// The tokens from some point of a text on, of which there is at least one.
using Rest = std::span<const Token>;

bool startsWith(Rest rest, std::initializer_list<std::string_view> spellings) {
  return rest.size() >= spellings.size() &&
         std::ranges::equal(rest.first(spellings.size()), spellings, {}, &Token::text);
}

bool namesFollow(Rest rest) { return rest.size() > 1 && rest[1].isIdentifier() && !rest[1].startsLine; }

bool showsPython(Rest rest) {
  if (startsWith(rest, {"cuda", ".", "shared"}) || startsWith(rest, {"cuda", ".", "threadIdx"})) return true;
  if (!rest[0].startsLine || !namesFollow(rest)) return false;
  if (rest[0].is("@")) return WordList{"cuda numba triton jit cupyx wp ti cute"}.has(rest[1].text);
  if (rest[0].is("def")) return startsWith(rest.subspan(2), {"("});
  constexpr WordList modules{"numba numpy triton torch cupy cupyx pycuda jax warp taichi cutlass"};
  return (rest[0].is("import") || rest[0].is("from")) && modules.has(rest[1].text);
}

bool showsOpenCl(Rest rest) {
  return WordList{"__kernel __local CLK_LOCAL_MEM_FENCE"}.has(rest[0].text) ||
         startsWith(rest, {"get_local_id", "(", "0"}) || startsWith(rest, {"get_global_id", "(", "0"});
}

bool showsGlsl(Rest rest) {
  return startsWith(rest, {"#", "version"}) || startsWith(rest, {"layout", "(", "local_size_x"}) ||
         WordList{"gl_LocalInvocation* gl_GlobalInvocationID"}.has(rest[0].text);
}

bool showsHlsl(Rest rest) {
  return (rest[0].is("groupshared") && namesFollow(rest)) || startsWith(rest, {"[", "numthreads", "("});
}

bool showsMetal(Rest rest) { return WordList{"metal_stdlib thread_position_in_*"}.has(rest[0].text); }

bool showsWgsl(Rest rest) {
  return startsWith(rest, {"var", "<", "workgroup"}) || startsWith(rest, {"@", "workgroup_size"});
}

bool showsPtx(Rest rest) {
  if (rest[0].is("."))
    return rest[0].startsLine && namesFollow(rest) && WordList{"version entry visible"}.has(rest[1].text);
  return rest[0].startsLine && WordList{"ld st atom red"}.has(rest[0].text) &&
         startsWith(rest.subspan(1), {".", "shared", "."});
}

struct Language {
  std::string_view name;
  bool (*shows)(Rest);
  /// How its words for shared memory, a thread's index and a barrier are written in CUDA.
  std::string_view translation;
};

constexpr auto languages = std::to_array<Language>({
    {"Python", showsPython, ""},
    {"PTX", showsPtx, ""},
    {"Metal", showsMetal,
     "__shared__ for threadgroup, threadIdx for thread_position_in_threadgroup and __syncthreads for "
     "threadgroup_barrier"},
    {"OpenCL", showsOpenCl, "__shared__ for __local, threadIdx.x for get_local_id(0) and __syncthreads for barrier"},
    {"GLSL", showsGlsl, "__shared__ for shared, threadIdx for gl_LocalInvocationID and __syncthreads for barrier"},
    {"HLSL", showsHlsl, "__shared__ for groupshared and threadIdx for SV_GroupThreadID"},
    {"WGSL", showsWgsl, "__shared__ for var<workgroup> and threadIdx for local_invocation_id"},
});

std::string adviceFor(const Language& language) {
  if (language.name == "PTX") return "save the whole module, from its .version on, as a .ptx file, and open that file";
  if (language.name == "Python")
    return "open the .ptx or .cubin file that Numba, Triton or CuPy makes of it, or type the access in CUDA C++";
  return fmt::format("paste the kernel's body, with {}", language.translation);
}

}  // namespace

std::optional<Diagnostic> otherLanguageIn(std::span<const Token> tokens) {
  for (Rest rest = tokens; !rest.empty(); rest = rest.subspan(1)) {
    const auto* found = std::ranges::find_if(languages, [&](const Language& each) { return each.shows(rest); });
    if (found == languages.end()) continue;
    return Diagnostic{
        Severity::Error, DiagnosticCode::Syntax,
        fmt::format("this is {}, and only CUDA C++ is read as source; {}", found->name, adviceFor(*found)),
        locationOf(rest.front().range)};
  }
  return std::nullopt;
}

}  // namespace bankscope::script
