#include "cli/setting_flags.h"

#include <algorithm>
#include <array>

namespace bankscope::cli {
namespace {

struct SettingFlag {
  const char* setting;
  const char* value;
  const char* help;
};

constexpr SettingFlag archFlag{"arch", "GPU", "sm_10 to sm_121, 9.0, or a name such as H100 (default sm_90)"};
constexpr SettingFlag bankBytesFlag{"bank_bytes", "4|8", "The bank mode of compute capability 3.x"};

constexpr std::array<SettingFlag, 12> settingFlags{{
    archFlag,
    {"block", "X[,Y[,Z]]", "Threads in a block"},
    {"grid", "X[,Y[,Z]]", "gridDim"},
    {"block_index", "X[,Y[,Z]]", "The one block that is analysed"},
    {"dynamic_smem", "BYTES", "The size of extern __shared__"},
    {"kernel", "NAME", "Which kernel; 'name<16, float>' for a template, or a mangled name"},
    {"arg", "NAME=VALUE", "A scalar argument, by its name or its place from 0; may be repeated"},
    {"element", "TYPE", "An index expression's element (default float)"},
    {"op", "OP", "An index expression's operation (default load)"},
    bankBytesFlag,
    {"long_bytes", "4|8", "sizeof(long): 8, or 4 as on Windows"},
    {"slider", "NAME,FROM,TO", "The range of a constant's slider; may be repeated"},
}};

Setter settingInto(std::vector<Setting>& settings, const std::string& name) {
  return [&settings, name](std::string arguments) -> SetResult {
    if (name == "arg") {
      const std::size_t separator = arguments.find_first_of("=,");
      if (separator == std::string::npos) return tl::make_unexpected("NAME=VALUE");
      arguments.replace(separator, 1, ", ");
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
