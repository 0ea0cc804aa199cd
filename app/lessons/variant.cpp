#include "lessons/variant.h"

#include <QRegularExpression>
#include <QUrlQuery>
#include <algorithm>

#include "edit/settings.h"

namespace bankscope {
namespace {

QUrlQuery queryOf(std::string_view link) {
  return QUrlQuery(QString::fromUtf8(QByteArrayView(link.substr(variantScheme.size()))));
}

}  // namespace

Variant variantOf(const Lesson& lesson, std::string_view link, const Analyzer& analyzer, const std::stop_token& stop) {
  const Outline outline = analyzer({lesson.name, lesson.script}, stop).outline;
  Variant variant;
  ScriptOptions options;

  for (const auto& [key, text] : queryOf(link).queryItems(QUrl::FullyDecoded)) {
    const std::string name = key.toStdString();
    const std::string value = text.toStdString();
    if (std::ranges::count(outline.constants, name, &ConstantOutline::name) > 0) {
      options.definitions.push_back({name, value});
    } else if (name == "line") {
      variant.line = text.toInt();
    } else if (name == "view") {
      variant.view = value;
    } else {
      options.settings.push_back({name, value});
    }
  }
  variant.script = applyEdits(lesson.script, adoptOptions(lesson.script, outline, options));
  // A new line of settings goes above the code, and pushes the access down.
  if (variant.line) *variant.line += std::ranges::count(variant.script, '\n') - std::ranges::count(lesson.script, '\n');
  return variant;
}

std::vector<std::string> linksOf(const Lesson& lesson) {
  static const QRegularExpression link(R"(\]\((set:[^)\s]*)\))");
  const QString all = QString::fromStdString(lesson.text + lesson.question + lesson.answer + lesson.exercise);
  std::vector<std::string> links;
  for (const QRegularExpressionMatch& match : link.globalMatch(all)) links.push_back(match.captured(1).toStdString());
  return links;
}

std::optional<int> openingLineOf(const Lesson& lesson) {
  const std::vector<std::string> links = linksOf(lesson);
  const int line = links.empty() ? 0 : queryOf(links.front()).queryItemValue("line").toInt();
  return line > 0 ? std::optional(line) : std::nullopt;
}

}  // namespace bankscope
