#pragma once

#include <memory>

#include "server.h"

namespace bankscope::probe {

/// The GPUs that NVIDIA's driver offers. Nothing touches the driver before the first question.
std::unique_ptr<Gpus> cudaGpus();

}  // namespace bankscope::probe
