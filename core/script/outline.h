#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/op.h"
#include "trace/trace.h"

namespace bankscope {

/// Whether a range of an outline lies in the script itself, and not in a header. The source reader numbers files in
/// the order in which it opens them.
inline bool isInScript(SourceRange range) { return range.file == 0; }

enum class Form : std::uint8_t { Expression, Fragment, SourceFile };

/// One `name(arguments)` on a `#pragma bankscope` or `// bankscope:` line of the script.
struct SettingOutline {
  std::string name;
  SourceRange range;
  /// Between the brackets.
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
  /// That text is one number, perhaps with a sign or in brackets, and not a formula of other names.
  bool literal = true;
  /// From a `slider` setting.
  std::optional<SliderRange> slider;
};

/// An integer parameter of the kernel that was run.
struct ArgumentOutline {
  std::string name;
  /// From an `arg` setting or the launch.
  std::optional<std::int64_t> value;
};

/// The last line of a script that is an index expression.
struct ExpressionOutline {
  /// All of it: any `if (...)`, `a[...]` and `= 0`. Empty, at the text's end, if the script has only settings.
  SourceRange whole;
  /// The index alone.
  SourceRange index;
  /// Between the brackets of `if (...)`.
  std::optional<SourceRange> condition;
  std::string element = "float";
  int elementBytes = 4;
  Op op = Op::Load;
};

/// Something that a shared address or size needs, and that the script does not say.
struct MissingOutline {
  enum class Kind : std::uint8_t {
    /// Cured by a #define.
    Constant,
    /// Cured by `arg(name, value)`.
    Argument,
    /// Cured by `kernel(name<...>)`; `name` is the kernel's, with its parameters: "reduce<T, N>".
    TemplateArguments,
    /// Cured by `block(...)`.
    Block,
    /// Cured by `dynamic_smem(...)`.
    DynamicBytes,
    /// A subscripted name that may be meant as a shared array. Cured by declaring it.
    Array,
  };

  Kind kind = Kind::Constant;
  std::string name;
  SourceRange use;
  /// A likely answer, as text: "32", "32, 8", "__shared__ float tile[32][32];". May be empty.
  std::string suggestion;
};

/// The parts of a script that controls edit. All ranges are in the text as the user wrote it.
struct Outline {
  Form form = Form::Expression;
  /// Every kernel, named as the `kernel` setting takes it.
  std::vector<std::string> kernels;
  std::vector<SettingOutline> settings;
  std::vector<ConstantOutline> constants;
  std::vector<ArgumentOutline> arguments;
  /// Set for `Form::Expression`, even where the expression itself has an error.
  std::optional<ExpressionOutline> expression;
  std::vector<MissingOutline> missing;
};

}  // namespace bankscope
