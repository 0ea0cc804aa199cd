#include "gpu/cuda_expression.h"

#include <QRegularExpression>

#include <fmt/format.h>

namespace bankscope {
namespace {

/// As nvcc takes it, whatever the editor that saved it.
QString plain(std::string_view text) {
  return QString::fromUtf8(QByteArrayView(text))
      .remove(QChar::ByteOrderMark)
      .replace("\r\n", "\n")
      .replace(QChar::Nbsp, ' ');
}

bool canStandInFunction(const QString& script, const QString& index) {
  static const QRegularExpression comment(R"(//.*|/\*[\s\S]*?\*/)");
  static const QRegularExpression needsMore(
      R"(\)\s*\{|\b(include|template|namespace|__device__|__constant__|_*half2?|\w*bfloat16\w*)\b)");
  return !index.contains('{') && !QString(script).remove(comment).contains(needsMore);
}

std::string indented(QString lines) {
  static const QRegularExpression setting(R"(^[ \t]*#[ \t]*pragma[ \t]+bankscope\b(.*\\\n)*.*\n?)",
                                          QRegularExpression::MultilineOption);
  static const QRegularExpression lineStart("^(?=[^#\n])", QRegularExpression::MultilineOption);
  lines = lines.remove(setting).trimmed();
  return lines.isEmpty() || lines == ";" ? "" : lines.replace(lineStart, "    ").toStdString() + '\n';
}

/// The script's macros must not reach the rest of the program.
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
  if (!expression || analysis.trace.sites.size() != 1) return std::nullopt;
  const std::string_view text = analysis.trace.files.front().text;
  const QString script = plain(text);
  const QString index = plain(textIn(text, expression->index));
  if (!canStandInFunction(script, index)) return std::nullopt;

  std::string body = indented(plain(text.substr(0, expression->whole.begin)));
  if (expression->condition) {
    body += fmt::format("    if (!({})) return -1;\n", plain(textIn(text, *expression->condition)).toStdString());
  }
  body += fmt::format("    return {};\n{}", index.toStdString(), indented(plain(text.substr(expression->whole.end))));
  return fmt::format(
      "// The script: the element that this thread takes, or -1 if it is switched off.\n"
      "__device__ int elementOfThread([[maybe_unused]] int tid) {{\n"
      "  [[maybe_unused]] const int lane = tid % 32, warp = tid / 32;\n"
      "  [[maybe_unused]] const unsigned tx = threadIdx.x, ty = threadIdx.y, tz = threadIdx.z;\n"
      "{}  {{\n{}  }}\n}}\n{}",
      gridConstants(script, analysis.trace.launch), body, undefinitions(script));
}

}  // namespace bankscope
