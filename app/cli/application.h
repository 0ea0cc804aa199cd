#pragma once

#include <cstdint>
#include <memory>

class QCoreApplication;

namespace bankscope::cli {

/// The Qt application that must exist while a command runs. None needs a display.
enum class QtApplication : std::uint8_t { None, Core, Widgets };

/// None if the command needs none, or runs inside one already.
std::unique_ptr<QCoreApplication> applicationFor(QtApplication kind);

}  // namespace bankscope::cli
