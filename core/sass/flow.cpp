#include "sass/flow.h"

#include <algorithm>
#include <ranges>

namespace bankscope::sass {
namespace {

/// Whether some lanes may go on to the next instruction, although this one steers.
bool isConditional(const Instruction& instruction) {
  const bool hasCondition = !instruction.slots.empty() && instruction.slots[0].kind == OperandKind::Predicate;
  return instruction.isGuarded() || hasCondition || instruction.has("DIV") || instruction.has("CONV");
}

bool writes(const Region& region, OperandKind kind, RegisterId id) {
  return std::ranges::any_of(region.results, [&](const Operand& each) { return each.kind == kind && each.id == id; });
}

void addResult(Region& region, OperandKind kind, RegisterId id) {
  if (!writes(region, kind, id)) region.results.push_back({.kind = kind, .id = id});
}

void addResults(Region& region, const Instruction& instruction, bool isInCallee) {
  for (std::size_t slot = 0; slot < instruction.resultWords.size(); ++slot) {
    const Operand& result = instruction.slots[slot];
    if (result.kind == OperandKind::Predicate) addResult(region, result.kind, result.id);
    // A function leaves the stack pointer as it found it.
    if (result.kind != OperandKind::Register || (isInCallee && result.id == stackPointer)) continue;
    for (RegisterId id = result.id; id < endOfResult(result.id, instruction.resultWords[slot]); ++id)
      addResult(region, result.kind, id);
  }
}

bool writesAnyOf(const Instruction& instruction, const std::bitset<registerCount>& registers) {
  for (std::size_t slot = 0; slot < instruction.resultWords.size(); ++slot) {
    const Operand& result = instruction.slots[slot];
    if (result.kind != OperandKind::Register) continue;
    for (RegisterId id = result.id; id < endOfResult(result.id, instruction.resultWords[slot]); ++id) {
      if (registers[id]) return true;
    }
  }
  return false;
}

/// Searches backward from the last node, depth first, and lists each node after all that were reached through it.
std::vector<std::uint32_t> postorderFromEnd(const std::vector<std::vector<std::uint32_t>>& predecessors) {
  std::vector<std::uint32_t> postorder;
  std::vector<bool> seen(predecessors.size());
  for (std::vector<std::pair<std::uint32_t, std::size_t>> stack{{predecessors.size() - 1, 0}}; !stack.empty();) {
    const std::uint32_t at = stack.back().first;
    const std::size_t next = stack.back().second++;
    if (next == predecessors[at].size()) {
      postorder.push_back(at);
      stack.pop_back();
    } else if (const std::uint32_t earlier = predecessors[at][next]; !seen[earlier]) {
      seen[earlier] = true;
      stack.emplace_back(earlier, 0);
    }
  }
  return postorder;
}

}  // namespace

bool callsOnlyTheRuntime(const Listing& listing, const Instruction& call) {
  const auto isHarmless = [](std::string_view name) {
    return name == "vprintf" || name == "__assertfail" || name == "malloc" || name == "free";
  };
  if (call.slots.back().kind == OperandKind::Label) return isHarmless(call.slots.back().text);
  return !listing.externalFunctions.empty() && std::ranges::all_of(listing.externalFunctions, isHarmless);
}

std::vector<std::uint32_t> Flow::successorsOf(std::uint32_t at) const {
  const Instruction& instruction = code_[at];
  const auto end = static_cast<std::uint32_t>(code_.size());
  std::vector<std::uint32_t> ways;
  switch (instruction.role) {
    case Role::Branch:
    case Role::TableBranch:
      ways = instruction.targets;
      break;
    case Role::Return:
    case Role::Exit:
      ways = {end};
      break;
    case Role::Trap:
      break;
    default:
      return {at + 1};
  }
  if (isConditional(instruction)) ways.insert(ways.begin(), at + 1);
  return ways;
}

void Flow::analyse() {
  const auto end = static_cast<std::uint32_t>(code_.size());
  std::vector<std::vector<std::uint32_t>> predecessors(end + 1);
  for (std::uint32_t at = 0; at < end; ++at) {
    successors_.push_back(successorsOf(at));
    for (const std::uint32_t next : successors_.back()) predecessors[next].push_back(at);
    for (const Operand& operand : code_[at].slots) {
      if (operand.text == "SR_SWINHI") windows_ |= cause::sharedWindow;
      if (operand.kind == OperandKind::Constant && operand.bank == 0) {
        windows_ |= constants_.windowAt(static_cast<std::uint32_t>(operand.value));
      }
    }
  }
  distance_.assign(end + 1, outside);
  distance_[end] = 0;
  std::vector<std::uint32_t> queue{end};
  for (std::size_t head = 0; head < queue.size(); ++head) {
    for (const std::uint32_t earlier : predecessors[queue[head]]) {
      if (distance_[earlier] != outside) continue;
      distance_[earlier] = distance_[queue[head]] + 1;
      queue.push_back(earlier);
    }
  }
  for (std::uint32_t at = 0; at < end; ++at) {
    if (distance_[at] != outside)
      std::erase_if(successors_[at], [&](std::uint32_t next) { return distance_[next] == outside; });
  }
  findPostDominators(predecessors);
}

/// The iterative algorithm of Cooper, Harvey and Kennedy, on the graph with its edges reversed.
void Flow::findPostDominators(const std::vector<std::vector<std::uint32_t>>& predecessors) {
  const auto end = static_cast<std::uint32_t>(code_.size());
  const std::vector<std::uint32_t> postorder = postorderFromEnd(predecessors);
  std::vector<std::uint32_t> rank(end + 1);
  for (std::uint32_t n = 0; n < postorder.size(); ++n) rank[postorder[n]] = n;

  postDominator_.assign(end + 1, outside);
  postDominator_[end] = end;
  const auto meet = [&](std::uint32_t a, std::uint32_t b) {
    for (; a != b; ++effort_) (rank[a] < rank[b] ? a : b) = postDominator_[rank[a] < rank[b] ? a : b];
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t n = postorder.size() - 1; n-- > 0;) {
      std::uint32_t common = outside;
      for (const std::uint32_t next : successors_[postorder[n]]) {
        if (postDominator_[next] != outside) common = common == outside ? next : meet(common, next);
      }
      changed |= std::exchange(postDominator_[postorder[n]], common) != common;
    }
  }
}

const Region& Flow::regionOf(std::uint32_t branch) {
  if (successors_.empty()) analyse();
  const auto found = regions_.find(branch);
  return found != regions_.end() ? found->second : regions_.emplace(branch, explore(branch)).first->second;
}

Region Flow::explore(std::uint32_t branch) {
  const auto end = static_cast<std::uint32_t>(code_.size());
  const std::vector<std::uint32_t>& ways = successors_[branch];
  const auto named = [end](std::uint32_t way) { return way == end ? outside : way; };
  Region region{.end = Region::End::Join, .join = postDominator_[branch], .windows = windows_};
  const bool isCall = code_[branch].role == Role::Call || code_[branch].role == Role::ExternalCall;
  if (ways.size() <= 1 && !isCall) {
    region.onlyWay = ways.empty() ? branch + 1 : named(ways.front());
    return region;
  }
  if (region.join == outside) region.end = Region::End::Mixed;
  region.outward = named(*std::ranges::min_element(ways, {}, [&](std::uint32_t way) { return distance_[way]; }));
  region.inward = region.outward;

  // Each instruction has a second bit, for when it is reached through a call.
  std::vector<bool> seen(2 * code_.size());
  addWay(region, branch, branch, seen);
  bool hasInward = false;
  for (const std::uint32_t way : ways) {
    const std::size_t accessesBefore = region.accesses.size();
    addWay(region, way, branch, seen);
    if (region.accesses.size() > accessesBefore && !std::exchange(hasInward, true)) region.inward = way;
  }
  if (writes(region, OperandKind::Register, stackPointer) && !region.frameStores.empty()) region.writesAnyLocal = true;
  if (tracesStores_) traceStorePointers(region);
  region.instructions = {};
  return region;
}

/// Follows the addresses of the stores back through the region's arithmetic, in any order of its instructions.
void Flow::traceStorePointers(Region& region) {
  std::bitset<registerCount> traced;
  const auto trace = [&](const Operand& source) {
    if (source.kind == OperandKind::Constant)
      region.storedBuffers |= constants_.bufferAt(source.bank, static_cast<std::uint32_t>(source.value));
    if (source.kind != OperandKind::Register && source.kind != OperandKind::Memory) return;
    for (const RegisterId id : {source.id, source.uniform}) {
      if (!traced[id]) region.storePointers.push_back(id);
      traced.set(id);
    }
  };
  for (const std::uint32_t at : region.instructions) {
    if (code_[at].role == Role::GlobalStore || code_[at].role == Role::GenericStore) trace(code_[at].address());
  }
  // What is loaded is no pointer to the buffer that it is loaded from.
  const auto traceUnlessLoaded = [&](const Operand& source) {
    if (source.kind != OperandKind::Memory) trace(source);
  };
  for (std::size_t before = 0; std::exchange(before, traced.count()) != traced.count();) {
    effort_ += std::ssize(region.instructions);
    for (const std::uint32_t at : region.instructions) {
      const Instruction& instruction = code_[at];
      if (writesAnyOf(instruction, traced))
        std::ranges::for_each(std::span(instruction.slots).subspan(instruction.resultWords.size()), traceUnlessLoaded);
    }
  }
}

void Flow::addWay(Region& region, std::uint32_t way, std::uint32_t branch, std::vector<bool>& seen) {
  for (std::vector<std::pair<std::uint32_t, bool>> pending{{way, false}}; !pending.empty(); ++effort_) {
    const auto [at, isInCallee] = pending.back();
    pending.pop_back();
    if (at == code_.size() || (at == region.join && !isInCallee) || seen[2 * at + isInCallee]) continue;
    seen[2 * at + isInCallee] = true;
    add(region, at, isInCallee);
    if (code_[at].role == Role::Call) pending.emplace_back(code_[at].targets.front(), true);
    // The branch's own ways are added one by one.
    if (at == branch && !isInCallee) continue;
    for (const std::uint32_t next : successors_[at]) pending.emplace_back(next, isInCallee);
  }
}

void Flow::add(Region& region, std::uint32_t at, bool isInCallee) const {
  const Instruction& instruction = code_[at];
  region.instructions.push_back(at);
  addResults(region, instruction, isInCallee);
  region.syncsCopies |= instruction.mnemonic.starts_with("DEPBAR") || instruction.mnemonic == "LDGDEPBAR";
  if (findsFootprints_ && (instruction.role == Role::GlobalStore || instruction.mnemonic.starts_with("LDG.")))
    region.accesses.push_back(at);
  const auto endsBy = [&](Region::End end) {
    const bool agrees = region.join == code_.size() && (region.end == Region::End::Join || region.end == end);
    region.end = agrees ? end : Region::End::Mixed;
  };
  switch (instruction.role) {
    case Role::GenericStore:
      region.writesAnyLocal |= (windows_ & cause::localWindow) != 0;
      [[fallthrough]];
    case Role::GenericLoad:
      if ((windows_ & cause::sharedWindow) == 0) break;
      [[fallthrough]];
    case Role::Shared:
      region.accesses.push_back(at);
      region.writesShared |= !instruction.mnemonic.starts_with("LD") || instruction.mnemonic.starts_with("LDGSTS");
      break;
    case Role::LocalStore:
      if (instruction.address().id == stackPointer && instruction.address().uniform == zeroRegister) {
        if (!isInCallee) region.frameStores.push_back(at);
      } else {
        region.writesAnyLocal = true;
      }
      break;
    case Role::BlockBarrier:
      region.hasBlockBarrier = true;
      break;
    case Role::ConvergenceWait:
    case Role::ConvergenceLeave:
      if (!isInCallee) region.barriers.set(instruction.slots[1].id);
      break;
    case Role::Call:
      region.isOpaque |= instruction.slots[1].kind != OperandKind::Absent;
      break;
    case Role::ExternalCall:
      region.isOpaque |= !callsOnlyTheRuntime(listing_, instruction);
      for (const int word : {0, 1}) addResult(region, OperandKind::Register, returnedValue + word);
      break;
    case Role::Return:
      if (!isInCallee) endsBy(Region::End::Return);
      break;
    case Role::Exit:
      endsBy(Region::End::Exit);
      break;
    default:
      region.isOpaque |= instruction.role == Role::Unknown;
  }
}

}  // namespace bankscope::sass
