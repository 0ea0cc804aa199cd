#include "script/builtins/ptx.h"

#include <algorithm>
#include <charconv>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "script/builtins/atomics.h"
#include "script/builtins/builtins.h"
#include "script/builtins/copies.h"

namespace bankscope::script {
namespace {

using Names = std::vector<std::string_view>;

/// Splits an operand such as "{%0, %1}" or "[%4 + 16]" into its names and numbers. A plain operand gives one piece.
Names piecesOf(std::string_view operand) {
  constexpr std::string_view separators = "{}[],+| \t\r\n";
  Names pieces;
  for (std::size_t at = operand.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::size_t end = operand.find_first_of(separators, at);
    pieces.push_back(operand.substr(at, end - at));
    at = operand.find_first_not_of(separators, end);
  }
  return pieces;
}

std::optional<std::size_t> numberIn(std::string_view digits) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return error == std::errc() && end == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
}

std::optional<Operator> operatorOf(const PtxInstruction& instruction) {
  using Entry = std::pair<std::string_view, Operator>;
  constexpr auto entries = std::to_array<Entry>({{"add", Operator::Add},
                                                 {"sub", Operator::Subtract},
                                                 {"and", Operator::And},
                                                 {"or", Operator::Or},
                                                 {"xor", Operator::Xor},
                                                 {"shl", Operator::ShiftLeft},
                                                 {"shr", Operator::ShiftRight},
                                                 {"eq", Operator::Equal},
                                                 {"ne", Operator::NotEqual},
                                                 {"lt", Operator::Less},
                                                 {"gt", Operator::Greater},
                                                 {"le", Operator::LessEqual},
                                                 {"ge", Operator::GreaterEqual}});
  const std::size_t length = instruction.parts.front() == "setp" ? 3 : 2;
  if (instruction.parts.size() != length || instruction.operands.size() != 3) return std::nullopt;
  const auto* found = std::ranges::find(entries, instruction.parts[length - 2], &Entry::first);
  return found == entries.end() ? std::nullopt : std::optional(found->second);
}

std::optional<AtomicKind> atomicKindOf(const PtxInstruction& instruction) {
  for (const std::string& part : instruction.parts) {
    if (const std::optional<AtomicKind> kind = atomicKindNamed(part)) return kind;
  }
  return std::nullopt;
}

/// Runs one `asm` statement. It models accesses to shared memory, barriers, and the integer arithmetic that leads to an
/// address. Any other instruction makes its outputs unknown, and is reported if it may touch shared memory.
class PtxRun {
 public:
  PtxRun(Machine& machine, std::span<Value> registers, const Expr& at)
      : m_(machine),
        registers_(registers),
        at_(at),
        reason_(machine.untracked(at, "the output of PTX that is not followed")) {}

  void runGuarded(const PtxInstruction& instruction) {
    m_.threads.spend(40);
    if (instruction.guard.empty()) {
      run(instruction);
      return;
    }
    const bool negated = instruction.guard.starts_with('!');
    const Value guard = read(std::string_view(instruction.guard).substr(negated ? 1 : 0));
    const ConditionMasks masks = m_.alu.masksOf(guard);
    const std::uint64_t time = m_.recorder.clock();
    const Scoped chosen(m_.threads.active, negated ? m_.threads.active - masks.yes : masks.yes | masks.unsure);
    const Scoped assumed(m_.threads.assumed, m_.threads.assumed | masks.unsure);
    const Scoped doubted(m_.threads.doubted, m_.threads.doubted | masks.unsure);
    const Scoped unsure(unsure_, masks.unsure);
    run(instruction);
    if (masks.unsure.any() && time != m_.recorder.clock())
      m_.reporter.assumed(guard.unknown, at_.span, AssumptionKind::Reached);
  }

 private:
  Value* find(std::string_view name) {
    const auto number = name.starts_with('%') ? numberIn(name.substr(1)) : std::nullopt;
    if (number) return *number < registers_.size() ? &registers_[*number] : nullptr;
    return &named_.try_emplace(name, Value::unknownOf(m_.types.sizeType, reason_)).first->second;
  }

  Value read(std::string_view name) {
    if (name.ends_with("%laneid"))
      return gather(m_.threads, m_.types.unsignedType, 0, [](int thread) { return thread % warpLanes; });
    const bool negative = name.starts_with('-');
    if (const auto number = numberSpelled(name.substr(negative ? 1 : 0)); number && !number->isReal) {
      return Value::constant(m_.types.longLongType, negative ? 0 - number->integer : number->integer);
    }
    const Value* value = find(name);
    if (value == nullptr) return Value::unknownOf(m_.types.sizeType, reason_);
    return value->type->isPointer() ? m_.alu.convert(*value, m_.types.sizeType) : *value;
  }

  void write(std::string_view name, Value value) {
    Value* target = find(name);
    if (target == nullptr || m_.threads.active.none()) return;
    // An operand keeps the type that it has in C++.
    const bool typed = target >= registers_.data() && target < registers_.data() + registers_.size();
    if (typed)
      value = value.type->size == target->type->size ? m_.alu.reinterpret(value, target->type)
                                                     : m_.alu.convert(value, target->type);
    if (unsure_.any()) blend(m_.threads, value, Value::unknownOf(value.type, reason_), unsure_);
    if (m_.threads.active == entered_ || value.type != target->type) {
      if (m_.threads.active != entered_)
        blend(m_.threads, value, Value::unknownOf(value.type, reason_), entered_ - m_.threads.active);
      *target = value;
    } else {
      blend(m_.threads, *target, value, m_.threads.active);
    }
  }

  /// An integer type as wide as the instruction's suffix says, even for ".f64". Null if the suffix gives no width.
  const Type* typeOf(const PtxInstruction& instruction) {
    const std::string_view last = instruction.parts.back();
    const std::size_t bits =
        last.ends_with("16x2")
            ? 32
            : numberIn(last.substr(std::min(last.size(), last.find_first_of("0123456789")))).value_or(0);
    if (last == "pred") return m_.types.boolType;
    if (last == "s32") return m_.types.intType;
    if (bits == 128) return m_.types.builtin("__int128");
    return bits == 8 || bits == 16 || bits == 32 || bits == 64 ? m_.types.unsignedOf(bits / 8) : nullptr;
  }

  /// The first address among the operands from number `from` on.
  Value addressIn(const PtxInstruction& instruction, int from = 0) {
    const auto operand = std::find_if(instruction.operands.begin() + from, instruction.operands.end(),
                                      [](std::string_view each) { return each.starts_with('['); });
    if (operand == instruction.operands.end()) return Value::unknownOf(m_.types.sizeType, reason_);
    Value sum = Value::constant(m_.types.intType, 0);
    for (const std::string_view piece : piecesOf(*operand)) sum = m_.alu.binary(Operator::Add, sum, read(piece));
    return sum;
  }

  void run(const PtxInstruction& instruction) {
    const std::string_view name = instruction.parts.front();
    const bool cluster = std::ranges::find(instruction.parts, "shared::cluster") != instruction.parts.end();
    if (name == "bar" || name == "barrier") {
      barrier(instruction);
    } else if (name == "cp" && !instruction.has("bulk") && !instruction.has("mbarrier") &&
               instruction.operands.size() < 2) {
      syncCopies(instruction);
    } else if (cluster || instruction.has("bulk") || instruction.operands.size() < 2 ||
               (!access(instruction) && !compute(instruction))) {
      other(instruction);
    }
  }

  /// Issues the instruction's requests. Returns false if it is not an access to shared memory that we model.
  bool access(const PtxInstruction& instruction) {
    const std::string_view name = instruction.parts.front();
    const Value address = addressIn(instruction);
    const bool isMatrix = name == "ldmatrix" || name == "stmatrix";
    const bool isShared = instruction.has("shared") || address.target.isShared() || isMatrix;
    const std::optional<Access> shape = isShared || address.target.isBuffer() ? shapeOf(instruction) : std::nullopt;
    if (!shape) return false;
    if (!isShared) {
      move(instruction, Memory::pointee(m_.alu.convert(address, m_.types.pointerTo(m_.types.intType))), *shape);
      return true;
    }

    std::optional<Value> place = m_.memory.sharedPlaceAt(address, m_.types.unsignedType);
    if (place) {
      place->isVolatile = true;
      if (shape->op == Op::CpAsync) {
        copy(instruction, *place, shape->bytes);
        return true;
      }
      issue(instruction, *place, *shape);
    } else if (m_.threads.active.any()) {
      m_.memory.issuer.issueUnknown({}, shape->op, at_);
      m_.reporter.dependsOnUnknown(reasonOr(address.unknown, reason_), at_.span, UnknownPart::Address);
    }
    move(instruction, place.value_or(Memory::pointee(Value::unknownOf(m_.types.pointerTo(m_.types.intType), reason_))),
         *shape);
    return true;
  }

  std::optional<Access> shapeOf(const PtxInstruction& instruction) {
    const std::string_view name = instruction.parts.front();
    if (name == "cp" && instruction.operands.size() > 2) {
      const std::uint64_t bytes = commonBits(m_.threads, read(instruction.operands[2])).value_or(0);
      if (!hasWidth(Op::CpAsync, bytes)) return std::nullopt;
      return Access{.op = Op::CpAsync, .bytes = static_cast<int>(bytes)};
    }
    for (const std::string_view count : {"x1", "x2", "x4"}) {
      const auto op =
          instruction.has("m8n8") && instruction.has(count) ? opNamed(fmt::format("{}.{}", name, count)) : std::nullopt;
      if (op) return Access{.op = *op, .bytes = 16};
    }
    const Type* type = typeOf(instruction);
    if (type == nullptr) return std::nullopt;
    const int lanes = instruction.has("v4") ? 4 : 1 + static_cast<int>(instruction.has("v2"));
    const int bytes = lanes * static_cast<int>(type->size);
    if ((name == "ld" || name == "st") && bytes <= widestAccess && !instruction.has("v8") && !instruction.has("async"))
      return Access{.op = name == "ld" ? Op::Load : Op::Store, .bytes = bytes};
    const bool isAtomic = (name == "atom" || name == "red") && atomicKindOf(instruction) && !instruction.has("async");
    if (isAtomic && (bytes == 4 || bytes == 8)) return Access{.op = Op::Atomic, .bytes = bytes};
    return std::nullopt;
  }

  void issue(const PtxInstruction& instruction, const Value& place, const Access& shape) {
    if (shape.op != Op::Atomic) {
      m_.memory.issuer.issue(place, shape, at_);
      return;
    }
    const std::string_view type = instruction.parts.back();
    issueAtomic(m_, place,
                {.kind = *atomicKindOf(instruction),
                 .bytes = shape.bytes,
                 .isInteger = !type.starts_with('f') && !type.starts_with("bf"),
                 .operand = read(instruction.operands.back()),
                 .isResultUsed = instruction.parts.front() == "atom" && instruction.operands.front() != "_",
                 .isSignedPtx = type == "s32"},
                at_);
  }

  /// A fourth operand gives the bytes to read, or is a predicate that leaves all unread. A cache policy comes last.
  void copy(const PtxInstruction& instruction, const Value& place, int bytes) {
    const bool hasPolicy = std::ranges::count(instruction.parts, "L2::cache_hint") > 0;
    Value read = Value::constant(m_.types.intType, bytes);
    if (instruction.operands.size() > (hasPolicy ? 4U : 3U)) {
      const Value given = this->read(instruction.operands[3]);
      const bool isPredicate = given.type == m_.types.boolType && !instruction.operands[3].starts_with('%');
      read = isPredicate ? m_.alu.binary(Operator::Multiply, read, m_.alu.binary(Operator::Equal, given, 0)) : given;
    }
    runCopy(
        m_,
        {place, addressIn(instruction, 1), bytes, read, instruction.has("cg") && bytes == widestAccess, /*isPtx=*/true},
        at_);
  }

  void update(const PtxInstruction& instruction, Value place) {
    const std::string_view suffix = instruction.parts.back();
    const bool compares = instruction.has("cas");
    place.type = suffix == "f32" ? m_.types.floatType : typeOf(instruction);
    const bool isPlain =
        suffix == "f32" || suffix.starts_with('u') || suffix == "b32" || suffix == "b64" || suffix == "s32";
    const auto operand = [&](std::size_t fromEnd) {
      const Value given = read(instruction.operands[instruction.operands.size() - 1 - fromEnd]);
      // A number in the text would have to be converted, and not reinterpreted.
      const bool isLike = (given.type->kind == TypeKind::Real) == (suffix == "f32");
      return isPlain && isLike ? m_.alu.reinterpret(given, place.type) : Value::unknownOf(place.type, reason_);
    };
    const bool hasResult = instruction.parts.front() == "atom" && instruction.operands.front() != "_";
    const Value old = m_.memory.update(
        place, {*atomicKindOf(instruction), operand(0), compares ? operand(1) : Value{}, hasResult}, at_);
    if (hasResult) write(instruction.operands.front(), old);
  }

  /// Copies the data of an access between the registers and memory.
  void move(const PtxInstruction& instruction, const Value& place, const Access& shape) {
    if (shape.op == Op::Atomic && !instruction.has("v2") && !instruction.has("v4")) {
      update(instruction, place);
      return;
    }
    if (!isLoadOrStore(shape.op)) {
      clobber(instruction, place, shape);
      return;
    }
    const Type* type = typeOf(instruction);
    const bool extendsSign = instruction.parts.back() == "s8" || instruction.parts.back() == "s16";
    std::uint64_t offset = 0;
    for (const std::string_view name : piecesOf(instruction.operands[shape.op == Op::Store ? 1 : 0])) {
      if (shape.op == Op::Store) {
        m_.memory.poke(place, offset, m_.alu.reinterpret(read(name), type));
      } else {
        write(name, extendsSign ? Value::unknownOf(type, reason_) : m_.memory.peek(place, offset, type, at_));
      }
      offset += type->size;
    }
  }

  /// The data that matrix instructions and wide atomics move is not tracked, so it becomes unknown.
  void clobber(const PtxInstruction& instruction, const Value& place, const Access& shape) {
    forgetOutputs(instruction, {});
    if (!writesMemory(shape.op)) return;
    const Scoped only(m_.threads.active, m_.threads.active.inLanes(addressedLanes(shape.op)));
    m_.memory.clobber(place, shape.bytes, reason_);
  }

  /// Runs the integer arithmetic that addresses and predicates are made with. Returns false for any other instruction.
  bool compute(const PtxInstruction& instruction) {
    const std::string_view name = instruction.parts.front();
    const Type* type = typeOf(instruction);
    const auto plainType = [](std::string_view part) {
      return !part.starts_with('f') && !part.starts_with("bf") && !part.starts_with("tf") && !part.starts_with('e') &&
             part != "sat" && part != "s8" && part != "s16" && part != "s64";
    };
    const auto lone = [](std::string_view operand) { return piecesOf(operand).size() == 1; };
    // In `setp.lt.u32` only the last part is a type. The one before it names the comparison.
    const auto types = std::span(instruction.parts).subspan(name == "setp" ? instruction.parts.size() - 1 : 1);
    if (type == nullptr || type->size > 8 || !std::ranges::all_of(types, plainType) ||
        !std::ranges::all_of(instruction.operands, lone))
      return false;
    const Value given = read(instruction.operands[1]);
    const Value first = given.target.isBuffer() ? m_.alu.convert(given, type) : m_.alu.reinterpret(given, type);
    const bool keepsValue =
        name == "cvt" && types.size() == 2 && (types[0].ends_with("32") || types[0].ends_with("64"));
    if (name == "mov" || name == "cvta" || keepsValue) {
      write(instruction.operands[0], first);
      return true;
    }
    if (name == "bfe" && instruction.parts.back() == "u32" && instruction.operands.size() == 4) {
      write(instruction.operands[0], bitField(first, read(instruction.operands[2]), read(instruction.operands[3])));
      return true;
    }
    const std::optional<Operator> op = operatorOf(instruction);
    if (op)
      write(instruction.operands[0],
            m_.alu.binary(*op, first, m_.alu.reinterpret(read(instruction.operands[2]), type)));
    return op.has_value();
  }

  Value bitField(const Value& word, const Value& start, const Value& length) {
    Alu& alu = m_.alu;
    // The bits from a place on, as PTX counts places: by their lowest 8 bits, with nothing past the word's end.
    const auto shifted = [&](Operator op, const Value& bits, const Value& place) {
      const Value count = alu.binary(Operator::And, place, 255);
      const Value moved = alu.binary(op, bits, alu.binary(Operator::And, count, 31));
      return alu.binary(Operator::Multiply, moved, alu.binary(Operator::Less, count, 32));
    };
    const Value ones = Value::constant(m_.types.unsignedType, ~0U);
    return alu.binary(Operator::And, shifted(Operator::ShiftRight, word, start),
                      alu.binary(Operator::Xor, ones, shifted(Operator::ShiftLeft, ones, length)));
  }

  /// An instruction with `.sync` has its lane mask as the last operand. Any other applies to all lanes.
  Value maskOf(const PtxInstruction& instruction) {
    const bool masked = instruction.has("sync") && !instruction.operands.empty();
    return masked ? read(instruction.operands.back()) : Value::constant(m_.types.unsignedType, allLanes);
  }

  void barrier(const PtxInstruction& instruction) {
    if (instruction.has("warp")) {
      m_.recorder.warpBarrier(maskOf(instruction));
      return;
    }
    const bool wholeBlock = instruction.operands.size() < 2 || commonBits(m_.threads, read(instruction.operands[1])) ==
                                                                   static_cast<std::uint64_t>(m_.threads.all().count());
    // Unlike `__syncthreads`, other warps may meet this barrier at another place in the text. So it is modelled only if
    // all threads arrive here together.
    const bool together = (m_.threads.all() - m_.threads.exited - m_.threads.assumed - m_.threads.active).none();
    if (instruction.has("sync") && !instruction.has("cluster") && wholeBlock && together) {
      blockBarrier(m_, at_);
    } else {
      unmodelledBarrier(m_, at_, "a barrier of only some warps");
    }
  }

  void syncCopies(const PtxInstruction& instruction) {
    if (instruction.has("commit_group")) {
      m_.recorder.syncCopies(at_, CopySync::Kind::Commit);
    } else if (instruction.has("wait_group") && !instruction.operands.empty()) {
      waitForCopies(m_, at_, read(instruction.operands[0]));
    } else {
      m_.recorder.syncCopies(at_, CopySync::Kind::WaitForAll);
    }
  }

  void forgetOutputs(const PtxInstruction& instruction, ObjectId target) {
    if (instruction.operands.empty() || instruction.operands.front().starts_with('[')) return;
    for (const std::string_view name : piecesOf(instruction.operands.front()))
      write(name, Value::unknownOf(m_.types.sizeType, reason_, target));
  }

  /// The first operand that leads to shared memory, or an empty value if there is none.
  Value sharedOperandOf(const PtxInstruction& instruction) {
    for (const std::string_view operand : instruction.operands) {
      for (const std::string_view piece : piecesOf(operand)) {
        if (Value value = read(piece); value.target.isShared()) return value;
      }
    }
    return {};
  }

  static bool onlyOrders(const PtxInstruction& instruction) {
    const std::string_view name = instruction.parts.front();
    return name == "fence" || name == "membar" ||
           (instruction.operands.size() < 2 && (name == "cp" || name == "wgmma") && !instruction.has("mbarrier"));
  }

  void other(const PtxInstruction& instruction) {
    const std::string_view name = instruction.parts.front();
    if (onlyOrders(instruction)) return;
    const std::string what = fmt::format("the PTX instruction '{}'", fmt::join(instruction.parts, "."));
    const Value address = sharedOperandOf(instruction);
    const bool reachesMemory =
        instruction.has("shared") || name == "wgmma" || name == "tcgen05" || name == "wmma" ||
        std::ranges::any_of(instruction.operands, [](std::string_view each) { return each.starts_with('['); });
    if (name == "shfl" || name == "vote") m_.recorder.warpExchange(maskOf(instruction));
    if (instruction.has("mbarrier")) {
      unmodelledBarrier(m_, at_, what);
    } else if (name == "bra" || name == "exit" ||
               (reachesMemory && (address.target.isShared() || instruction.has("shared")))) {
      if (m_.threads.active.any()) m_.reporter.unsupported(at_.span, what);
    }
    // A generic store may write to a variable whose address is an operand.
    for (const Value& each : reachesMemory&& name != "ld" ? registers_ : std::span<Value>())
      m_.memory.locals.forget(each.target, reason_);
    if (reachesMemory && (name == "st" || name == "red" || name == "atom" || name == "cp") &&
        !address.target.isShared())
      m_.memory.globals.write(Memory::pointee(Value::unknownOf(m_.types.pointerTo(m_.types.intType), reason_,
                                                               addressIn(instruction).target)),
                              0, {});
    if (reachesMemory && address.target.isShared())
      m_.memory.escape(address, name == "cp" || name == "st" ? Op::Store : Op::Load, at_, what);
    forgetOutputs(instruction, reachesMemory ? ObjectId{} : address.target);
  }

  Machine& m_;
  std::span<Value> registers_;
  const Expr& at_;
  ReasonId reason_;
  ThreadMask entered_ = m_.threads.active;
  /// The threads for which the running instruction's predicate is unknown.
  ThreadMask unsure_;
  std::map<std::string_view, Value> named_;
};

}  // namespace

void runPtx(Machine& machine, std::span<const PtxInstruction> code, std::span<Value> registers, const Expr& at) {
  PtxRun run(machine, registers, at);
  for (const PtxInstruction& instruction : code) run.runGuarded(instruction);
}

}  // namespace bankscope::script
