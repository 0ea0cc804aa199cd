#include "cli/patterns.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/diagnostics.h"
#include "cli/script_input.h"
#include "model/cost.h"

namespace bankscope::cli {
namespace {

/// Past this many bad lines it is some other kind of file.
constexpr std::size_t mostErrors = 20;
/// A pattern with its measurements takes a few hundred.
constexpr std::size_t lineBytesLimit = std::size_t{1} << 20;

/// What is wrong with a line, and at which of its bytes.
struct Fault {
  std::string message;
  std::size_t offset = 0;
  DiagnosticCode code = DiagnosticCode::Syntax;
};

template <class Value>
using Parsed = tl::expected<Value, Fault>;

/// Spreadsheets and data frames write 4 as 4.0 in a column that also has nulls.
std::optional<Address> wholeNumber(const Json& json) {
  if (!json.is_number()) return std::nullopt;
  const auto value = json.get<double>();
  if (value < 0 || value > std::numeric_limits<std::int32_t>::max() || value != std::floor(value)) return std::nullopt;
  return static_cast<Address>(value);
}

/// Other keys are dropped as they are read, so that they may hold anything, nested to any depth.
bool isWanted(int depth, Json::parse_event_t event, const Json& parsed) {
  if (event != Json::parse_event_t::key) return depth <= 2;
  return parsed == "id" || parsed == "op" || parsed == "bytes" || parsed == "lanes";
}

class LineParser {
 public:
  explicit LineParser(std::string_view line) : line_(line) {}

  Parsed<Pattern> parse(int number, const Arch& arch) {
    if (const auto read = readObject(); !read) return tl::make_unexpected(read.error());
    const Json& id = json_["id"];
    if (id.is_structured()) return faultAt("id", "\"id\" must be a string or a number");
    Pattern pattern{.id = id.is_null() ? std::to_string(number) : id.dump()};
    Request& request = pattern.request;
    if (const auto read = readOperation(request); !read) return tl::make_unexpected(read.error());
    if (const auto read = readLanes(request); !read) return tl::make_unexpected(read.error());
    if (auto why = whyUnavailable(request.op, request.bytes, arch)) return faultAt("op", *why, DiagnosticCode::Setting);
    if (auto why = whyInvalid(request, arch)) return faultAt("lanes", *why, DiagnosticCode::Misaligned);
    return pattern;
  }

 private:
  tl::unexpected<Fault> faultAt(std::string_view key, std::string message,
                                DiagnosticCode code = DiagnosticCode::Syntax) const {
    const std::size_t at = line_.find(fmt::format("\"{}\"", key));
    return tl::make_unexpected(Fault{std::move(message), at == std::string_view::npos ? 0 : at, code});
  }

  Parsed<void> readObject() {
    if (line_.size() > lineBytesLimit) {
      const std::string message = fmt::format("the line is longer than the limit of {} MiB", lineBytesLimit >> 20);
      return tl::make_unexpected(Fault{message, 0, DiagnosticCode::Limit});
    }
    constexpr std::string_view expected = R"(each line must be one JSON object with "op", "bytes" and "lanes")";
    try {
      json_ = Json::parse(line_, isWanted);
    } catch (const Json::parse_error& error) {
      const std::string_view cause =
          std::string_view(error.what()).find("UTF-8") == std::string_view::npos ? expected : "save the file as UTF-8";
      return tl::make_unexpected(Fault{fmt::format("this is not JSON: {}", cause), error.byte - 1});
    } catch (const Json::out_of_range&) {
      return tl::make_unexpected(Fault{"a number on this line is too large"});
    }
    if (!json_.is_object()) return tl::make_unexpected(Fault{std::string(expected)});
    return {};
  }

  Parsed<void> readOperation(Request& request) {
    const auto* name = json_["op"].get_ptr<const std::string*>();
    const std::optional<Op> op = name == nullptr ? std::nullopt : opNamed(*name);
    if (!op) {
      std::string names;
      for (const Op each : allOps) names += fmt::format("{}{}", names.empty() ? "" : ", ", nameOf(each));
      return faultAt("op", fmt::format("\"op\" must be one of {}", names));
    }
    request.op = *op;
    const std::span<const int> widths = widthsOf(*op);
    const Json& given = json_["bytes"];
    const std::optional<Address> bytes = given.is_null() && widths.size() == 1 ? widths[0] : wholeNumber(given);
    if (!bytes) return faultAt("bytes", "\"bytes\" must be the bytes that each lane moves, such as 4");
    request.bytes = static_cast<int>(*bytes);
    return {};
  }

  Parsed<void> readLanes(Request& request) {
    const Json& lanes = json_["lanes"];
    if (!lanes.is_array() || lanes.size() != warpLanes) {
      return faultAt("lanes", fmt::format("\"lanes\" must hold 32 byte addresses, with null for an inactive lane{}",
                                          lanes.is_array() ? fmt::format(", but holds {}", lanes.size()) : ""));
    }
    for (int lane = 0; lane < warpLanes; ++lane) {
      if (lanes[lane].is_null()) continue;
      const std::optional<Address> address = wholeNumber(lanes[lane]);
      if (!address) {
        return faultAt("lanes", fmt::format("lane {} must be null or a byte address from 0 to 2147483647", lane));
      }
      request.place(lane, *address);
    }
    return {};
  }

  std::string_view line_;
  Json json_;
};

}  // namespace

PatternFile readPatterns(const std::string& path, const Arch& arch, const Console& console) {
  const auto file = readText(path, &console.in);
  if (!file) {
    printDiagnostics(console.err, refusal(file.error()));
    return {.status = ExitStatus::Failed};
  }

  PatternFile result;
  std::vector<Diagnostic> errors;
  const std::string_view text = file->text;
  std::size_t begin = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
  for (int number = 1; begin < text.size(); ++number) {
    const std::string_view line = text.substr(begin, text.find('\n', begin) - begin);
    const auto addError = [&](const Fault& fault) {
      const auto at = static_cast<std::uint32_t>(begin + std::min(fault.offset, line.size()));
      errors.push_back({.code = fault.code, .message = fault.message, .range = {0, at, at}});
    };
    if (line.find_first_not_of(" \t\r") != std::string_view::npos) {
      if (errors.size() == mostErrors) {
        addError({fmt::format("stopped here after {} bad lines", mostErrors), 0, DiagnosticCode::Limit});
        break;
      }
      if (auto pattern = LineParser(line).parse(number, arch)) {
        result.patterns.push_back(std::move(*pattern));
      } else {
        addError(pattern.error());
      }
    }
    begin += line.size() + 1;
  }
  if (result.patterns.empty() && errors.empty()) {
    errors.push_back({Severity::Warning, DiagnosticCode::NoSharedAccess, "the file holds no pattern", {}, false});
  }
  printDiagnostics(console.err, {&*file, 1}, errors);
  result.status = exitStatusOf(outcomeOf(errors));
  return result;
}

void printPrediction(std::ostream& stream, const Pattern& pattern, const Arch& arch, const Amend& amend) {
  const Cost cost = costOf(pattern.request, arch);
  Json json{{"id", Json::parse(pattern.id)},
            {"wavefronts", cost.wavefronts},
            {"conflicts", cost.conflicts},
            {"ways", cost.ways},
            {"cycles", cost.cycles}};
  if (isEstimate(pattern.request.op, pattern.request.bytes)) json["estimate"] = true;
  if (amend) amend(json);
  printJsonLine(stream, json);
}

}  // namespace bankscope::cli
