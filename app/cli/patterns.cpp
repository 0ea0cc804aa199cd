#include "cli/patterns.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/diagnostics.h"
#include "cli/script_input.h"
#include "io/json.h"
#include "json_forms.h"
#include "pipeline/analyze.h"
#include "trace/json_limits.h"

namespace bankscope::cli {
namespace {

/// A file with more bad lines than this is probably not a file of patterns at all.
constexpr std::size_t mostErrors = 20;
/// A pattern with its measurements takes only a few hundred bytes.
constexpr std::size_t lineBytesLimit = std::size_t{1} << 20;

/// What is wrong with a line, and at which of its bytes.
struct Fault {
  std::string message;
  std::size_t offset = 0;
  DiagnosticCode code = DiagnosticCode::Syntax;
};

tl::expected<nlohmann::json, Fault> objectIn(std::string_view line) {
  if (line.size() > lineBytesLimit) {
    const std::string message = fmt::format("the line is longer than the limit of {} MiB", lineBytesLimit >> 20);
    return tl::unexpected(Fault{message, 0, DiagnosticCode::Limit});
  }
  if (auto why = whyJsonTooLarge(line))
    return tl::unexpected(Fault{"this line is no pattern: " + *why, 0, DiagnosticCode::Limit});
  constexpr std::string_view expected = R"(each line must be one JSON object with "op", "bytes" and "lanes")";
  try {
    auto json = nlohmann::json::parse(line);
    if (json.is_object()) return json;
    return tl::unexpected(Fault{std::string(expected)});
  } catch (const nlohmann::json::parse_error& error) {
    const std::string_view cause =
        std::string_view(error.what()).find("UTF-8") == std::string_view::npos ? expected : "save the file as UTF-8";
    return tl::unexpected(Fault{fmt::format("this is not JSON: {}", cause), error.byte - 1});
  } catch (const nlohmann::json::out_of_range&) {
    return tl::unexpected(Fault{"a number on this line is too large"});
  }
}

tl::expected<Pattern, Fault> patternIn(std::string_view line, int number, const Arch& arch) {
  const auto faultAt = [&](std::string_view key, std::string message, DiagnosticCode code) {
    const std::size_t at = line.find(fmt::format("\"{}\"", key));
    return tl::unexpected(Fault{std::move(message), at == std::string_view::npos ? 0 : at, code});
  };
  auto json = objectIn(line);
  if (!json) return tl::unexpected(json.error());
  const nlohmann::json& id = (*json)["id"];
  if (id.is_structured()) return faultAt("id", "\"id\" must be a string or a number", DiagnosticCode::Syntax);
  const auto request = protocol::requestIn(*json);
  if (!request) return faultAt(request.error().key, request.error().message, DiagnosticCode::Syntax);
  if (auto why = whyUnavailable(request->op, request->bytes, arch)) return faultAt("op", *why, DiagnosticCode::Setting);
  if (auto why = whyInvalid(*request, arch)) return faultAt("lanes", *why, DiagnosticCode::Misaligned);
  return Pattern{id.is_null() ? std::to_string(number) : id.dump(), *request};
}

io::Json predictionJson(const Pattern& pattern, const Arch& arch) {
  const Cost cost = costOf(pattern.request, arch);
  io::Json json{{"id", io::Json::parse(pattern.id)},
                {"wavefronts", cost.wavefronts},
                {"conflicts", cost.conflicts},
                {"ways", cost.ways},
                {"cycles", cost.cycles}};
  if (isEstimate(pattern.request)) json["estimate"] = true;
  if (pattern.request.source) {
    json["sectors"] = cost.sectors;
    json["evidence"] = nameOf(evidenceForCopies(arch));
  }
  return json;
}

}  // namespace

PatternFile readPatterns(const std::string& path, const ScriptOptions& options, const Console& console) {
  // Only the source reader knows what the settings mean, so run it on an empty script to find the GPU.
  const Analysis settings = analyze({"bankscope", ""}, options);
  if (settings.outcome() == Outcome::Broken) {
    printDiagnostics(console.err, settings);
    return {.status = ExitStatus::Failed};
  }
  auto file = io::readText(path, &console.in);
  if (!file) {
    printDiagnostics(console.err, analysisOfFailure(file.error()));
    return {.status = ExitStatus::Failed};
  }

  PatternFile result{.arch = settings.launch().arch};
  std::vector<Diagnostic> errors;
  const Sources sources = Sources::of(std::move(*file));
  const std::string_view text = sources.files[*sources.script].text;
  std::uint32_t begin = lineStartAt(text, 0);
  for (int number = 1; begin < text.size(); ++number, begin = nextLineAt(text, begin)) {
    const std::string_view line = text.substr(begin, lineEndAt(text, begin) - begin);
    if (trimmed(line).empty()) continue;
    const auto addError = [&](const Fault& fault) {
      const auto at = static_cast<std::uint32_t>(begin + std::min(fault.offset, line.size()));
      errors.push_back(
          {.code = fault.code, .message = fault.message, .location = Location::of({*sources.script, at, at})});
    };
    if (errors.size() == mostErrors) {
      addError({fmt::format("stopped here after {} bad lines", mostErrors), 0, DiagnosticCode::Limit});
      break;
    }
    if (auto pattern = patternIn(line, number, result.arch)) {
      result.patterns.push_back(std::move(*pattern));
    } else {
      addError(pattern.error());
    }
  }
  if (result.patterns.empty() && errors.empty()) {
    errors.push_back({.severity = Severity::Warning,
                      .code = DiagnosticCode::NoSharedAccess,
                      .message = "the file holds no pattern"});
  }
  LineFinder lines(sources);
  for (Diagnostic& error : errors) lines.complete(error.location);
  printDiagnostics(console.err, sources, errors);
  result.status = exitStatusOf(outcomeOf(errors));
  return result;
}

void printPrediction(std::ostream& stream, const Pattern& pattern, const Arch& arch) {
  io::printJsonLine(stream, predictionJson(pattern, arch));
}

void printMeasuredPattern(std::ostream& stream, const Pattern& pattern, const Arch& arch, const TimingResult& result) {
  io::Json json = predictionJson(pattern, arch);
  const Cost cost = costOf(pattern.request, arch);
  if (groupOf(pattern.request.op) == OpGroup::Load) json["latency"] = cost.extraLatency();
  json.update(io::measuredJson(result.map(
      [&](const Timing& timing) { return SiteTiming{compare(pattern.request, cost, timing), timing.latency}; })));
  if (result && pattern.request.source) json["measured"]["from_sources"] = result->isFromSources;
  io::printJsonLine(stream, json);
}

}  // namespace bankscope::cli
