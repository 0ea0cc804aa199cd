#include "gpu/fault.h"

namespace bankscope {

QString paragraphOf(const GpuFault& fault) {
  const QString cause = QString::fromStdString(fault.cause);
  return cause.left(1).toUpper() + cause.mid(1) + ". " + QString::fromStdString(fault.advice);
}

}  // namespace bankscope
