#include "figure/export/subject.h"

#include <QRegularExpression>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bankscope {

Panel panelOf(ViewKind view) { return static_cast<Panel>(view); }

std::optional<ViewKind> viewOf(Panel panel) {
  if (panel > Panel::Timeline) return std::nullopt;
  return static_cast<ViewKind>(panel);
}

bool shows(const Panels& panels, Panel panel) { return std::ranges::find(panels, panel) != panels.end(); }

bool hasView(const Panels& panels) {
  return std::ranges::any_of(panels, [](Panel panel) { return viewOf(panel).has_value(); });
}

bool hasPlot(const Panels& panels) {
  return std::ranges::any_of(panels, [](Panel panel) { return !viewOf(panel); });
}

bool showsOneRequest(const Panels& panels) { return hasView(panels) || shows(panels, Panel::Cost); }

std::string spelling(const Panels& panels) {
  std::vector<std::string_view> names(panels.size());
  std::ranges::transform(panels, names.begin(), [](Panel panel) { return nameIn(panelNames, panel); });
  return fmt::to_string(fmt::join(names, ","));
}

std::string spelling(const Change& change) { return fmt::format("{}={}", change.name, change.value); }

std::string spelling(const Variation& variation) { return fmt::format("{}={}", variation.name, variation.range()); }

tl::expected<Panels, std::string> parsePanels(std::string_view text) {
  Panels panels;
  for (const QString& name : QString::fromUtf8(text).split(u',')) {
    const std::optional<Panel> panel = valueIn<Panel>(panelNames, name.trimmed().toStdString());
    if (!panel) return tl::unexpected(fmt::format("one of {}", fmt::join(panelNames, ", ")));
    if (!shows(panels, *panel)) panels.push_back(*panel);
  }
  return panels;
}

tl::expected<Change, std::string> parseChange(std::string_view text) {
  static const QRegularExpression form(QStringLiteral(R"(^\s*([A-Za-z_][\w.]*)\s*=\s*(\S.*)$)"));
  const QRegularExpressionMatch match = form.match(QString::fromUtf8(text));
  if (!match.hasMatch()) return tl::unexpected<std::string>("NAME=VALUE");
  return Change{match.captured(1).toStdString(), match.captured(2).toStdString()};
}

}  // namespace bankscope
