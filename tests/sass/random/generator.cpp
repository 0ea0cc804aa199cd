#include "sass/random/generator.h"

#include <array>
#include <random>
#include <span>
#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace bankscope::test {
namespace {

using Forms = std::span<const std::string_view>;

// In a form, `$` and a letter stand for a random part. The types are i (int), u (u32), l (i64), w (u64), f (float) and
// d (double), and `$=` is the form's own. `$?` is a condition, `$#` a small number, `$v` a variable, and `$s`
// statements. Signed arithmetic goes through `$+`, the unsigned type of the same size, which wraps round.
constexpr std::string_view typeLetters = "iulwfd";
constexpr std::array<std::string_view, 6> typeNames{"int", "u32", "i64", "u64", "float", "double"};

constexpr auto integerForms = std::to_array<std::string_view>({
    "$+($=) + $=",
    "$+($=) - $=",
    "$+($=) * $=",
    "$+($=) * $# + $=",
    "$+($=) - $= - $=",
    "$+($=) - $+($=) * $=",
    "-$+($=)",
    "quotient($=, $=)",
    "remainderOf($=, $=)",
    "$= / $#",
    "$= % $#",
    "quotient($=, $T($i % 100))",
    "$+($=) << $u % (8 * sizeof($T))",
    "$= >> $u % (8 * sizeof($T))",
    "($+($=) << $# % 32) + $=",
    "$+($= >> $# % 32) + $=",
    "$+($=) - ($+($=) << $# % 32)",
    "$+($=) - ($= >> $# % 32)",
    "$= & $=",
    "$= | ~$=",
    "$= ^ $=",
    "($= & $#) | ($= & ~$=)",
    "least($=, $=)",
    "greatest($=, $=)",
    "greatest(greatest($=, $=), $T(0))",
    "least($T($+($=) + $=), $=)",
    "$? ? $= : $=",
    "$+($=) + $?",
    "highProduct($=, $=)",
    "$i",
    "$u",
    "$l",
    "$w",
    "i64($i) * $i",
    "u64($u) * $u + $w",
    "(signed char)$i",
    "narrow",
    "tiny",
    "short($u)",
    "(unsigned short)$l",
    "whole<$T>($f)",
    "whole<$T>($d)",
    "ones($u)",
    "leadingZeros($u)",
    "firstOne($u)",
    "reversed($u)",
    "funnel($u, $u, $u)",
    "permuted($u, $u, $u)",
    "difference($i, $i, $u)",
    "dot($i, $i, $u)",
    "table[$u % 8]",
    "bytes[$u % 8]",
    "local[$u % 6]",
    "scratch[$u % 2]",
    "mixed($u, $u)",
    "readThrough(scratch, $u)",
    "readThrough($? ? scratch + 1 : local + $u % 6, $u)",
});

constexpr auto realForms = std::to_array<std::string_view>({
    "$= + $=",
    "$= - $=",
    "$= * $=",
    "$= / nonzero($=)",
    "fma($=, $=, -$=)",
    "sqrt(fabs($=))",
    "floor($=)",
    "ceil($=)",
    "rint($=)",
    "trunc($=)",
    "fmin($=, $=)",
    "fmax($=, fmax($=, $=))",
    "$? ? $= : -$=",
    "$= * $T(0.5) * $=",
    "$i",
    "$u",
    "$l",
    "$w",
    "short($i)",
    "$i % 1000",
    "$T($u % 4096) / $#",
    "$f",
    "$d",
    "addDown($f, $f)",
    "multiplyUp($f, $f)",
    "divideTowardZero($f, nonzero($f))",
    "addUp($d, $d)",
    "fuseDown($d, $d)",
    "narrowUp($d, 0)",
    "floatTowardZero($l, 0)",
    "viaHalves($i % 300 / 7.f, $i % 90)",
    "viaBfloats($f, $i)",
    "viaPairs($i % 5000, $u % 77 / 9.f)",
});

constexpr auto conditionForms = std::to_array<std::string_view>({
    "$i < $i",
    "$u >= $u",
    "$l > $l",
    "$w <= $w",
    "$u % $# == 0",
    "$l % 4 != $i % 4",
    "t < $#",
    "flag",
    "(t & $#) != 0",
    "$f < $f",
    "!($d >= $d)",
    "$? && $?",
    "$? || $?",
    "$? != $?",
});

constexpr auto statementForms = std::to_array<std::string_view>({
    "$v;",
    "$v;",
    "$v;",
    "narrow = narrow * $# - short($i);",
    "tiny = $? ? tiny - 1 : $u;",
    "flag = $?;",
    "SHOW($i);",
    "SHOW($u);",
    "SHOW($l);",
    "SHOW($w);",
    "SHOW($f);",
    "SHOW($d);",
    "local[$u % 6] = $i;",
    "scratch[$u % 2] = $i;",
});

constexpr auto compoundForms = std::to_array<std::string_view>({
    "if ($?) { $s }",
    "if ($?) { $s } else { $s }",
    "for (u32 n = $u % 5; n > 0; --n) { u0 += n; $s }",
    "for (int n = 0; n < a + 80; ++n) { if ($?) continue; $s if ($?) break; }",
    "for (i64 n = t; n < c % 100; n += THREADS) { l1 ^= n; $s }",
    "if (t == $# && $?) return;",
    "switch ($u % 7) { case 0: $s break; case 1: $s case 2: $s break; case 3: $v; break; case 5: $s break; }",
});

/// The way that these take is unknown. Some assign a variable, which is unknown from then on.
constexpr auto dataForms = std::to_array<std::string_view>({
    "if (data % $# == 0) sink += $u;",
    "if (data % $# == 1) *global = sink; else sink = quotient(sink, data);",
    "for (u32 n = data % 4; n > 0; --n) sink = mixed(sink, $u);",
    "sink += whole<int>($f / float(data + 1));",
    "if (data % $# == 0) { $v; }",
    "if (data % 3 == 0) { *global = $u; $v; } else { $v; }",
    "if (data % 2 == 0) { *global = 1; local[$u % 6] = $i; }",
    "if (data % 5 == 0) { $s }",
});

class Generator {
 public:
  explicit Generator(std::uint32_t seed) : random_(seed) {}

  std::string kernel(int number) {
    readsData_ = readsData(number);
    // The variables that end in 0 start out the same in every thread, which brings out the uniform instructions.
    std::string text = fmt::format(
        "INLINE void k{}_body(PARAMETERS) {{\n"
        "  int i0 = a, i1 = t * 37 - 500, local[6] = {{t, 2, a, 4, -t, 6}};\n"
        "  u32 u0 = b, u1 = t * 0x9e3779b9U, data = *global, sink = 0;\n"
        "  i64 l0 = c, l1 = (t - 20) * c;\n"
        "  u64 w0 = c * u64(b), w1 = t * 0x9e3779b97f4a7c15ULL;\n"
        "  float f0 = x, f1 = t * 0.37f - 5;\n"
        "  double d0 = y, d1 = t / y;\n"
        "  short narrow = a;\n  unsigned char tiny = t;\n  bool flag = b % 2;\n"
        "  scratch[0] = t, scratch[1] = a;\n",
        number);
    for (int line = 0; line < 8; ++line) text += "  " + statement(2) + "\n";
    return text +
           fmt::format(
               "  SHOW(folded(i0 ^ i1) + folded(u0 + u1) + folded(l0 ^ l1) + folded(w0 - w1));\n"
               "  SHOW(f0 + f1 + d0 + d1);\n  SHOW(narrow + tiny + flag);\n  *global += sink;\n}}\nKERNEL(k{})\n\n",
               number);
  }

 private:
  /// The standard fixes the engine's numbers, but not a distribution's.
  std::size_t below(std::size_t bound) { return random_() % bound; }

  std::string oneOf(Forms forms, std::size_t type, int depth) {
    const std::string_view form = forms[below(forms.size())];
    std::string text;
    for (std::size_t at = 0; at < form.size(); ++at) {
      text += form[at] == '$' ? part(form[++at], type, depth) : std::string(1, form[at]);
    }
    return text;
  }

  std::string part(char letter, std::size_t type, int depth) {
    switch (letter) {
      case '=':
        return value(type, depth - 1);
      case 'T':
        return std::string(typeNames[type]);
      case '+':
        return std::string(typeNames[type | 1]);
      case '#':
        return std::to_string(below(3) == 0 ? 2 << below(6) : 1 + below(40));
      case '?':
        return "(" + oneOf(depth > 0 ? Forms(conditionForms) : Forms(conditionForms).first(11), 0, depth - 1) + ")";
      case 'v':
        return assignment();
      case 's': {
        std::string first = statement(nesting_ - 1);
        return first + " " + statement(nesting_ - 1);
      }
      default:
        return value(typeLetters.find(letter), depth - 1);
    }
  }

  std::string value(std::size_t type, int depth) {
    std::string text;
    if (depth > 0 && below(5) > 0) {
      text = oneOf(type < 4 ? Forms(integerForms) : Forms(realForms), type, depth);
    } else if (below(5) > 0) {
      text = fmt::format("{}{}", typeLetters[type], below(2));
    } else {
      const std::int64_t large = static_cast<std::int32_t>(random_());
      text = fmt::format("{}LL", below(2) == 0 ? large % 50 : large * std::int64_t{1 << below(20)});
    }
    return fmt::format("(({})({}))", typeNames[type], text);
  }

  std::string assignment() {
    const std::size_t type = below(typeNames.size());
    const std::size_t which = below(2);
    return fmt::format("{}{} = {}", typeLetters[type], which, value(type, 2));
  }

  std::string statement(int nesting) {
    const int outer = std::exchange(nesting_, nesting);
    Forms forms = statementForms;
    if (nesting > 0 && below(3) == 0) forms = readsData_ && below(2) == 0 ? Forms(dataForms) : Forms(compoundForms);
    std::string text = oneOf(forms, 0, forms.data() == statementForms.data() ? 3 : 2);
    nesting_ = outer;
    return text;
  }

  std::mt19937 random_;
  bool readsData_ = false;
  /// How many more compound statements may nest in the present one.
  int nesting_ = 0;
};

}  // namespace

std::string randomKernels(std::uint32_t seed, int count) {
  const RandomArguments given;
  std::string text =
      fmt::format("#define THREADS {}\n#define ARGUMENTS {}, {}, {}, {}, {}\n#include \"random_prelude.cuh\"\n\n",
                  randomThreads, given.a, given.b, given.c, given.x, given.y);
  Generator generator(seed);
  for (int number = 0; number < count; ++number) text += generator.kernel(number);
  return text;
}

}  // namespace bankscope::test
