#pragma once

#include <QString>

class QWidget;

// Saves and opens the files with which a script is measured on another machine. Each function reports its outcome to
// the user, with any message box over `window`.

namespace bankscope {

class Measuring;
class Session;

/// These three ask the user for the path.
void exportTimingProgram(Session& session, QWidget& window);
void saveMeasurements(Measuring& measuring, QWidget& window);
void chooseAndOpenMeasurements(Measuring& measuring, QWidget& window);

void openMeasurements(Measuring& measuring, QWidget& window, const QString& path);

}  // namespace bankscope
