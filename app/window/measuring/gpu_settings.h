#pragma once

#include <QString>

namespace bankscope {

/// Which GPU the window uses. It comes from the user's flag or preferences alone, never from a document.
struct GpuSettings {
  /// Empty for this machine's probe.
  QString command;
  int device = 0;

  static GpuSettings load();
  void save() const;

  bool operator==(const GpuSettings&) const = default;
};

}  // namespace bankscope
