#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sass/reasons.h"
#include "sass/run.h"
#include "trace/global_memory.h"

namespace bankscope::sass {

/// The SASS reader's way to `GlobalMemory`: the buffers that the parameters point to, and the variables in global and
/// constant memory.
///
/// Pointers get whole addresses only where those matter: if some buffer has data, or if the kernel makes copies that
/// bypass the cache. Otherwise they stay unknown, which spares the arithmetic on them. Either way, all that is worked
/// out from a pointer carries its buffer's mark.
class Buffers {
 public:
  Buffers(const Listing& listing, const Kernel& kernel, const KernelCall& call, Reasons& reasons);

  GlobalMemory& memory() { return memory_; }
  bool isTracked() const { return memory_.isTracked(); }
  bool hasAddresses() const { return hasAddresses_; }
  /// A setting that does not fit its buffer, or that could not give what was read. The run must stop at it.
  const std::optional<Diagnostic>& fault() const { return fault_; }

  /// The pointers among the parameters, and the variables by their symbols.
  const std::vector<std::pair<PointerParameter, BufferId>>& ofParameters() const { return parameters_; }
  std::optional<BufferId> ofVariable(const std::string& symbol) const;
  static std::uint64_t addressOf(BufferId id) { return ((std::uint64_t{id} + 1) << addressBits) + 256; }
  /// The marks of a pointer to the buffer.
  Causes marksOf(BufferId id) const;

  /// Adds to the footprints. The three functions below do so themselves.
  void noteAddresses(const Pairs& address, int bytes, LaneMask lanes, int warp);
  /// Why the addresses that were not known are not.
  Causes unknownAddressCauses() const { return unknownAddressCauses_; }
  std::vector<UsedBuffer> used() const;

  /// These access at most 4 bytes a lane. Only `certain` lanes surely make the access.
  Words load(const Pairs& address, int bytes, LaneMask lanes, LaneMask certain, int warp);
  void store(const Pairs& address, int bytes, const Words& value, LaneMask lanes, LaneMask certain, int warp);
  /// `updateOf` gives a lane's atomic operation, if that is known.
  void update(const Pairs& address, int bytes, const std::function<std::optional<AtomicUpdate>(int)>& updateOf,
              LaneMask lanes, LaneMask certain, int warp);
  /// The warp may have written anywhere in the buffers with these marks, or in any if there are none.
  void forget(Causes marks, int warp);

  /// Why a load through a pointer with these causes is unknown, without looking at any lane.
  Causes whyUnknown(Causes pointer);

 private:
  static constexpr int addressBits = 40;

  void add(const Buffer& buffer);
  std::optional<GlobalMemory::Access> accessAt(std::uint64_t address, int bytes, int thread) const;
  /// Returns the lanes whose write is certain and has an address, after making unknown all that the others may reach.
  LaneMask certainWrites(const Pairs& address, LaneMask lanes, LaneMask certain, int warp);

  Reasons& reasons_;
  GlobalMemory memory_;
  bool hasAddresses_ = false;
  /// For each buffer, why values that were stored in it are unknown.
  std::map<BufferId, Causes> storedCauses_;
  std::optional<Diagnostic> fault_;
  Causes unknownAddressCauses_ = 0;
  /// The marks of the buffers that atomics update.
  Causes updated_ = 0;
  std::vector<std::pair<PointerParameter, BufferId>> parameters_;
  std::map<std::string, BufferId> variables_;
};

}  // namespace bankscope::sass
