#include "figure/export/options.h"

#include <QFileInfo>
#include <charconv>

#include <fmt/format.h>

namespace bankscope {
namespace {

double pixelsIn(Unit unit) {
  constexpr std::array perInch{pixelsPerInch, 25.4, 2.54, 1.0, 72.0};
  return pixelsPerInch / perInch[static_cast<std::size_t>(unit)];
}

}  // namespace

double Length::pixels() const { return value * pixelsIn(unit); }

Length Length::in(Unit other) const { return {pixels() / pixelsIn(other), other}; }

std::string Length::text() const {
  return fmt::format("{}{}", value, unit == Unit::Pixels ? "" : nameIn(unitNames, unit));
}

tl::expected<Length, std::string> parseWidth(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const std::string_view suffix = text.substr(end - text.data());
  const std::optional<Unit> unit = suffix.empty() ? Unit::Pixels : valueIn<Unit>(unitNames, suffix);
  if (error == std::errc() && unit) {
    const Length length{value, *unit};
    if (length.pixels() >= narrowestFigure && length.pixels() <= widestFigure) return length;
  }
  return tl::unexpected(
      fmt::format("{} to {} pixels, or as much in mm, cm, in or pt, such as 85mm", narrowestFigure, widestFigure));
}

std::optional<Format> formatOfPath(std::string_view path) {
  return valueIn<Format>(formatNames, QFileInfo(QString::fromUtf8(path)).suffix().toLower().toStdString());
}

}  // namespace bankscope
