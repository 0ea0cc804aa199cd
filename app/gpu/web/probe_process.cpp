#include "gpu/probe_process.h"

namespace bankscope {

GpuResult<std::unique_ptr<ProbeProcess>> startProbe(const QString& /*command*/) {
  return tl::unexpected(GpuFault{"No GPU in a browser", "a web page cannot run CUDA",
                                 "Export a program that times these requests wherever nvcc and a GPU are, or open this "
                                 "script in the desktop program."});
}

}  // namespace bankscope
