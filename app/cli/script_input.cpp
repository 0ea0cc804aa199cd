#include "cli/script_input.h"

#include <algorithm>
#include <array>

namespace bankscope::cli {
namespace {

using Taken = tl::expected<void, std::string>;

struct SettingFlag {
  const char* setting;
  const char* value;
  const char* help;
};

constexpr std::array<SettingFlag, 12> settingFlags{{
    {"arch", "GPU", "sm_10 to sm_121, 9.0, or a name such as H100 (default sm_90)"},
    {"block", "X[,Y[,Z]]", "Threads in a block"},
    {"grid", "X[,Y[,Z]]", "gridDim"},
    {"block_index", "X[,Y[,Z]]", "The one block that is analysed"},
    {"dynamic_smem", "BYTES", "The size of extern __shared__"},
    {"kernel", "NAME", "Which kernel; 'name<16, float>' for a template"},
    {"arg", "NAME=VALUE", "A scalar argument of the kernel; may be repeated"},
    {"element", "TYPE", "An index expression's element (default float)"},
    {"op", "OP", "An index expression's operation (default load)"},
    {"bank_bytes", "4|8", "The bank mode of compute capability 3.x"},
    {"long_bytes", "4|8", "sizeof(long)"},
    {"slider", "NAME,FROM,TO", "The range of a constant's slider; may be repeated"},
}};

Setter settingInto(std::vector<Setting>& settings, const std::string& name) {
  return [&settings, name](std::string arguments) -> Taken {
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

Setter definitionInto(std::vector<Definition>& definitions) {
  return [&definitions](const std::string& text) -> Taken {
    const std::size_t equals = text.find('=');
    if (text.empty() || equals == 0) return tl::make_unexpected("NAME=VALUE");
    definitions.push_back({text.substr(0, equals), equals == std::string::npos ? "1" : text.substr(equals + 1)});
    return {};
  };
}

}  // namespace

void ScriptInput::declare(Flags& flags) {
  const auto include = [this](const std::string& folder) -> Taken {
    options_.includeFolders.emplace_back(folder);
    return {};
  };
  flags.push_back({"FILE", "", "A script, a PNG or SVG that carries one, or - for standard input", textInto(file_)});
  flags.push_back({"-e", "TEXT", "The script itself, in place of FILE", textInto(text_)});
  flags.push_back(
      {"-D", "NAME=VALUE", "Override or supply a macro or integer constant", definitionInto(options_.definitions)});
  flags.push_back({"-I", "FOLDER", "Look here too for #include \"...\"", include});
  for (const SettingFlag& each : settingFlags) {
    std::string flag = std::string("--") + each.setting;
    std::ranges::replace(flag, '_', '-');
    flags.push_back({.names = flag,
                     .value = each.value,
                     .help = each.help,
                     .set = settingInto(options_.settings, each.setting),
                     .group = "Settings, which win over the script's own"});
  }
}

tl::expected<ScriptFile, ReadFailure> ScriptInput::read(const Console& console) const {
  if (file_.has_value() == text_.has_value()) {
    const char* message = file_ ? "give FILE or -e TEXT, not both" : "no script: give FILE, - or -e TEXT";
    return tl::make_unexpected(ReadFailure{"bankscope", message});
  }
  if (text_) return ScriptFile{{"<text>", *text_}};
  return readScript(*file_, &console.in);
}

Analysis ScriptInput::analyze(const tl::expected<ScriptFile, ReadFailure>& file) const {
  return file ? bankscope::analyze(file->script, options_) : refusal(file.error());
}

Analysis refusal(const ReadFailure& failure) {
  Trace trace{.files = {{.name = failure.name}},
              .diagnostics = {{.code = failure.code, .message = failure.message, .inText = false}}};
  Report report = reportOn(trace);
  return {.trace = std::move(trace), .report = std::move(report)};
}

}  // namespace bankscope::cli
