#include "cli/profile_flags.h"

#include <ostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "io/profile_file.h"
#include "io/terminal_text.h"
#include "profile/explanation.h"
#include "trace/numbers.h"

namespace bankscope::cli {
namespace {

std::string cellOf(std::optional<std::int64_t> count) { return count ? grouped(*count) : "-"; }
io::Json countOrNull(std::optional<std::int64_t> count) { return count ? io::Json(*count) : io::Json(); }

void printInstructions(std::ostream& out, const ProfileComparison& comparison, const Reading& compiled) {
  using enum io::Table::Align;
  io::Table table{{{"pc", Left}, {"line"}, {"instruction", Left}, {"profiled"}, {"predicted"}, {"", Left}}};
  for (SiteId id = 0; id < comparison.sites.size(); ++id) {
    const Site& site = compiled.trace.sites[id];
    const std::int64_t predicted = comparison.blocks * compiled.report.sites[id].counts.wavefronts;
    const int line = compiled.trace.sources.inOwnCode(site.location).line;
    const int ways = compiled.report.sites[id].ways;
    std::string verdict = ways > 1 ? fmt::format("{}-way", ways) : "free";
    if (comparison.sites[id].value_or(predicted) != predicted) verdict += ", differs";
    table.rows.push_back({fmt::format("{:#06x}", site.pc.value_or(0)), line > 0 ? std::to_string(line) : "-",
                          io::printable(site.text), cellOf(comparison.sites[id]), grouped(predicted), verdict});
  }
  out << '\n';
  table.print(out);
}

}  // namespace

void ProfileFlags::declare(Flags& flags) {
  flags.push_back({"--profile", "REPORT", "Set a report of Nsight Compute beside the prediction, and take its launch",
                   textInto(path_)});
  flags.push_back({"--launch", "N", "Which of the report's launches, from 1 (default: the kernel's first)",
                   integerInto(number_, 1)});
}

Analysis ProfileFlags::analyze(const ScriptInput& input, const Console& console) {
  const auto file = input.read(console);
  if (!file) return analysisOfFailure(file.error());
  tl::expected<Analysis, std::string> analysis = compared(input, file->script);
  return analysis ? std::move(*analysis) : analysisOfFailure({*path_, analysis.error()});
}

tl::expected<Analysis, std::string> ProfileFlags::compared(const ScriptInput& input, const SourceFile& script) {
  tl::expected<Profile, std::string> profile = io::readProfileFile(*path_);
  if (!profile) return tl::unexpected(profile.error());
  profile_ = std::move(*profile);
  if (number_ > profile_.size())
    return tl::unexpected(fmt::format("there is no launch {}: the report has {}", *number_, profile_.size()));

  Analyzer analyzer = input.analyzer();
  std::vector<Setting>& settings = analyzer.options.settings;
  const auto flag = std::ranges::find(settings, "kernel", &Setting::name);
  const Outline outline = analyzer(script).outline;
  const Profile candidates = number_ ? Profile{profile_[*number_ - 1]} : profile_;
  const auto chosen = launchFor(candidates, outline, flag != settings.end() ? flag->arguments : "");
  if (!chosen) return tl::unexpected(chosen.error());
  launch_ = number_ ? *number_ - 1 : *chosen;

  std::vector<Setting> profiled = settingsOf(profile_[launch_]);
  if (outline.form != Form::SourceFile) profiled.erase(profiled.begin());
  settings.insert(settings.begin(), profiled.begin(), profiled.end());
  Analysis analysis = analyzer(script);
  if (analysis.outcome() == Outcome::Broken) return analysis;
  tl::expected<ProfileComparison, std::string> comparison = compare(profile_[launch_], analysis);
  if (!comparison) return tl::unexpected(comparison.error());
  comparison_ = std::move(*comparison);
  return analysis;
}

void ProfileFlags::print(std::ostream& out, const Analysis& analysis) const {
  if (!comparison_) return;
  const std::vector<std::string> sentences = explain(*comparison_, analysis);
  out << fmt::format(
      "\n{}\n{}\n\n", sentences.front(),
      io::printable(fmt::format("Profile of {}; all figures are for {}.", launchTitleOf(profile_, launch_),
                                counted(comparison_->blocks, "block"))));
  io::Table table{{{"kind", io::Table::Align::Left},
                   {"profiled wavefronts"},
                   {"predicted"},
                   {"profiled conflicts"},
                   {"predicted"}}};
  for (std::size_t at = 0; at < profiledKinds.size(); ++at) {
    const KindComparison& kind = comparison_->kinds[at];
    if (kind.predicted.requests == 0 && kind.wavefronts.value_or(0) == 0 && kind.conflicts.value_or(0) == 0) continue;
    table.rows.push_back({std::string(profiledKinds[at]), cellOf(kind.wavefronts), grouped(kind.predicted.wavefronts),
                          cellOf(kind.conflicts), grouped(kind.predicted.conflicts)});
  }
  table.print(out);
  if (!comparison_->sites.empty()) printInstructions(out, *comparison_, analysis.compiled);
  out << '\n';
  for (const std::string& sentence : std::span(sentences).subspan(1)) out << io::printable(sentence) << '\n';
  if (!analysis.isExact() && !profile_[launch_].instructions.empty())
    out << "Add --compile to compare each instruction.\n";
}

void ProfileFlags::addTo(io::Json& report, const Analysis& analysis) const {
  if (!comparison_) return;
  io::Json json{{"launch", launch_ + 1}, {"launches", profile_.size()}, {"blocks", comparison_->blocks}};
  for (std::size_t at = 0; at < profiledKinds.size(); ++at) {
    const KindComparison& kind = comparison_->kinds[at];
    json[std::string(profiledKinds[at])] = {{"wavefronts", countOrNull(kind.wavefronts)},
                                            {"predicted", kind.predicted.wavefronts},
                                            {"conflicts", countOrNull(kind.conflicts)},
                                            {"predicted_conflicts", kind.predicted.conflicts}};
  }
  json["explanation"] = explain(*comparison_, analysis);
  report["profile"] = std::move(json);
  for (SiteId id = 0; id < comparison_->sites.size(); ++id)
    report["instructions"][id]["profiled"] = countOrNull(comparison_->sites[id]);
}

}  // namespace bankscope::cli
