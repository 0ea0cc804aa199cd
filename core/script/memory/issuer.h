#pragma once

#include "script/memory/shared_layout.h"

namespace bankscope::script {

/// One instruction, for all active threads.
struct Access {
  Op op = Op::Load;
  int bytes = 4;
  /// From the place's start.
  std::uint64_t offset = 0;
  bool estimate = false;
  std::uint16_t usedBytes = allBytesUsed;
  const ThreadMask* repeats = nullptr;
};

/// Turns accesses to shared memory into requests, and reports those that are out of bounds or misaligned.
class Issuer {
 public:
  Issuer(Threads& threads, SharedLayout& layout, Recorder& recorder, Reporter& reporter)
      : threads_(threads), layout_(layout), recorder_(recorder), reporter_(reporter) {}

  /// Does nothing for threads whose place is not in shared memory.
  void issue(const Value& place, const Access& access, const Expr& at);
  /// Counts an access that cannot be costed at all.
  void issueUnknown(ObjectId target, Op op, const Expr& at);

  /// For `Value::fault`, if `index` leaves the array. That is a bug only once the element is accessed.
  std::uint32_t checkSubscript(const Value& array, const Value& index, const Expr& at);

 private:
  struct Fault {
    ThreadMask threads;
    std::int64_t index = 0;
    const Type* array = nullptr;
    const Expr* subscript = nullptr;
  };
  /// Of one access.
  struct Findings {
    ThreadMask outside;
    ThreadMask misaligned;
  };

  ObjectId keepShared(const Value& place, ThreadMask& threads);
  void issueByWarp(const Value& place, const Access& access, const ThreadMask& threads, SiteId site, TokenSpan span);
  std::optional<Request> patternFor(const Value& place, const Access& access, int warp, LaneMask lanes,
                                    Findings& findings);
  bool checkLanes(const Value& place, const Access& access, int warp, Request& pattern, Findings& findings);
  void reportFindings(const Value& place, const Access& access, SiteId site, Findings findings, TokenSpan span);
  std::string describe(const Fault& fault, const ThreadMask& threads, const SharedObject& object) const;
  std::string describeOutside(const Value& place, const Access& access, const ThreadMask& threads);

  Threads& threads_;
  SharedLayout& layout_;
  Recorder& recorder_;
  Reporter& reporter_;
  std::vector<Fault> faults_;
  /// One for each subscript, overwritten each time.
  std::unordered_map<std::uint32_t, std::uint32_t> faultIds_;
};

/// Says that an index is a negative number in an unsigned type, if it looks like one.
std::string wrapHint(std::int64_t index);

}  // namespace bankscope::script
