#include "grading/output.h"

#include <bit>
#include <cmath>

#include <fmt/format.h>

namespace bankscope::grading {
namespace {

using Kind = Difference::Kind;

double realOf(const OutputElement& element, ScalarType type) { return std::get<double>(numberIn(element.bits, type)); }

std::string valueText(const OutputElement& element, ScalarType type) {
  if (type.isReal()) return fmt::format("{:.7g}", realOf(element, type));
  return std::to_string(std::get<std::int64_t>(numberIn(element.bits, type)));
}

int significantBitsOf(ScalarType type) {
  if (type.kind == ScalarType::Kind::Bfloat) return 8;
  if (type.bytes == 2) return 11;
  return type.bytes == 4 ? 24 : 53;
}

/// The share of a result by which another order of its terms may change it.
double toleranceOf(ScalarType type) {
  if (type.bytes == 8) return 1e-11;
  return type.bytes == 4 ? 1e-4 : std::ldexp(8, -significantBitsOf(type));
}

/// A result whose terms cancel keeps their rounding, so small ones are measured against their neighbours' size.
double smallestScaleOf(const OutputBuffer& buffer) {
  double sum = 0;
  for (const auto& [index, element] : buffer.elements) {
    const double size = buffer.type.isReal() ? std::abs(realOf(element, buffer.type)) : 0;
    if (std::isfinite(size)) sum += size;
  }
  return sum / 10 / static_cast<double>(std::max<std::size_t>(buffer.elements.size(), 1));
}

class Comparer {
 public:
  Comparer(bool wholeNumbers, const InputNamer& inputNamer) : wholeNumbers_(wholeNumbers), inputNamer_(inputNamer) {}

  void compare(const std::string& name, const OutputBuffer& wanted, const OutputBuffer& given) {
    if (given.hasUnknownWrites) {
      note(Kind::Unknown, [&] { return fmt::format("it is not known where it writes in {}", name); });
      return;
    }
    const auto isWanted = [&](const auto& entry) { return wanted.elements.contains(entry.first); };
    const bool isApart =
        !wanted.elements.empty() && !given.elements.empty() && std::ranges::none_of(given.elements, isWanted);
    const Kind misplaced = isApart || wanted.elements.size() == given.elements.size() ? Kind::Places : Kind::Extent;
    const double scale = smallestScaleOf(wanted);
    for (const auto& entry : wanted.elements) {
      const auto other = given.elements.find(entry.first);
      const auto say = [&](std::string_view what) { return fmt::format("{}[{}] {}", name, entry.first, what); };
      if (other == given.elements.end() || other->second.writtenBytes != entry.second.writtenBytes) {
        note(misplaced, [&] { return say("is never written"); });
      } else if (!other->second.isKnown) {
        note(Kind::Unknown, [&] { return say("gets a value that is not known"); });
      } else if (other->second.bits != entry.second.bits) {
        note(isRounding(entry.second, other->second, wanted.type, scale) ? Kind::Rounding : Kind::Certain,
             [&] { return say(mismatchOf(entry.second, other->second, wanted.type)); });
      }
    }
    for (const auto& entry : given.elements) {
      if (!wanted.elements.contains(entry.first))
        note(misplaced, [&] { return fmt::format("{}[{}] is written, and should be left alone", name, entry.first); });
    }
  }

  Difference worst() && { return std::move(worst_); }

 private:
  template <typename Words>
  void note(Kind kind, Words words) {
    if (kind > worst_.kind) worst_ = {kind, words()};
  }

  std::string mismatchOf(const OutputElement& wanted, const OutputElement& given, ScalarType type) const {
    const std::optional<std::string> right = inputNamer_ ? inputNamer_(wanted.bits) : std::nullopt;
    const std::optional<std::string> wrong = right ? inputNamer_(given.bits) : std::nullopt;
    return wrong ? fmt::format("is {}, and should be {}", *wrong, *right)
                 : fmt::format("is {}, and should be {}", valueText(given, type), valueText(wanted, type));
  }

  bool isRounding(const OutputElement& wanted, const OutputElement& given, ScalarType type, double scale) const {
    if (!type.isReal()) return false;
    const double right = realOf(wanted, type);
    const double other = realOf(given, type);
    if (!std::isfinite(right)) return std::isnan(right) && std::isnan(other);
    const double gap = std::abs(other - right);
    const bool isExact =
        wholeNumbers_ && right == std::floor(right) && std::abs(right) < std::ldexp(1, significantBitsOf(type) - 2);
    return gap <= toleranceOf(type) * std::max(std::abs(right), scale) && (!isExact || gap < 0.5);
  }

  bool wholeNumbers_;
  const InputNamer& inputNamer_;
  Difference worst_;
};

}  // namespace

void addWrites(OutputBuffer& buffer, const WrittenBuffer& writes) {
  const int shift = std::countr_zero(buffer.type.bytes);
  std::map<std::int64_t, OutputElement> elements;
  for (const auto& [start, bytes] : writes.runs) {
    for (std::int64_t at = 0; at < std::ssize(bytes); ++at) {
      OutputElement& element = elements.try_emplace(elements.end(), (start + at) >> shift)->second;
      const std::int64_t within = (start + at) & (buffer.type.bytes - 1);
      element.bits |= std::uint64_t{bytes[at].value_or(0)} << 8 * within;
      element.writtenBytes |= 1U << within;
      element.isKnown &= bytes[at].has_value();
    }
  }
  for (const auto& [index, element] : elements) {
    OutputElement& kept = buffer.elements.try_emplace(index, element).first->second;
    kept.isKnown &= element.isKnown && kept.bits == element.bits;
  }
  buffer.hasUnknownWrites |= writes.hasUnknownWrites;
  buffer.hasAtomics |= writes.hasAtomics;
}

std::optional<std::string> firstUnknownIn(const Output& output) {
  for (const auto& [name, buffer] : output) {
    if (buffer.hasUnknownWrites) return name;
    for (const auto& [index, element] : buffer.elements) {
      if (!element.isKnown) return fmt::format("{}[{}]", name, index);
    }
  }
  return std::nullopt;
}

Difference differenceOf(const Output& wanted, const Output& given, bool wholeNumbers, const InputNamer& inputNamer) {
  Comparer comparer(wholeNumbers, inputNamer);
  for (const auto& [name, buffer] : wanted)
    comparer.compare(name, buffer, given.contains(name) ? given.at(name) : OutputBuffer{});
  for (const auto& [name, buffer] : given) {
    if (!wanted.contains(name)) comparer.compare(name, {buffer.type}, buffer);
  }
  return std::move(comparer).worst();
}

}  // namespace bankscope::grading
