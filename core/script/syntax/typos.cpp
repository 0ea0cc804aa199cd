#include "script/syntax/typos.h"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include "script/lex/literals.h"
#include "script/syntax/words.h"

namespace bankscope::script {
namespace {

constexpr std::array<std::string_view, 10> cudaNames{"threadIdx",     "blockIdx",   "blockDim",  "gridDim", "warpSize",
                                                     "__syncthreads", "__syncwarp", "atomicAdd", "lane",    "warp"};

/// The word without capitals and underscores, which are what people most often get wrong.
std::string folded(std::string_view word) {
  constexpr std::size_t mostCompared = 64;
  return lowerCaseWithout(word.substr(0, mostCompared), '_');
}

/// Whether the words differ by at most one letter added, dropped or changed, or by two letters swapped.
bool oneEditApart(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  if (a.size() != b.size()) return a.substr(at) == b.substr(at + 1);
  if (at == a.size() || a.substr(at + 1) == b.substr(at + 1)) return true;
  return a[at] == b[at + 1] && a[at + 1] == b[at] && a.substr(at + 2) == b.substr(at + 2);
}

/// Names such as TILE_M and TILE_N, xIndex and yIndex, or sum1 and sum2 differ by one letter on purpose.
bool isSeries(std::string_view a, std::string_view b, bool capitals) {
  const auto [inA, inB] = std::ranges::mismatch(a, b);
  if (a.size() != b.size() || inA == a.end()) return false;
  constexpr std::string_view counting = "xyzijk0123456789";
  const bool atAnEnd = inA == a.begin() || inA + 1 == a.end();
  return atAnEnd &&
         (capitals || (counting.find(*inA) != std::string_view::npos && counting.find(*inB) != std::string_view::npos));
}

/// Whether `typed` may be a typo for `known`. A name in capitals is more likely a missing macro, so it is compared only
/// with other such names.
bool resembles(std::string_view typed, std::string_view known) {
  const std::string a = folded(typed);
  const std::string b = folded(known);
  const bool capitals = looksLikeMacro(typed) && !typed.starts_with('_');
  if (typed == known || a.size() < 3 || b.size() < 3 || (capitals && !looksLikeMacro(known))) return false;
  return a == b || (std::max(a.size(), b.size()) > 3 && !isSeries(a, b, capitals) && oneEditApart(a, b));
}

bool looksDeclared(const TokenStream& stream, std::uint32_t at) {
  const Token& before = stream.tokens[at - 1];
  const bool afterType = before.isIdentifier() && !before.is("return") && !before.is("else");
  return afterType || ((before.is(",") || before.is("*")) && stream.tokens[at + 1].is("="));
}

/// A Unicode character that looks like one of C++'s.
struct Confusable {
  std::string_view bytes;
  std::string_view what;
  std::string_view meant;
};

constexpr auto confusables = std::to_array<Confusable>({{"\u2212", "a typographic minus", "-"},
                                                        {"\u2013", "a typographic dash, not a minus", "-"},
                                                        {"\u2014", "a typographic dash, not a minus", "-"},
                                                        {"\u2010", "a typographic hyphen, not a minus", "-"},
                                                        {"\u2011", "a typographic hyphen, not a minus", "-"},
                                                        {"\u00D7", "a multiplication sign", "*"},
                                                        {"\u2217", "a typographic asterisk", "*"},
                                                        {"\u00F7", "a division sign", "/"},
                                                        {"\u2264", "a typographic sign", "<="},
                                                        {"\u2265", "a typographic sign", ">="},
                                                        {"\u2260", "a typographic sign", "!="},
                                                        {"\u201C", "a typographic quote", "\""},
                                                        {"\u201D", "a typographic quote", "\""},
                                                        {"\u2018", "a typographic quote", "'"},
                                                        {"\u2019", "a typographic quote", "'"},
                                                        {"\u037E", "a Greek question mark", ";"},
                                                        {"\uFF1B", "a full-width semicolon", ";"},
                                                        {"\uFF0C", "a full-width comma", ","},
                                                        {"\uFF08", "a full-width bracket", "("},
                                                        {"\uFF09", "a full-width bracket", ")"}});

}  // namespace

std::optional<Repair> likelyMeant(const TokenStream& stream, std::uint32_t at) {
  const std::string_view typed = stream.tokens[at].text;
  const auto respelled = [&](std::string_view wrong, std::string_view right) {
    return Repair{Repair::Kind::Spelling, std::string(wrong), std::string(right), inFiles(stream.tokens[at].range)};
  };
  if (at + 2 < stream.tokens.size() && stream.tokens[at + 1].is(".")) {
    // Catch a dot in the wrong place, as in `thread.idx` for `threadIdx.x`.
    const std::string joined = folded(typed) + folded(stream.tokens[at + 2].text);
    const auto* found = std::ranges::find(cudaNames, joined, folded);
    if (found != cudaNames.end()) {
      const bool isVector = found->ends_with("Idx") || found->ends_with("Dim");
      return respelled(fmt::format("{}.{}", typed, stream.tokens[at + 2].text),
                       fmt::format("{}{}", *found, isVector ? ".x" : ""));
    }
  }
  constexpr std::uint32_t reach = 20'000;
  for (std::uint32_t index = at; index-- > std::max(at, reach + 1) - reach;) {
    const Token& token = stream.tokens[index];
    if (token.isIdentifier() && looksDeclared(stream, index) && !isKeyword(token.text) && resembles(typed, token.text))
      return respelled(typed, token.text);
  }
  const auto* found = std::ranges::find_if(cudaNames, [&](std::string_view name) { return resembles(typed, name); });
  return found == cudaNames.end() ? std::nullopt : std::optional(respelled(typed, *found));
}

std::optional<std::string_view> withEatenUnderscores(std::string_view word) {
  constexpr std::array<std::string_view, 6> qualifiers{"__global__",   "__shared__", "__device__",
                                                       "__constant__", "__host__",   "__forceinline__"};
  const auto bare = [](std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of('_'), text.size()));
    return text.substr(0, text.find_last_not_of('_') + 1);
  };
  const auto* found = std::ranges::find(qualifiers, bare(word), bare);
  if (found == qualifiers.end() || *found == word) return std::nullopt;
  return *found;
}

std::optional<Repair> repairOfDamaged(std::string_view text, SourceRange place) {
  if (const auto* found = std::ranges::find(confusables, text, &Confusable::bytes); found != confusables.end())
    return Repair{Repair::Kind::Spelling, std::string(text), std::string(found->meant), place};
  if (const auto meant = withEatenUnderscores(text))
    return Repair{Repair::Kind::Qualifier, std::string(text), std::string(*meant), place};
  return std::nullopt;
}

std::string complaintAbout(const Token& stray) {
  if (const auto* found = std::ranges::find(confusables, stray.text, &Confusable::bytes); found != confusables.end()) {
    return fmt::format("'{}' is {}; type '{}' in its place", found->bytes, found->what, found->meant);
  }
  if (stray.is("/*")) return "this comment is never closed";
  if (stray.is("\"") || stray.is("'")) return "this quote is never closed";
  const auto byte = static_cast<unsigned char>(stray.text.front());
  if (byte > ' ' && byte <= '~') return fmt::format("stray '{}' in the code", stray.text.front());
  return fmt::format("stray character in the code (byte 0x{:02X}); outside comments, C++ is ASCII", byte);
}

}  // namespace bankscope::script
