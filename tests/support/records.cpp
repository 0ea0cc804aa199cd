#include "support/records.h"

#include <sstream>

#include <nlohmann/json.hpp>

#include "support/files.h"

namespace bankscope::test {
namespace {

Record recordFrom(const nlohmann::json& json) {
  const nlohmann::json& measured = json.at("measured");
  Record record{.id = json.at("id"),
                .request = {.op = opNamed(json.at("op").get<std::string>()).value(), .bytes = json.at("bytes")},
                .wavefronts = measured.at("wavefronts"),
                .conflicts = measured.at("conflicts")};
  for (int lane = 0; lane < warpLanes; ++lane) {
    if (const nlohmann::json& address = json.at("lanes").at(lane); !address.is_null())
      record.request.place(lane, address);
  }
  if (measured.contains("cycles")) record.cycles = measured.at("cycles").get<double>();
  if (measured.contains("latency")) record.latency = measured.at("latency").get<double>();
  return record;
}

}  // namespace

const std::vector<Record>& h100Records() {
  static const std::vector<Record> records = [] {
    std::vector<Record> all;
    for (const char* name : {"measured/h100-textbook.jsonl", "measured/h100-stress.jsonl"}) {
      std::istringstream lines(contentsOf(dataPath(name)));
      for (std::string line; std::getline(lines, line);) all.push_back(recordFrom(nlohmann::json::parse(line)));
    }
    return all;
  }();
  return records;
}

Request requestOf(Op op, int bytes, const std::function<int(int lane)>& index) {
  Request request{.op = op, .bytes = bytes};
  for (int lane = 0; lane < warpLanes; ++lane) {
    if (index(lane) >= 0) request.place(lane, index(lane) * bytes);
  }
  return request;
}

Request strided(Op op, int bytes, int stride) {
  return requestOf(op, bytes, [=](int lane) { return lane * stride; });
}

}  // namespace bankscope::test
