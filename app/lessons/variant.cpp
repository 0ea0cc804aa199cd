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

/// Takes a part of a link that says what to look at, and returns false for any other.
bool takeLook(Variant& variant, const QString& name, const QString& value) {
  if (name == "line") {
    variant.line = value.toInt();
  } else if (name == "step") {
    variant.step = value.toInt();
  } else if (name == "view") {
    variant.view = value.toStdString();
  } else if (name == "chart") {
    variant.chartsOccupancy = value == "occupancy";
  } else if (name == "walk") {
    variant.isWalked = true;
  } else {
    return false;
  }
  return true;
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
    } else if (!takeLook(variant, key, text)) {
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
  const QString all = QString::fromStdString(lesson.text + lesson.question + lesson.answer + lesson.thingsToTry);
  std::vector<std::string> links;
  for (const QRegularExpressionMatch& match : link.globalMatch(all)) links.push_back(match.captured(1).toStdString());
  return links;
}

Variant openingOf(const Lesson& lesson) {
  Variant opening{lesson.script};
  if (const std::vector<std::string> links = linksOf(lesson); !links.empty()) {
    for (const auto& [name, value] : queryOf(links.front()).queryItems(QUrl::FullyDecoded))
      takeLook(opening, name, value);
  }
  if (lesson.goals && lesson.goals->line) opening.line = lesson.goals->line;
  if (lesson.goals && lesson.goals->prediction == Quantity::Blocks) opening.chartsOccupancy = true;
  if (opening.line < 1) opening.line.reset();
  opening.isWalked = false;
  return opening;
}

}  // namespace bankscope
