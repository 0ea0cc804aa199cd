#include "pipeline/kernel_call.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "sass/parameters.h"
#include "trace/launch_notes.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

using ScalarKind = DeclaredScalar::Kind;

/// The number's bits as that scalar holds them. There are none if it cannot hold the number.
std::optional<std::uint64_t> bitsHeld(const GivenNumber& number, const DeclaredScalar& scalar) {
  if (scalar.kind == ScalarKind::Bool) return number.real != 0 ? 1 : 0;
  if (scalar.kind == ScalarKind::Real && scalar.bytes == 4)
    return std::bit_cast<std::uint32_t>(static_cast<float>(number.real));
  if (scalar.kind == ScalarKind::Real && scalar.bytes == 8) return std::bit_cast<std::uint64_t>(number.real);
  if (scalar.kind != ScalarKind::Integer || scalar.bytes > 8) return std::nullopt;
  const double beyond = std::ldexp(1.0, static_cast<int>(8 * scalar.bytes));
  const bool fits = number.real >= -beyond / 2 && (number.real < beyond || (scalar.bytes == 8 && !number.isReal));
  if (!fits) return std::nullopt;
  if (!number.isReal) return number.integer;
  return number.real < 0 ? static_cast<std::int64_t>(number.real) : static_cast<std::uint64_t>(number.real);
}

/// Gives a kernel's parameters their bytes.
class ArgumentWriter {
 public:
  ArgumentWriter(const Handover& handover, const MachineCode& code)
      : parameters_(code.kernel().parameters.size()),
        isOnlyKernel_(handover.outline.kernels.size() <= 1),
        isWrapped_(handover.outline.form != Form::SourceFile) {
    const sass::Kernel& kernel = code.kernel();
    const std::vector<sass::ParameterKind> kinds = sass::parameterKindsOf(code.listing, kernel);
    hasNames_ = handover.kernel && handover.kernel->parameters.size() == parameters_.size();
    if (hasNames_) parameters_ = handover.kernel->parameters;
    for (std::size_t place = 0; place < parameters_.size(); ++place) {
      DeclaredParameter& parameter = parameters_[place];
      const std::uint32_t bytes = kernel.parameters[place].bytes;
      // If the source reader has another size than the compiler, then it has misread the type.
      isTyped_.push_back(parameter.bytes == bytes);
      if (!isTyped_.back()) {
        parameter = {.name = parameter.name, .bytes = bytes};
        const bool isReal = kinds[place] == sass::ParameterKind::Real;
        if (isReal || kinds[place] == sass::ParameterKind::Integer)
          parameter.scalars = {wholeOf(place, isReal ? ScalarKind::Real : ScalarKind::Integer)};
        isTyped_.back() = kinds[place] != sass::ParameterKind::Unknown;
      }
      arguments_.push_back({.name = parameter.name, .bytes = sass::ConstantBank(bytes)});
      const auto givesItData = [&](const DataSetting& each) {
        return each.place ? each.place == place : each.name == parameter.name;
      };
      if (parameter.launched && (parameter.buffers.empty() || std::ranges::none_of(handover.data, givesItData)))
        write(place, parameter.scalars.empty() ? wholeOf(place, ScalarKind::Integer) : parameter.scalars.front(),
              *parameter.launched);
    }
  }

  /// Returns why the setting does not fit, if it does not.
  std::optional<std::string> take(const GivenArgument& given, PlannedCall& plan) {
    for (std::size_t place = 0; place < parameters_.size(); ++place) {
      if (const std::optional<DeclaredScalar> scalar = scalarMeant(place, given)) return whyNot(place, *scalar, given);
    }
    if (given.place) {
      return fmt::format("there is no parameter {}: the kernel has {}, and places count from 0", *given.place,
                         parameters_.size());
    }
    if (!hasNames_) return fmt::format("this kernel's parameters have no names; give '{}' by its place", given.name);
    // A setting in the text may be meant for another of the file's kernels.
    if (given.location.file && isOnlyKernel_) {
      plan.notes.push_back(
          {Severity::Note, DiagnosticCode::UnusedSetting,
           fmt::format("arg: there is no argument '{}' that takes a number, so this has no effect", given.name),
           given.location});
    }
    if (given.location.file) return std::nullopt;
    return fmt::format("the kernel has no parameter or member named '{}' that Bankscope can see", given.name);
  }

  void finish(PlannedCall& plan) && {
    for (std::size_t place = 0; place < parameters_.size(); ++place) {
      const DeclaredParameter& parameter = parameters_[place];
      std::vector<DeclaredScalar> scalars = parameter.scalars;
      if (!isTyped_[place] && parameter.bytes <= 8) scalars = {wholeOf(place, ScalarKind::Integer)};
      const std::vector<std::string> unset = listScalars(place, scalars, plan);
      plan.prompts.push_back(unset.size() == 1 ? unset.front() : "");
      // A message names the parameter as `arg` takes it, and `arg` takes only a part of a struct.
      const bool hasMembers = !scalars.empty() && scalars.front().name != wholeOf(place, ScalarKind::Integer).name;
      if (hasMembers) arguments_[place].name = unset.size() == 1 ? unset.front() : parameter.name + ".MEMBER";
      if (scalars.empty() && parameter.bytes > 8) arguments_[place].name.clear();
      for (Buffer buffer : parameter.buffers) {
        if (!isWrapped_) buffer.place = place;
        plan.call.pointers.push_back({static_cast<std::uint32_t>(place), buffer.offset, buffer});
      }
    }
    plan.call.arguments = std::move(arguments_);
  }

 private:
  /// Adds the integers among these to the plan's arguments, and returns the names of all that have no value.
  std::vector<std::string> listScalars(std::size_t place, std::span<const DeclaredScalar> scalars,
                                       PlannedCall& plan) const {
    std::vector<std::string> unset;
    for (const DeclaredScalar& scalar : scalars) {
      const auto given = values_.find(scalar.name);
      if (given == values_.end()) {
        unset.push_back(scalar.name);
        plan.unset.push_back({place, scalar});
      }
      // Without a type, eight bytes are most often a pointer.
      const bool isInteger = scalar.kind <= ScalarKind::Bool && (isTyped_[place] || scalar.bytes < 8);
      if (given != values_.end() && !given->second.isReal && scalar.kind != ScalarKind::Real) {
        plan.arguments.push_back({scalar.name, given->second.integer});
      } else if (given == values_.end() && isInteger) {
        plan.arguments.push_back({scalar.name});
      }
    }
    return unset;
  }

  DeclaredScalar wholeOf(std::size_t place, ScalarKind kind) const {
    const DeclaredParameter& parameter = parameters_[place];
    return {parameter.name.empty() ? std::to_string(place) : parameter.name, kind, 0,
            static_cast<std::uint32_t>(parameter.bytes)};
  }

  /// Where nothing gives a type, the value's own type says whether it is an integer.
  std::optional<DeclaredScalar> scalarMeant(std::size_t place, const GivenArgument& given) const {
    const DeclaredParameter& parameter = parameters_[place];
    const ScalarKind ownKind = given.value.isReal ? ScalarKind::Real : ScalarKind::Integer;
    if (given.place == place && given.offset)
      return DeclaredScalar{given.name, ownKind, *given.offset, given.value.bytes};
    const bool isWhole = given.place ? given.place == place : given.name == parameter.name;
    const auto scalar = std::ranges::find(parameter.scalars, isWhole ? wholeOf(place, ownKind).name : given.name,
                                          &DeclaredScalar::name);
    if (scalar != parameter.scalars.end()) return *scalar;
    const auto pointer = std::ranges::find(parameter.buffers, given.name, &Buffer::name);
    if (pointer != parameter.buffers.end()) return DeclaredScalar{given.name, ScalarKind::Integer, pointer->offset, 8};
    return isWhole ? std::optional(wholeOf(place, ownKind)) : std::nullopt;
  }

  std::optional<std::string> whyNot(std::size_t place, const DeclaredScalar& scalar, const GivenArgument& given) {
    const std::string size = counted(static_cast<std::int64_t>(parameters_[place].bytes), "byte");
    if (scalar.offset + scalar.bytes > parameters_[place].bytes)
      return fmt::format("{} reaches past parameter {}, which has {}", given.name, place, size);
    if (scalar.bytes > 8) {
      return fmt::format("parameter {} has {}; give a part of it by its offset, as in arg({}+16, 128)", place, size,
                         place);
    }
    // The source reader does not track a half either.
    if (scalar.kind == ScalarKind::Untracked || write(place, scalar, given.value)) return std::nullopt;
    return fmt::format("this value does not fit the {} of '{}'", counted(scalar.bytes, "byte"), given.name);
  }

  bool write(std::size_t place, const DeclaredScalar& scalar, const GivenNumber& number) {
    const std::optional<std::uint64_t> bits = bitsHeld(number, scalar);
    if (!bits) return false;
    for (std::uint32_t byte = 0; byte < scalar.bytes; ++byte)
      arguments_[place].bytes[scalar.offset + byte] = static_cast<std::uint8_t>(*bits >> 8 * byte);
    values_[scalar.name] = number;
    return true;
  }

  std::vector<DeclaredParameter> parameters_;
  bool isOnlyKernel_;
  /// The parameters stand for the names that a fragment leaves undeclared.
  bool isWrapped_;
  bool hasNames_ = false;
  std::vector<bool> isTyped_;
  std::vector<sass::Argument> arguments_;
  std::map<std::string, GivenNumber> values_;
};

void settleBlock(const Handover& handover, const MachineCode& code, PlannedCall& plan) {
  const sass::Kernel& kernel = code.kernel();
  for (const std::optional<Dim3>& given : {handover.block, kernel.requiredBlock, code.block}) {
    if (!given) continue;
    plan.call.block = *given;
    return;
  }
  const Location heading = handover.kernel ? Location::of(handover.kernel->heading) : Location{};
  const auto bounds = static_cast<std::uint32_t>(kernel.largestBlock.value_or(Dim3{0}).volume());
  Dim3& block = plan.call.block = handover.likelyBlock.value_or(Dim3{.x = warpLanes});
  const bool isFlat = handover.numbersThreadsInLine || (!reads(kernel, "SR_TID.Y") && !reads(kernel, "SR_TID.Z"));
  if (bounds > 0 && isFlat) {
    block = {.x = bounds};
    plan.notes.push_back(noteOnLaunchBounds(block, heading));
    return;
  }
  if (!isFlat && (block.volume() == block.x || (bounds > 0 && block.volume() > bounds)))
    block = {warpLanes, bounds > 0 ? std::max<std::uint32_t>(bounds / warpLanes, 1) : 8};
  // An index expression is about one warp.
  if (handover.outline.expression && block.y == 1) return;
  plan.isBlockGuessed = handover.outline.form == Form::SourceFile;
  plan.notes.push_back(noteOnGuessedBlock(block, heading));
}

}  // namespace

bool reads(const sass::Kernel& kernel, std::string_view specialRegister) {
  return std::ranges::any_of(kernel.code, [&](const sass::ListedInstruction& each) {
    return each.text.find(specialRegister) != std::string::npos;
  });
}

tl::expected<PlannedCall, Diagnostic> planCall(const Handover& handover, const MachineCode& code) {
  PlannedCall plan{.call = {.name = code.name}};
  settleBlock(handover, code, plan);
  const Dim3 index = plan.call.blockIndex = handover.blockIndex.value_or(plan.call.blockIndex);
  const Dim3 grid = handover.grid.value_or(Dim3{});
  plan.call.grid = {std::max(grid.x, index.x + 1), std::max(grid.y, index.y + 1), std::max(grid.z, index.z + 1)};
  plan.call.isGridGiven = handover.grid.has_value();
  plan.call.dynamicBytes = handover.dynamicBytes ? handover.dynamicBytes : code.dynamicBytes;

  ArgumentWriter writer(handover, code);
  for (const GivenArgument& given : handover.arguments) {
    if (const std::optional<std::string> why = writer.take(given, plan)) {
      return tl::unexpected(Diagnostic{Severity::Error, DiagnosticCode::Setting,
                                       fmt::format("{}arg: {}", given.location.file ? "" : "--", *why),
                                       given.location});
    }
  }
  std::move(writer).finish(plan);
  plan.call.data = handover.data;
  plan.bufferSizes = handover.bufferSizes;
  plan.call.variables = handover.variables;
  // Machine code does not tell what a loop's bound comes from, but the largest argument is the likeliest.
  const auto largest = std::ranges::max_element(plan.arguments, {}, &ArgumentOutline::value);
  if (largest != plan.arguments.end() && largest->value > 1)
    plan.call.adviceOnLimit =
        fmt::format(", as by lowering '{0}' from {1} with arg({0}, ...)", largest->name, grouped(*largest->value));
  return plan;
}

}  // namespace bankscope
