#include "cli/setting_flags.h"

#include <QRegularExpression>
#include <algorithm>
#include <array>

#include "edit/settings.h"

namespace bankscope::cli {
namespace {

struct SettingFlag {
  const char* setting;
  const char* value;
  const char* help;
};

constexpr SettingFlag archFlag{"arch", "GPU", "sm_10 to sm_121, 9.0, or a name such as H100 (default sm_90)"};
constexpr SettingFlag bankBytesFlag{"bank_bytes", "4|8", "The bank mode of compute capability 3.x"};

constexpr std::array<SettingFlag, 15> settingFlags{{
    archFlag,
    {"block", "X[,Y[,Z]]", "Threads in a block"},
    {"grid", "X[,Y[,Z]]", "gridDim"},
    {"block_index", "X[,Y[,Z]]", "The one block that is analysed"},
    {"dynamic_smem", "BYTES", "The size of extern __shared__"},
    {"kernel", "NAME", "Which kernel; 'name<16, float>' for a template, or a mangled name"},
    {"arg", "NAME=VALUE", "A scalar argument, by its name or its place from 0; may be repeated"},
    {"data", "NAME[:TYPE]=VALUE",
     "A buffer's contents: a formula in i, such as 'random(0, 255)', or a file; may be repeated"},
    {"seed", "NUMBER", "Gives other random data (default 1)"},
    {"buffer_bytes", "NAME=BYTES", "A buffer's size, when the whole kernel is timed; may be repeated"},
    {"element", "TYPE", "An index expression's element (default float)"},
    {"op", "OP", "An index expression's operation (default load)"},
    bankBytesFlag,
    {"long_bytes", "4|8", "sizeof(long): 8, or 4 as on Windows"},
    {"slider", "NAME,FROM,TO", "The range of a constant's slider; may be repeated"},
}};

/// A formula never starts as a path does, and has a dot only in a number.
bool namesFile(std::string_view value) {
  if (value.starts_with('"')) return false;
  if (value.starts_with('/') || value.starts_with("./") || value.starts_with("../")) return true;
  static const QRegularExpression ending(R"(\.(?![fFlL]$|[eE]\d)[A-Za-z]\w*$)");
  return ending.match(QString::fromUtf8(QByteArrayView(value))).hasMatch();
}

/// Turns "0:uint16_t=keys.bin" into the setting's `0, uint16_t, "keys.bin"`.
std::optional<std::string> dataArguments(std::string_view flag) {
  const std::size_t equals = flag.find('=');
  if (equals == std::string_view::npos) return std::nullopt;
  std::string name(flag.substr(0, equals));
  if (const std::size_t colon = name.find(':'); colon != std::string::npos) name.replace(colon, 1, ", ");
  const std::string_view value = flag.substr(equals + 1);
  return name + ", " + (namesFile(value) ? quotedPath(value) : std::string(value));
}

Setter settingInto(std::vector<Setting>& settings, const std::string& name) {
  return [&settings, name](std::string arguments) -> SetResult {
    if (name == "arg" || name == "buffer_bytes") {
      const std::size_t separator = arguments.find_first_of("=,");
      if (separator == std::string::npos) return tl::make_unexpected("NAME=VALUE");
      arguments.replace(separator, 1, ", ");
    } else if (name == "data") {
      const std::optional<std::string> given = dataArguments(arguments);
      if (!given) return tl::make_unexpected("NAME=FORMULA or NAME=FILE");
      arguments = *given;
    } else if (name != "slider") {
      std::erase_if(settings, [&](const Setting& earlier) { return earlier.name == name; });
    }
    settings.push_back({name, std::move(arguments)});
    return {};
  };
}

Flag flagOf(const SettingFlag& flag, std::vector<Setting>& settings) {
  std::string name = std::string("--") + flag.setting;
  std::ranges::replace(name, '_', '-');
  return {name, flag.value, flag.help, settingInto(settings, flag.setting)};
}

}  // namespace

void declareSettings(Flags& flags, std::vector<Setting>& settings) {
  for (const SettingFlag& each : settingFlags) {
    flags.emplace_back(flagOf(each, settings)).group = "Settings, which win over the script's own";
  }
}

void declareArchSettings(Flags& flags, std::vector<Setting>& settings) {
  for (const SettingFlag& each : {archFlag, bankBytesFlag}) flags.push_back(flagOf(each, settings));
}

}  // namespace bankscope::cli
