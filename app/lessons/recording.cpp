#include "lessons/recording.h"

#include <QFile>

#include "gpu/saved_measurements.h"

namespace bankscope {

std::vector<Measurement> recordingOf(const QString& lesson) {
  QFile file(":/measurements/" + lesson + ".json");
  if (!file.open(QIODevice::ReadOnly)) return {};
  return savedMeasurementsIn(file.readAll().toStdString()).value();
}

}  // namespace bankscope
