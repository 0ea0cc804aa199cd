#include "sass/instruction.h"

#include <cctype>
#include <cmath>
#include <map>

#include "sass/scanning.h"

namespace bankscope::sass {
namespace {

/// A row of the table under one of its names.
struct Row {
  /// The modifiers in that name, with dots between.
  std::string_view required;
  const Opcode* opcode = nullptr;
};

using Table = std::map<std::string_view, std::vector<Row>>;

Table makeTable() {
  Table table;
  for (const auto group :
       {integerOpcodes(), floatOpcodes(), memoryOpcodes(), globalOpcodes(), warpOpcodes(), opaqueOpcodes()}) {
    for (const Opcode& opcode : group) {
      for (std::string_view names = opcode.names; !names.empty();) {
        std::string_view required = takeUntil(names, " ");
        const std::string_view name = takeUntil(required, ".");
        table[name].push_back({required, &opcode});
      }
    }
  }
  return table;
}

std::span<const Row> rowsNamed(std::string_view name) {
  static const Table table = makeTable();
  auto found = table.find(name);
  if (found == table.end() && consume(name, "U")) found = table.find(name);
  return found == table.end() ? std::span<const Row>() : found->second;
}

bool isAmong(std::string_view word, std::string_view list, std::string_view separator) {
  while (!list.empty()) {
    if (takeUntil(list, separator) == word) return true;
  }
  return false;
}

bool hasRequired(const Row& row, std::string_view modifiers) {
  for (std::string_view required = row.required; !required.empty();) {
    if (!isAmong(takeUntil(required, "."), modifiers, ".")) return false;
  }
  return true;
}

bool allows(const Row& row, std::string_view modifiers) {
  while (!modifiers.empty() && row.opcode->modifiers != "*") {
    const std::string_view modifier = takeUntil(modifiers, ".");
    if (!isAmong(modifier, row.required, ".") && !isAmong(modifier, row.opcode->modifiers, " ")) return false;
  }
  return true;
}

bool fitsSlot(const Operand& operand, char letter) {
  const bool isValue = operand.kind == OperandKind::Register || operand.kind == OperandKind::Constant ||
                       operand.kind == OperandKind::Integer;
  switch (std::tolower(letter)) {
    case 'r':
      return operand.kind == OperandKind::Register;
    case 'p':
      return operand.kind == OperandKind::Predicate || operand.kind == OperandKind::SignBit;
    case 'b':
      return operand.kind == OperandKind::ConvergenceBarrier;
    case 'i':
      return isValue && !operand.absolute && operand.lowHalf != operand.highHalf;
    case 'f':
      return (isValue && !operand.inverted) || operand.kind == OperandKind::Real;
    case 'm':
      return operand.kind == OperandKind::Memory;
    case 'l':
      return operand.kind == OperandKind::Label;
    default:
      return operand.kind == OperandKind::Name;
  }
}

/// Puts the operands into the row's slots, if they all fit.
std::optional<std::vector<Operand>> slotsFor(std::string_view letters, std::span<const Operand> operands) {
  std::vector<Operand> slots;
  for (const char letter : letters) {
    if (letter == '*') {
      slots.insert(slots.end(), operands.begin(), operands.end());
      return slots;
    }
    if (letter == '=') continue;
    if (!operands.empty() && fitsSlot(operands.front(), letter)) {
      slots.push_back(operands.front());
      operands = operands.subspan(1);
    } else if (std::isupper(letter) != 0) {
      slots.emplace_back();
    } else {
      return std::nullopt;
    }
  }
  return operands.empty() ? std::optional(slots) : std::nullopt;
}

void readModifiers(std::string_view modifiers, Instruction& instruction) {
  while (!modifiers.empty()) {
    const std::string_view modifier = takeUntil(modifiers, ".");
    const auto* const found = std::ranges::find(meaningfulModifiers, modifier);
    if (found == meaningfulModifiers.end()) continue;
    instruction.modifiers.set(found - meaningfulModifiers.begin());
    const int bits = static_cast<int>(numberAt(modifier.substr(1)).value_or(0));
    if (modifier.starts_with("BF16")) {
      instruction.types.push_back({.bits = 16, .format = bfloatFormat});
    } else if (modifier[0] == 'F' && bits > 0) {
      instruction.types.push_back({bits, true, std::array{halfFormat, floatFormat, doubleFormat}[bits / 32]});
    } else if ((modifier[0] == 'U' || modifier[0] == 'S') && bits > 0) {
      instruction.types.push_back({.bits = bits, .isSigned = modifier[0] == 'S'});
    }
  }
}

/// The listing shows the two halves of an immediate as two operands, the upper first.
void joinHalves(std::vector<Operand>& operands, FloatFormat format) {
  const auto isReal = [](const Operand& operand) { return operand.kind == OperandKind::Real; };
  const auto high = std::ranges::find_if(operands, isReal);
  if (high == operands.end() || high + 1 == operands.end() || !isReal(high[1])) return;
  // A NaN is shown without its bits. It stays a real, and so becomes unknown.
  if (std::isnan(high->real) || std::isnan(high[1].real)) {
    high->real += high[1].real;
  } else {
    high->kind = OperandKind::Integer;
    high->value =
        static_cast<std::int64_t>(encodeFloat({high->real}, format) << 16 | encodeFloat({high[1].real}, format));
  }
  operands.erase(high + 1);
}

/// Rewrites `PR, R2, 0x5` as `P0, P2, R2`, so that every result is an operand.
void namePredicates(std::vector<Operand>& operands) {
  if (operands.size() < 2 || (operands[0].text != "PR" && operands[0].text != "UPR")) return;
  const int first = operands[0].text == "UPR" ? firstUniformPredicate : 0;
  const std::int64_t mask = operands.size() > 2 ? operands[2].value : -1;
  const Operand source = operands[1];
  operands.clear();
  for (const int n : LanesOf(mask & 0x7f))
    operands.push_back({.kind = OperandKind::Predicate, .id = static_cast<RegisterId>(first + n)});
  operands.push_back(source);
}

std::vector<Operand> parseOperands(std::string_view text) {
  std::vector<Operand> operands;
  while (!text.empty()) {
    std::string_view part = trimmed(takeUntil(text, ","));
    // An indirect jump has only a space between its register and its base.
    if (contains(part, " ") && !contains(part, "[")) operands.push_back(parseOperand(takeUntil(part, " ")));
    operands.push_back(parseOperand(trimmed(part)));
  }
  return operands;
}

/// Takes the first row that fits. Where an opcode that only computes has a form that the table lacks, its results
/// become unknown, and so does every register that a wider result could fill.
void chooseRow(Instruction& instruction, std::span<const Operand> operands) {
  std::string_view modifiers = instruction.mnemonic;
  const std::span<const Row> rows = rowsNamed(takeUntil(modifiers, "."));
  for (const Row& row : rows) {
    if (!hasRequired(row, modifiers) || !allows(row, modifiers)) continue;
    std::optional<std::vector<Operand>> slots = slotsFor(row.opcode->operands, operands);
    if (!slots) continue;
    instruction.slots = std::move(*slots);
    instruction.run = row.opcode->run;
    instruction.role = row.opcode->role;
    for (int slot = 0; row.opcode->operands[slot] != '='; ++slot) {
      instruction.resultWords.push_back(row.opcode->words(instruction, slot));
    }
    return;
  }
  const auto onlyComputes = [](const Row& row) {
    return row.opcode->role == Role::Compute && !contains(row.opcode->operands, "*");
  };
  if (rows.empty() || !std::ranges::all_of(rows, onlyComputes)) return;
  instruction.role = Role::Compute;
  instruction.slots.assign(operands.begin(), operands.end());
  // Results come first: predicates, at most one register, and predicates again. A wide result is aligned to its width.
  bool hasRegister = false;
  for (const Operand& operand : operands) {
    const bool isRegister = operand.kind == OperandKind::Register;
    if (isRegister ? std::exchange(hasRegister, true) : operand.kind != OperandKind::Predicate) break;
    instruction.resultWords.push_back(1 << std::countr_zero(operand.id | 8U));
  }
}

/// Resolves the labels. An instruction that names one that the kernel lacks cannot be run.
void findTargets(Instruction& instruction, const Kernel& kernel) {
  std::vector<std::string_view> names(instruction.listed->targets.begin(), instruction.listed->targets.end());
  for (const Operand& operand : instruction.slots) {
    if (operand.kind == OperandKind::Label) names.push_back(operand.text);
  }
  if (instruction.role != Role::Branch && instruction.role != Role::TableBranch && instruction.role != Role::Call)
    return;
  for (const std::string_view name : names) {
    const auto label = kernel.labels.find(name);
    if (label == kernel.labels.end() || label->second >= kernel.code.size()) {
      instruction.role = Role::Unknown;
      return;
    }
    instruction.targets.push_back(label->second);
  }
  if (instruction.targets.empty()) instruction.role = Role::Unknown;
}

Instruction decodeOne(const ListedInstruction& listed, const Kernel& kernel) {
  Instruction instruction{.listed = &listed};
  std::string_view text = listed.text;
  if (consume(text, "@")) instruction.guard = parseOperand(takeUntil(text, " "));
  text = trimmed(text);
  instruction.mnemonic = takeUntil(text, " ");
  if (instruction.guard.kind != OperandKind::Predicate) return {.listed = &listed};
  readModifiers(instruction.mnemonic.substr(std::min(instruction.mnemonic.find('.'), instruction.mnemonic.size())),
                instruction);
  std::vector<Operand> operands = parseOperands(trimmed(text));
  if (instruction.mnemonic.starts_with('H'))
    joinHalves(operands, instruction.has("BF16_V2") ? bfloatFormat : halfFormat);
  namePredicates(operands);
  chooseRow(instruction, operands);
  findTargets(instruction, kernel);
  return instruction;
}

/// The compiler also leaves long loops with a call that never returns. A true call first puts its return address in a
/// register.
bool isJump(std::span<const Instruction> upToCall) {
  const Instruction& call = upToCall.back();
  if (call.slots[1].kind != OperandKind::Absent || !call.slots[2].text.starts_with(".L")) return false;
  return std::ranges::none_of(upToCall.last(std::min<std::size_t>(upToCall.size(), 64)), [&](const Instruction& each) {
    return each.mnemonic == "LEPC" || (each.mnemonic == "MOV" && each.slots.size() > 1 &&
                                       std::cmp_equal(each.slots[1].value, call.listed->pc + instructionBytes));
  });
}

}  // namespace

int wordsByModifier(const Instruction& instruction, int /*slot*/) {
  if (instruction.has("128")) return 4;
  return instruction.has("64") || instruction.has("WIDE") ? 2 : 1;
}

int wordsOfInteger(const Instruction& instruction, int /*slot*/) {
  return instruction.integerType().bits == 64 ? 2 : 1;
}

NumberType Instruction::integerType() const {
  const auto found = std::ranges::find(types, std::optional<FloatFormat>(), &NumberType::format);
  return found == types.end() ? NumberType() : *found;
}

FloatFormat Instruction::floatType() const {
  const auto found = std::ranges::find_if(types, [](const NumberType& type) { return type.format.has_value(); });
  return found == types.end() ? floatFormat : *found->format;
}

int Instruction::accessBytes() const {
  if (has("128")) return 16;
  return has("64") || has("F64") ? 8 : integerType().bits / 8;
}

std::vector<Instruction> decode(const Kernel& kernel) {
  std::vector<Instruction> code;
  code.reserve(kernel.code.size());
  for (const ListedInstruction& listed : kernel.code) {
    code.push_back(decodeOne(listed, kernel));
    if (code.back().role == Role::Call && isJump(code)) code.back().role = Role::Branch;
  }
  return code;
}

}  // namespace bankscope::sass
