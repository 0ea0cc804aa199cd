#include "gpu/cuda_expression.h"

#include <QRegularExpression>
#include <QSet>
#include <algorithm>

#include <fmt/format.h>

namespace bankscope {
namespace {

/// Removes what an editor may have added and nvcc would not accept: byte-order marks, carriage returns and no-break
/// spaces.
QString plain(std::string_view text) {
  return QString::fromUtf8(QByteArrayView(text))
      .remove(QChar::ByteOrderMark)
      .replace("\r\n", "\n")
      .replace('\r', '\n')
      .replace(QChar::Nbsp, ' ');
}

QStringList namesIn(const QString& code) {
  static const QRegularExpression name(R"(\b[A-Za-z_]\w*)");
  QStringList names;
  for (const auto& match : name.globalMatch(code)) names << match.captured();
  return names;
}

/// Whether nvcc is certain to accept these statements in a device function with the same meaning. That cannot be
/// assumed for names such as `long`, `__CUDA_ARCH__` or a helper function, so each name must be on a known list or be
/// declared in the code itself.
bool meansTheSameToNvcc(QString code) {
  static const QRegularExpression comment(R"(//.*|/\*[\s\S]*?\*/)");
  static const QRegularExpression declaration(R"(#[ \t]*define[ \t]+\w+(\([^)]*\))?|\w+\s*(\[\w*\]\s*)*=(?!=))");
  static const QRegularExpression known(QRegularExpression::anchoredPattern(
      "if|ifn?def|defined|elif|else|endif|undef|const|constexpr|static|auto|bool|true|false|sizeof|static_cast|"
      "signed|unsigned|size_t|"
      "u?int(8|16|32|64)_t|(char|short|int|float|double)[1-4]?|tid|lane|warp|t?[xyz]|threadIdx|blockIdx|blockDim|"
      "gridDim|warpSize|min|max|abs|__(popc|brev|clz|ffs|u?mul24)"));
  code.remove(comment);
  QSet<QString> declared;
  for (const auto& match : declaration.globalMatch(code)) {
    for (const QString& name : namesIn(match.captured())) declared << name;
  }
  return std::ranges::all_of(
      namesIn(code), [&](const QString& name) { return declared.contains(name) || known.match(name).hasMatch(); });
}

/// Indents the lines for the function's body, and removes their `#pragma bankscope` settings.
std::string indented(QString lines) {
  static const QRegularExpression setting(R"(^[ \t]*#[ \t]*pragma[ \t]+bankscope\b(.*\\\n)*.*\n?)",
                                          QRegularExpression::MultilineOption);
  static const QRegularExpression lineStart("^(?=[^#\n])", QRegularExpression::MultilineOption);
  lines = lines.remove(setting).trimmed();
  return lines.isEmpty() || lines == ";" ? "" : lines.replace(lineStart, "    ").toStdString() + '\n';
}

/// Returns an #undef for each of the script's macros, so that they do not affect the rest of the program.
std::string undefinitions(const QString& script) {
  static const QRegularExpression definition(R"(^[ \t]*#[ \t]*define[ \t]+(\w+))", QRegularExpression::MultilineOption);
  std::string lines;
  for (const auto& match : definition.globalMatch(script)) lines += "#undef " + match.captured(1).toStdString() + '\n';
  return lines;
}

std::string gridConstants(const QString& script, const Launch& launch) {
  if (!script.contains("blockIdx") && !script.contains("gridDim")) return {};
  const auto list = [](Dim3 size) { return fmt::format("{{{}, {}, {}}}", size.x, size.y, size.z); };
  return fmt::format("  [[maybe_unused]] const uint3 blockIdx{}, gridDim{};\n", list(launch.blockIndex),
                     list(launch.grid));
}

}  // namespace

std::optional<std::string> expressionAsCuda(const Analysis& analysis) {
  const std::optional<ExpressionOutline>& expression = analysis.outline.expression;
  const std::vector<Site>& sites = analysis.written.trace.sites;
  if (!expression || sites.size() != 1) return std::nullopt;
  // An element such as float3 takes several requests, and the program makes one for each warp.
  if (expression->elementBytes > sites.front().bytes) return std::nullopt;

  const std::string_view text = analysis.script.text;
  const std::string above = indented(plain(text.substr(0, expression->whole.begin)));
  const std::string condition = expression->condition ? plain(textIn(text, *expression->condition)).toStdString() : "";
  const std::string index = plain(textIn(text, expression->index)).toStdString();
  const std::string below = indented(plain(text.substr(expression->whole.end)));
  const QString code = QString::fromStdString(fmt::format("{}{}\n{}\n{}", above, condition, index, below));
  const bool isTable = index.find('{') != std::string::npos;
  if (isTable || !meansTheSameToNvcc(code)) return std::nullopt;

  const std::string guard = condition.empty() ? "" : fmt::format("    if (!({})) return -1;\n", condition);
  return fmt::format(
      "// The script: the element that this thread takes, or -1 if it is switched off.\n"
      "__device__ int elementOfThread([[maybe_unused]] int tid) {{\n"
      "  [[maybe_unused]] const int lane = tid % 32, warp = tid / 32;\n"
      "  [[maybe_unused]] const unsigned tx = threadIdx.x, ty = threadIdx.y, tz = threadIdx.z;\n"
      "{}  {{\n{}{}    return {};\n{}  }}\n}}\n{}",
      gridConstants(code, analysis.launch()), above, guard, index, below, undefinitions(code));
}

}  // namespace bankscope
