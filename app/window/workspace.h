#pragma once

#include <QSplitter>

namespace bankscope {

class DetailsPanel;
class GpuActions;
class Measuring;
class PicturePanel;
class ScriptPanel;

/// The four panels, and how they share the window.
class Workspace : public QSplitter {
 public:
  Workspace(Measuring& measuring, GpuActions& gpuActions);

  ScriptPanel& script() const { return *script_; }
  DetailsPanel& details() const { return *details_; }
  PicturePanel& picture() const { return *picture_; }

  /// Leaves only the script and its sliders, above a picture as wide as the screen.
  void setPresenting(bool presenting);
  QAction& chartsAction() const { return *chartsWanted_; }
  void rememberLayout() const;

 private:
  void showWhatFits();

  ScriptPanel* script_;
  PicturePanel* picture_;
  QWidget* charts_;
  DetailsPanel* details_;
  QSplitter* left_;
  QSplitter* right_;
  QAction* chartsWanted_;
  /// While presenting, this holds the splitter's state to go back to. Otherwise it is empty.
  QByteArray usualState_;
};

}  // namespace bankscope
