#include "sass/operand.h"

#include <charconv>
#include <limits>
#include <optional>
#include <utility>

#include "sass/scanning.h"

namespace bankscope::sass {
namespace {

/// The number in a name such as "R12", if it is below the limit.
std::optional<RegisterId> numbered(std::string_view name, std::string_view prefix, int limit, int first = 0) {
  if (!consume(name, prefix) || name.starts_with("0x")) return std::nullopt;
  const std::int64_t number = numberAt(name).value_or(-1);
  return number >= 0 && number < limit ? std::optional<RegisterId>(first + number) : std::nullopt;
}

std::optional<RegisterId> registerNamed(std::string_view name) {
  if (name == "RZ" || name == "URZ") return zeroRegister;
  // The last few are left free, so that the upper words of a wide operand always exist.
  if (name.starts_with('U'))
    return numbered(name, "UR", registerCount - firstUniformRegister - 8, firstUniformRegister);
  return numbered(name, "R", zeroRegister);
}

std::optional<RegisterId> predicateNamed(std::string_view name) {
  if (name == "PT" || name == "UPT") return truePredicate;
  if (name.starts_with('U')) return numbered(name, "UP", truePredicate, firstUniformPredicate);
  return numbered(name, "P", truePredicate);
}

/// Takes one term of an address: "R2.X4", "UR4" or "-0x10".
bool readTerm(std::string_view term, Operand& operand) {
  if (const std::optional<std::int64_t> offset = numberAt(term)) {
    operand.value = *offset;
    return true;
  }
  const std::optional<RegisterId> id = registerNamed(takeUntil(term, "."));
  if (!id) return false;
  if (*id != zeroRegister) (*id >= firstUniformRegister ? operand.uniform : operand.id) = *id;
  operand.narrow |= term == "U32";
  if (const std::optional<RegisterId> scale = numbered(term, "X", 17)) {
    operand.scale = *scale;
    return true;
  }
  return term.empty() || term == "64" || term == "U32";
}

/// Takes "[R2+0x10]" from the front.
bool readBrackets(std::string_view& text, Operand& operand) {
  if (!consume(text, "[") || !contains(text, "]")) return false;
  for (std::string_view terms = takeUntil(text, "]"); !terms.empty();) {
    if (!readTerm(takeUntil(terms, "+"), operand)) return false;
  }
  return true;
}

bool readSuffixes(std::string_view text, Operand& operand) {
  consume(text, ".");
  while (!text.empty()) {
    const std::string_view suffix = takeUntil(text, ".");
    if (const std::optional<RegisterId> byte = numbered(suffix, "B", 4)) {
      operand.shift = 8 * *byte;
    } else if (const std::optional<RegisterId> half = numbered(suffix, "H", 2)) {
      operand.shift = 16 * *half;
    } else if (suffix == "H0_H0" || suffix == "H1_H1") {
      operand.lowHalf = operand.highHalf = suffix == "H1_H1";
    } else if (suffix == "F32") {
      operand.isFloat = true;
      operand.highHalf = 0;
    } else if (suffix == "SIGN" && operand.kind == OperandKind::Register) {
      operand.kind = OperandKind::SignBit;
    } else if (suffix != "reuse" && suffix != "H0_H1") {
      return false;
    }
  }
  return true;
}

std::optional<double> realAt(std::string_view text) {
  consume(text, "+");
  if (text.ends_with("NAN")) return std::numeric_limits<double>::quiet_NaN();
  double real = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), real);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(real) : std::nullopt;
}

/// Takes a register, a predicate or a constant, with the signs and suffixes around it.
bool readValue(std::string_view text, Operand& operand) {
  operand.negated = consume(text, "-");
  operand.inverted = consume(text, "~") || consume(text, "!");
  operand.absolute = consume(text, "|");
  if (consume(text, "c[")) {
    const std::int64_t bank = numberAt(takeUntil(text, "]")).value_or(-1);
    operand.kind = OperandKind::Constant;
    operand.bank = static_cast<std::uint8_t>(bank);
    consume(text, " ");
    if (!std::in_range<std::uint8_t>(bank) || !readBrackets(text, operand)) return false;
  } else {
    const std::string_view name = text.substr(0, text.find_first_of(".|"));
    text.remove_prefix(name.size());
    const std::optional<RegisterId> predicate = predicateNamed(name);
    const std::optional<RegisterId> id = predicate ? predicate : registerNamed(name);
    if (!id) return false;
    operand.kind = predicate ? OperandKind::Predicate : OperandKind::Register;
    operand.id = *id;
  }
  // Suffixes stand inside the bars, or after them.
  if (operand.absolute && !readSuffixes(takeUntil(text, "|"), operand)) return false;
  consume(text, " ");
  return readSuffixes(text, operand);
}

}  // namespace

Operand parseOperand(std::string_view text) {
  Operand operand{.text = text};
  if (consume(text, "`(")) return {.kind = OperandKind::Label, .text = text.substr(0, text.rfind(')'))};
  if (const std::optional<RegisterId> barrier = numbered(text, "B", convergenceBarrierCount)) {
    return {.kind = OperandKind::ConvergenceBarrier, .id = *barrier, .text = text};
  }
  if (text.starts_with("0x") || text.starts_with("-0x")) {
    const std::optional<std::int64_t> value = numberAt(text);
    return {.kind = value ? OperandKind::Integer : OperandKind::Name, .value = value.value_or(0), .text = text};
  }
  if (const std::optional<double> real = realAt(text)) return {.kind = OperandKind::Real, .real = *real, .text = text};
  // A descriptor only says how global memory is cached.
  if (consume(text, "desc[")) takeUntil(text, "]");
  operand.kind = OperandKind::Memory;
  const bool understood =
      text.starts_with('[') ? readBrackets(text, operand) && text.empty() : readValue(text, operand);
  return understood ? operand : Operand{.kind = OperandKind::Name, .text = operand.text};
}

}  // namespace bankscope::sass
