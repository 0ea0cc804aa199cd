#include "io/json.h"

#include <ostream>

#include <nlohmann/json.hpp>

namespace bankscope::io {

void printJson(std::ostream& stream, const Json& json) {
  stream << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

void printJsonLine(std::ostream& stream, const Json& json) {
  stream << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace bankscope::io
