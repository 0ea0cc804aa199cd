#pragma once

#include <cstdint>
#include <memory>

class QCoreApplication;

namespace bankscope::cli {

/// The Qt application that must exist while a command runs. None needs a display.
enum class Needs : std::uint8_t { Nothing, EventLoop, Fonts };

/// None if the command needs none, or runs inside one already.
std::unique_ptr<QCoreApplication> applicationFor(Needs needs);

}  // namespace bankscope::cli
