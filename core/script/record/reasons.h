#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "script/preprocess/token_stream.h"
#include "script/types/type.h"
#include "trace/scalar.h"

namespace bankscope::script {

enum class Cause : std::uint8_t {
  /// An error that has been reported already, so nothing more is said about it.
  Fault,
  /// A kind of value that is never tracked. The reason's `subject` says which.
  Untracked,
  /// C++ whose meaning is not modelled, or is not certain. The reason's `subject` says what.
  Unmodelled,
  /// Where a pointer argument or a variable in global memory lies. The reason's `subject` names it.
  Pointer,
  /// What a buffer without data holds. The reason's `subject` names the buffer, if that is known.
  GlobalMemory,
  /// The block has written an unknown value there in global memory.
  Overwritten,
  /// A read under an assumption that the buffer's data cannot serve.
  PastData,
  /// The order in which threads run decides what is read.
  Order,
  Uninitialized,
  Argument,
  TemplateParameter,
  UndeclaredName,
  UndeclaredType,
  UndeclaredFunction,
  /// A name from a library's namespace, or from a statement that was skipped.
  Library,
};

struct Reason {
  Cause cause = Cause::Fault;
  std::string subject;
  TokenSpan span;
  /// For a buffer, the type of its elements.
  std::optional<ScalarType> element;
  /// For data, the highest value that fits the arrays which it was seen to index.
  std::optional<std::int64_t> highestFitting;

  bool isUndeclared() const { return cause >= Cause::UndeclaredName && cause <= Cause::UndeclaredFunction; }
};

/// Remembers why each unknown value is unknown. A value carries only a `ReasonId`, which becomes a message with advice
/// if a shared access turns out to depend on it.
class Reasons {
 public:
  explicit Reasons(const TokenStream& stream);

  /// Returns the same id for the same cause and place. If `subject` is empty, the text at `span` is used.
  ReasonId because(Cause cause, TokenSpan span, std::string_view subject = {});
  /// Always makes a new reason, even if another has the same cause and place.
  ReasonId add(Reason reason);
  /// The reason for what is read at `span` through a pointer that is unknown for that reason.
  ReasonId dataBehind(ReasonId pointer, TokenSpan span);
  /// Notes that data fits an array if it is at most `highest`.
  void noteFit(ReasonId data, std::int64_t highest);
  const Reason& operator[](ReasonId id) const { return all_[id]; }

  /// The text that follows "depends on" in a message, with advice on what to do.
  std::string explanationOf(const Reason& reason) const;
  /// Returns "; did you mean 'right'?" if an undeclared name is close to a known one, and otherwise an empty string.
  std::string hintFor(const Reason& reason) const;

  /// The kernel's name with its parameters, such as "reduce<T, N>", for the advice on a missing template argument.
  std::string kernelTemplate;

 private:
  const TokenStream& stream_;
  std::vector<Reason> all_;
  std::unordered_map<std::uint64_t, ReasonId> ids_;
  std::unordered_map<std::uint64_t, ReasonId> dataIds_;
};

}  // namespace bankscope::script
