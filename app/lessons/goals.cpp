#include "lessons/goals.h"

#include <QRegularExpression>
#include <map>

#include <fmt/format.h>

#include "model/request.h"
#include "trace/text.h"

namespace bankscope {
namespace {

bool takeGoal(Goals& goals, const QString& words, std::optional<std::int64_t> number) {
  static const std::map<QString, Quantity> quantities{{"predict wavefronts", Quantity::Wavefronts},
                                                      {"predict ways", Quantity::Ways},
                                                      {"predict conflicts", Quantity::Conflicts},
                                                      {"predict block wavefronts", Quantity::BlockWavefronts},
                                                      {"predict blocks", Quantity::Blocks}};
  static const std::map<QString, std::optional<std::int64_t> Goals::*> limits{
      {"conflicts", &Goals::conflicts},
      {"bytes", &Goals::bytes},
      {"wavefronts", &Goals::wavefronts},
      {"compiled wavefronts", &Goals::compiledWavefronts}};
  if (quantities.contains(words) && !number) {
    goals.prediction = quantities.at(words);
  } else if (limits.contains(words) && number) {
    goals.*limits.at(words) = number;
  } else if (words == "predict lanes" && number >= 1 && number <= warpLanes) {
    goals.prediction = Quantity::Lanes;
    goals.lanes = static_cast<int>(*number);
  } else if (words == "line" && number >= 1) {
    goals.line = static_cast<int>(*number);
  } else {
    return words == "same output" && !number;
  }
  return true;
}

}  // namespace

tl::expected<Goals, std::string> parseGoals(std::string_view text) {
  static const QRegularExpression goal(R"(^([a-z ]*[a-z]):? ?(\d{1,9})?$)");
  Goals goals;
  for (const std::string_view line : linesOf(text)) {
    const QString words = QString::fromUtf8(QByteArrayView(line)).simplified().toLower().remove(',');
    const QRegularExpressionMatch match = goal.match(words);
    const auto number =
        match.hasCaptured(2) ? std::optional<std::int64_t>(match.captured(2).toLongLong()) : std::nullopt;
    if (!words.isEmpty() && !takeGoal(goals, match.captured(1), number)) {
      return tl::unexpected(
          fmt::format(R"("{}" is no goal; try "predict wavefronts", "predict lanes 8", "conflicts 0" or "bytes 4096")",
                      trimmed(line)));
    }
  }
  if (goals.prediction && (goals.conflicts || goals.bytes || goals.wavefronts || goals.compiledWavefronts))
    return tl::unexpected<std::string>("its goals mix a prediction with the limits of a repair");
  return goals;
}

}  // namespace bankscope
