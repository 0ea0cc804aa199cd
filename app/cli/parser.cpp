#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bankscope::cli {
namespace {

/// Shows only the name of a flag's value in the help. By default CLI11 would add its counts and policies.
class HelpFormatter final : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }
};

void addFlag(CLI::App& app, const Flag& flag) {
  const auto accept = [&flag](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (const auto result = flag.set(value); !result) {
        const std::string longest = flag.names.substr(flag.names.rfind(',') + 1);
        throw CLI::ValidationError(fmt::format("{} takes {}, not '{}'", longest, result.error(), value));
      }
    }
    return true;
  };
  const bool positional = !flag.names.starts_with('-');
  CLI::Option* option = positional || !flag.value.empty()
                            ? app.add_option(flag.names, CLI::callback_t(accept), flag.help)
                            : app.add_flag_callback(flag.names, [accept] { accept({""}); }, flag.help);
  option->type_name(flag.value)->required(flag.required)->group(flag.group);
  if (flag.names.ends_with("...")) option->take_all()->allow_extra_args();
  if (!flag.value.empty()) option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

}  // namespace

tl::expected<std::optional<std::string>, std::string> parseArguments(std::span<const std::string> arguments,
                                                                     const Flags& flags, const Usage& usage) {
  CLI::App app(usage.description + "\n", usage.name);
  app.formatter(std::make_shared<HelpFormatter>());
  app.get_formatter()->column_width(28);
  app.get_formatter()->label("Positionals", "Arguments");
  app.set_help_flag("-h,--help", "Print this help");
  app.footer(usage.footer);
  app.allow_extras();
  for (const Flag& flag : flags) addFlag(app, flag);
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return app.help();
  } catch (const CLI::ParseError& error) {
    return tl::make_unexpected(error.what());
  }
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    return tl::make_unexpected(
        fmt::format("{} '{}'", extra.starts_with("-") && extra != "-" ? "unknown flag" : "unexpected argument", extra));
  }
  return std::nullopt;
}

}  // namespace bankscope::cli
