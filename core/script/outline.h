#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/op.h"
#include "trace/scalar.h"
#include "trace/trace.h"

namespace bankscope {

/// Whether a range of an outline lies in the script itself, and not in a header. The source reader numbers files in
/// the order in which it opens them.
inline bool isInScript(SourceRange range) { return range.file == 0; }

/// A script is a bare index expression, loose statements without a kernel, or a source file with kernels.
enum class Form : std::uint8_t { Expression, Fragment, SourceFile };

/// One `name(arguments)` on a `#pragma bankscope` or `// bankscope:` line of the script.
struct SettingOutline {
  std::string name;
  SourceRange range;
  /// The text between the brackets.
  SourceRange arguments;
  /// The whole directive, without its line ending.
  SourceRange directive;
};

struct SliderRange {
  std::int64_t from = 0;
  std::int64_t to = 0;

  bool operator==(const SliderRange&) const = default;
};

/// A file-level integer constant or integer #define of the script.
struct ConstantOutline {
  std::string name;
  std::int64_t value = 0;
  /// The text that gives it its value.
  SourceRange initializer;
  /// That text is a single number, perhaps with a sign or in brackets, and not a formula.
  bool literal = true;
  /// The range that a `slider` setting gives it, if any.
  std::optional<SliderRange> slider;
};

/// An integer parameter of the kernel that was run.
struct ArgumentOutline {
  std::string name;
  /// Its value, if an `arg` setting or the host's launch gives it one.
  std::optional<std::int64_t> value;
};

/// The last line of a script that is an index expression.
struct ExpressionOutline {
  /// The whole line, with any `if (...)`, `a[...]` and `= 0`. If the script has only settings, this is an empty range
  /// at its end.
  SourceRange whole;
  /// The index alone.
  SourceRange index;
  /// The text between the brackets of `if (...)`.
  std::optional<SourceRange> condition;
  std::string element = "float";
  int elementBytes = 4;
  Op op = Op::Load;
};

/// Something that a shared address or size needs, and that the script does not say.
struct MissingOutline {
  enum class Kind : std::uint8_t {
    /// A `#define` supplies it.
    Constant,
    /// The setting `arg(name, value)` supplies it.
    Argument,
    /// The setting `data(name, ...)` supplies it.
    Data,
    /// The setting `kernel(name<...>)` supplies them. `name` is the kernel's name with its parameters, such as
    /// "reduce<T, N>".
    TemplateArguments,
    /// The setting `block(...)` supplies it.
    Block,
    /// The setting `dynamic_smem(...)` supplies it.
    DynamicBytes,
    /// The setting `long_bytes(...)` supplies it.
    LongBytes,
    /// An undeclared name with a subscript, which may be meant as a shared array. A declaration supplies it.
    Array,
  };

  Kind kind = Kind::Constant;
  std::string name;
  SourceRange use;
  /// A likely answer, as text: "32", "32, 8", "__shared__ float tile[32][32];". May be empty.
  std::string suggestion;
  /// For data: further answers, each under a label such as "All equal".
  std::vector<std::pair<std::string, std::string>> choices;
};

/// Asks for a buffer's data. `highest` is the most that an element may be, if that is known. If it matters only whether
/// the pointer is null, that is offered too.
MissingOutline missingData(std::string name, SourceRange use, std::optional<ScalarType> element,
                           std::optional<std::int64_t> highest, bool mayBeNull = false);

/// The parts of a script that the window's controls can edit. All ranges are in the text as the user wrote it.
struct Outline {
  Form form = Form::Expression;
  /// Every kernel, named as the `kernel` setting takes it.
  std::vector<std::string> kernels;
  /// The one of them that was run. It is empty if the source reader chose none.
  std::string chosenKernel;
  std::vector<SettingOutline> settings;
  std::vector<ConstantOutline> constants;
  std::vector<ArgumentOutline> arguments;
  /// Set for `Form::Expression`, even where the expression itself has an error.
  std::optional<ExpressionOutline> expression;
  std::vector<MissingOutline> missing;
  /// The paths at which a header was looked for in vain. A file that appears at one may change the analysis.
  std::vector<std::string> absentHeaders;
  /// The files that `data` settings name, whether they are there or not.
  std::vector<std::string> dataFiles;
};

}  // namespace bankscope
