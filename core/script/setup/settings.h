#pragma once

#include "script/setup/parsed.h"

namespace bankscope::script {

struct ArgumentSetting {
  /// "n", "p.width", "3" or "0+16".
  std::string name;
  /// Set if the parameter is named by its place.
  std::optional<std::uint32_t> place;
  std::optional<std::uint32_t> offset;
  Value value;
  SourceRange range;
};

/// The values of the settings. Whatever they leave open comes from the host's launch or from a default.
struct Settings {
  Arch arch = defaultArch();
  bool isArchGiven = false;
  bool isLongGiven = false;
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  /// The grid suits the block and the arguments. That of the host's launch does not once a setting changes those.
  bool isGridKnown = false;
  std::optional<Dim3> blockIndex;
  std::optional<std::uint64_t> dynamicBytes;
  /// The kernel's plain name, and the whole text of its setting.
  std::string kernel;
  std::string kernelText;
  /// The setting has a list of template arguments.
  bool namesInstance = false;
  SourceRange kernelRange;
  std::vector<Value> templateArguments;
  std::vector<ArgumentSetting> arguments;
  std::vector<DataSetting> data;
  std::vector<BufferSize> bufferSizes;
  std::uint64_t seed = 1;
  bool hasRandomData = false;
  /// The element type of an index expression, or null if it is not set.
  const Type* element = nullptr;
  std::string elementName;
  Op op = Op::Load;
  /// Where to report an operation that does not exist: at the `op` setting, or else at the `element` setting.
  SourceRange opRange;
};

/// A compiler may know a kernel, or its template arguments, that the source reader does not.
enum class SettingsFor : std::uint8_t { SourceReader, Compiler };

/// Reads all settings but the sliders, reports those that are wrong, and gives the evaluator the values of `arg`.
Settings readSettings(const Parsed& parsed, SettingsFor purpose = SettingsFor::SourceReader);
/// Reads the `slider` settings. Call it once the outline has its constants.
void readSliders(const Parsed& parsed);

/// Why the GPU cannot launch such a block, if it cannot.
std::optional<std::string> whyNoBlock(Dim3 block, const Arch& arch);

}  // namespace bankscope::script
