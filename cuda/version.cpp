#include "version.h"

namespace bankscope {

std::string_view releaseVersion() { return BANKSCOPE_VERSION; }

}  // namespace bankscope
