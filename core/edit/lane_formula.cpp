#include "edit/lane_formula.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "script/lex/lexer.h"

// A formula is a constant plus a sum of terms, each times an integer factor: `lane % 8 * 33 + lane / 8`. The search
// tries many sets of terms. For each set it solves a linear system for the factors, and it keeps the shortest formula
// that fits.

namespace bankscope {
namespace {

/// Whether a term needs brackets beside `*` and `+`, as `lane ^ 1` does.
enum class Binding : std::uint8_t { Tight, Loose };

/// One term of a formula, before it is multiplied by its factor.
struct Term : LaneFormula {
  Binding binding = Binding::Tight;
};

using Basis = std::vector<const Term*>;

/// The most factors in a formula, its constant included.
constexpr std::size_t mostFactors = 6;
/// This limit keeps every intermediate value of a formula within an int.
constexpr double largestFactor = 1 << 22;

using Factors = std::array<std::int64_t, mostFactors>;

template <typename Value>
Term termOf(std::string text, Binding binding, Value value) {
  Term term{{std::move(text)}, binding};
  for (int lane = 0; lane < warpLanes; ++lane) term.values[lane] = value(lane);
  return term;
}

/// Returns the term `lane % to / from`, spelled as people write it: `lane / 2 % 4` for `lane % 8 / 2`.
const Term& digit(int from, int to) {
  static const auto digits = [] {
    std::vector<std::vector<Term>> all(warpLanes, std::vector<Term>(warpLanes + 1));
    for (int low = 1; low < warpLanes; ++low) {
      const std::string quotient = low == 1 ? "lane" : fmt::format("lane / {}", low);
      for (int high = 2 * low; high < warpLanes; high += low) {
        all[low][high] = termOf(fmt::format("{} % {}", quotient, high / low), Binding::Tight,
                                [&](int lane) { return lane % high / low; });
      }
      all[low][warpLanes] = termOf(quotient, Binding::Tight, [&](int lane) { return lane / low; });
    }
    return all;
  }();
  return digits[from][to];
}

/// Adds every way to split a lane's number into the coordinates of a tile.
void addTilings(const Basis& lower, int from, std::vector<Basis>& all) {
  const auto with = [&](const Term& term) {
    Basis basis = lower;
    basis.push_back(&term);
    return basis;
  };
  all.push_back(with(digit(from, warpLanes)));
  if (from > 1) all.push_back({&digit(1, warpLanes), &digit(from, warpLanes)});
  for (int to = 2 * from; to < warpLanes; to += from) addTilings(with(digit(from, to)), to, all);
}

/// Lists the terms that take a run of adjacent bits out of a lane's number.
std::vector<Term> bitFields() {
  std::vector<Term> fields;
  for (int low = 0; low < 5; ++low) {
    const std::string shifted = low == 0 ? "lane" : fmt::format("(lane >> {})", low);
    fields.push_back(termOf(shifted, Binding::Tight, [&](int lane) { return lane >> low; }));
    for (int mask = 1; mask << low < warpLanes / 2; mask = 2 * mask + 1) {
      fields.push_back(
          termOf(fmt::format("({} & {})", shifted, mask), Binding::Tight, [&](int l) { return l >> low & mask; }));
    }
  }
  return fields;
}

std::vector<Term> xorTerms() {
  const std::vector<Term> fields = bitFields();
  std::vector<Term> terms;
  for (auto left = fields.begin(); left != fields.end(); ++left) {
    for (auto right = left + 1; right != fields.end(); ++right) {
      terms.push_back(termOf(fmt::format("{} ^ {}", left->text, right->text), Binding::Loose,
                             [&](int lane) { return left->values[lane] ^ right->values[lane]; }));
    }
    for (int constant = 1; constant <= left->values.back(); ++constant) {
      terms.push_back(termOf(fmt::format("{} ^ {}", left->text, constant), Binding::Loose,
                             [&](int lane) { return left->values[lane] ^ constant; }));
    }
  }
  return terms;
}

/// Lists the terms that may be added to a swizzled one: the lane itself as a row, or the two parts of its number.
std::vector<Basis> swizzleCompanions() {
  std::vector<Basis> all{{&digit(1, warpLanes)}};
  for (int cut = 2; cut < warpLanes; cut *= 2) all.push_back({&digit(1, cut), &digit(cut, warpLanes)});
  return all;
}

/// Linear equations in the factors, one for each lane, kept in echelon form.
class Equations {
 public:
  /// A row holds the coefficient of each factor, and then the right-hand side.
  using Row = std::array<double, mostFactors + 1>;

  /// Adds an equation, and returns false if it contradicts the earlier ones.
  bool add(Row row) {
    for (std::size_t column = 0; column < mostFactors; ++column) {
      const double lead = row[column];
      if (std::abs(lead) < tolerance) continue;
      if (pivots_[column][column] == 0) {
        for (std::size_t i = column; i < row.size(); ++i) pivots_[column][i] = row[i] / lead;
        return true;
      }
      for (std::size_t i = column; i < row.size(); ++i) row[i] -= lead * pivots_[column][i];
    }
    return std::abs(row.back()) < tolerance;
  }

  /// Solves for the factors, and rounds them. A factor that the equations leave open is 0.
  std::optional<Factors> solution() const {
    Factors factors{};
    for (std::size_t column = mostFactors; column-- > 0;) {
      double value = pivots_[column].back();
      for (std::size_t i = column + 1; i < mostFactors; ++i) value -= pivots_[column][i] * factors[i];
      if (std::abs(value) > largestFactor) return std::nullopt;
      factors[column] = std::llround(value);
    }
    return factors;
  }

 private:
  static constexpr double tolerance = 1e-6;

  std::array<Row, mostFactors> pivots_{};
};

/// Writes the sum with the largest factor first. If every factor is negative the constant leads, as in `31 - lane`.
std::string sumText(const Basis& basis, const Factors& factors) {
  std::vector<std::pair<std::int64_t, const Term*>> parts;
  for (std::size_t i = 0; i < basis.size(); ++i) {
    if (factors[i + 1] != 0) parts.emplace_back(factors[i + 1], basis[i]);
  }
  std::ranges::stable_sort(parts, std::greater{}, [](const auto& part) { return part.first; });
  const bool constantFirst = parts.empty() || parts.front().first < 0;
  if (constantFirst || factors[0] != 0)
    parts.insert(constantFirst ? parts.begin() : parts.end(), {factors[0], nullptr});

  std::string text;
  for (const auto& [factor, term] : parts) {
    if (!text.empty()) text += factor < 0 ? " - " : " + ";
    const std::int64_t shown = text.empty() ? factor : std::abs(factor);
    if (term == nullptr) {
      text += std::to_string(shown);
      continue;
    }
    text += term->binding == Binding::Loose && (parts.size() > 1 || factor != 1) ? "(" + term->text + ")" : term->text;
    if (shown != 1) text += fmt::format(" * {}", shown);
  }
  return text;
}

std::optional<LaneFormula> fit(const Drawing& drawing, const Basis& basis) {
  Equations equations;
  // The lanes are taken in a scattered order, so that a basis that does not fit fails early.
  for (int step = 0; step < warpLanes; ++step) {
    const int lane = step * 13 % warpLanes;
    if (!drawing[lane]) continue;
    Equations::Row row{1};
    for (std::size_t i = 0; i < basis.size(); ++i) row[i + 1] = static_cast<double>(basis[i]->values[lane]);
    row.back() = *drawing[lane];
    if (!equations.add(row)) return std::nullopt;
  }
  const std::optional<Factors> factors = equations.solution();
  if (!factors) return std::nullopt;
  LaneFormula formula;
  for (int lane = 0; lane < warpLanes; ++lane) {
    formula.values[lane] = factors->front();
    for (std::size_t i = 0; i < basis.size(); ++i) formula.values[lane] += (*factors)[i + 1] * basis[i]->values[lane];
    if (drawing[lane] && std::cmp_not_equal(formula.values[lane], *drawing[lane])) return std::nullopt;
  }
  formula.text = sumText(basis, *factors);
  return formula;
}

/// Lists the terms `(lane * a + b) % m` that the drawing may be a multiple of. Such a drawing moves from lane to lane
/// by one of just two amounts. If a tiling already fits, a rotation with an odd-looking modulus fits too and would only
/// confuse, so then `m` must be a power of two.
std::vector<Term> rotationsFor(const Drawing& drawing, bool tiled) {
  std::set<std::int64_t> steps;
  for (int lane = 1; lane < warpLanes; ++lane) {
    if (drawing[lane] && drawing[lane - 1]) steps.insert(std::int64_t{*drawing[lane]} - *drawing[lane - 1]);
  }
  if (steps.size() != 2 || *steps.begin() >= 0 || *steps.rbegin() <= 0) return {};
  const std::int64_t unit = std::gcd(*steps.begin(), *steps.rbegin());
  const std::int64_t step = *steps.rbegin() / unit;
  const std::int64_t modulus = step - *steps.begin() / unit;
  if (modulus > 256 || (tiled && (modulus & (modulus - 1)) != 0)) return {};
  std::vector<Term> terms;
  for (std::int64_t start = 0; start < modulus; ++start) {
    const std::string sum = sumText({&digit(1, warpLanes)}, {start, step});
    terms.push_back(termOf(fmt::format("{} % {}", start == 0 ? sum : "(" + sum + ")", modulus), Binding::Tight,
                           [&](int lane) { return (lane * step + start) % modulus; }));
  }
  return terms;
}

int numbersIn(const std::string& text) {
  std::set<std::string_view> numbers;
  for (const script::Token& token : script::tokenize(text)) {
    if (token.kind == script::TokenKind::Number) numbers.insert(token.text);
  }
  return static_cast<int>(numbers.size());
}

/// Keeps the shortest of the formulas that fit the drawing.
class ShortestFormula {
 public:
  explicit ShortestFormula(const Drawing& drawing)
      : drawing_(drawing), lanes_(warpLanes - std::ranges::count(drawing, std::optional<std::uint32_t>())) {}

  std::int64_t lanes() const { return lanes_; }
  const std::optional<LaneFormula>& formula() const { return formula_; }

  void offer(const Basis& basis) {
    std::optional<LaneFormula> formula = fit(drawing_, basis);
    if (!formula || (formula_ && formula->text.size() >= formula_->text.size())) return;
    if (numbersIn(formula->text) < lanes_) formula_ = std::move(formula);
  }

 private:
  const Drawing& drawing_;
  std::int64_t lanes_;
  std::optional<LaneFormula> formula_;
};

}  // namespace

std::optional<LaneFormula> formulaFor(const Drawing& drawing) {
  static const std::vector<Basis> tilings = [] {
    std::vector<Basis> all;
    addTilings({}, 1, all);
    return all;
  }();
  static const std::vector<Term> swizzles = xorTerms();
  static const std::vector<Basis> companions = swizzleCompanions();

  if (auto affine = fit(drawing, {&digit(1, warpLanes)})) return affine;
  ShortestFormula shortest(drawing);
  for (const Basis& basis : tilings) shortest.offer(basis);
  // There are so many rotations and swizzles that one of them would fit a few lanes by chance.
  if (shortest.lanes() < 4) return shortest.formula();
  const bool tiled = shortest.formula().has_value();
  for (const Term& rotation : rotationsFor(drawing, tiled)) shortest.offer({&rotation});
  for (const Term& swizzle : swizzles) shortest.offer({&swizzle});
  // A swizzle added to a tile fits by chance more easily still, and is seldom shorter than 32 characters.
  if (shortest.lanes() < 8 || (shortest.formula() && shortest.formula()->text.size() < 32)) return shortest.formula();
  for (Basis basis : companions) {
    basis.push_back(nullptr);
    for (const Term& swizzle : swizzles) {
      basis.back() = &swizzle;
      shortest.offer(basis);
    }
  }
  return shortest.formula();
}

}  // namespace bankscope
