#include "io/ncu.h"

namespace bankscope::io {

tl::expected<Profile, std::string> importedReport(const std::string& /*path*/) {
  return tl::unexpected<std::string>(
      "an .ncu-rep file needs ncu, which a browser cannot run; export it with `ncu --import FILE --page raw --csv`, or "
      "open it in the desktop program");
}

}  // namespace bankscope::io
