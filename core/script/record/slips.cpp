#include "script/record/slips.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "script/syntax/words.h"

namespace bankscope::script {
namespace {

constexpr std::array<std::string_view, 10> cudaNames{"threadIdx",     "blockIdx",   "blockDim",  "gridDim", "warpSize",
                                                     "__syncthreads", "__syncwarp", "atomicAdd", "lane",    "warp"};

/// In lower case and without underscores, which are what people most often get wrong.
std::string folded(std::string_view word) {
  std::string result;
  for (const char c : word.substr(0, 64)) {
    if (c != '_') result += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return result;
}

/// One letter added, dropped or changed, or two swapped.
bool oneSlipApart(std::string_view a, std::string_view b) {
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

/// A name in capitals is a missing macro, unless another in capitals is close.
bool resembles(std::string_view typed, std::string_view known) {
  const std::string a = folded(typed);
  const std::string b = folded(known);
  const bool capitals = looksLikeMacro(typed) && !typed.starts_with('_');
  if (typed == known || a.size() < 3 || b.size() < 3 || (capitals && !looksLikeMacro(known))) return false;
  return a == b || (std::max(a.size(), b.size()) > 3 && !isSeries(a, b, capitals) && oneSlipApart(a, b));
}

bool looksDeclared(const TokenStream& stream, std::uint32_t at) {
  const Token& before = stream.tokens[at - 1];
  const bool afterType = before.isIdentifier() && !before.is("return") && !before.is("else");
  return afterType || ((before.is(",") || before.is("*")) && stream.tokens[at + 1].is("="));
}

}  // namespace

std::optional<std::string> likelyMeant(const TokenStream& stream, std::uint32_t at) {
  const std::string_view typed = stream.tokens[at].text;
  if (at + 2 < stream.tokens.size() && stream.tokens[at + 1].is(".")) {
    // `thread.idx`
    const std::string joined = folded(typed) + folded(stream.tokens[at + 2].text);
    const auto* found = std::ranges::find(cudaNames, joined, folded);
    if (found != cudaNames.end()) return std::string(*found) + ".x";
  }
  constexpr std::uint32_t reach = 20'000;
  for (std::uint32_t index = at; index-- > std::max(at, reach + 1) - reach;) {
    const Token& token = stream.tokens[index];
    if (token.isIdentifier() && looksDeclared(stream, index) && !isKeyword(token.text) && resembles(typed, token.text))
      return std::string(token.text);
  }
  const auto* found = std::ranges::find_if(cudaNames, [&](std::string_view name) { return resembles(typed, name); });
  return found == cudaNames.end() ? std::nullopt : std::optional(std::string(*found));
}

}  // namespace bankscope::script
