#pragma once

#include <QString>

class QWidget;

// The files that take measuring to another machine and back. Each function says how it went, over `window`.

namespace bankscope {

class Measuring;
class Session;

/// These ask for the path.
void exportTimingProgram(Session& session, QWidget& window);
void saveMeasurements(Measuring& measuring, QWidget& window);
void chooseAndOpenMeasurements(Measuring& measuring, QWidget& window);

void openMeasurements(Measuring& measuring, QWidget& window, const QString& path);

}  // namespace bankscope
