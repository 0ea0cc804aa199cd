#pragma once

#include <QSplitter>
#include <map>
#include <optional>

class QStackedWidget;

namespace bankscope {

class ChartsPanel;
class DetailsPanel;
class GpuActions;
class Measuring;
class PicturePanel;
class ProfilePanel;
class ScriptPanel;
class Session;

/// The panels, and how they share the window.
class Workspace : public QSplitter {
 public:
  Workspace(Measuring& measuring, GpuActions& gpuActions);

  ScriptPanel& script() const { return *script_; }
  DetailsPanel& details() const { return *details_; }
  PicturePanel& picture() const { return *picture_; }
  ProfilePanel& profile() const { return *profile_; }

  enum class LessonPlace : std::uint8_t { Beside, Tab };
  void setLessonPlace(std::optional<LessonPlace> place);
  /// Takes over a widget that stands in the picture's place while everything is withheld.
  void setQuestion(QWidget* question);
  /// Leaves only the script with its sliders, and the picture beside it.
  void setPresenting(bool presenting);
  /// Shows or hides the panel under the picture.
  QAction& chartsAction() const { return *lowerWanted_; }
  void rememberLayout();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  enum class Layout : std::uint8_t {
    /// A short script has the tabs under it, and the picture has the charts under it.
    Short,
    /// The same in less room, beside a lesson's text.
    Lesson,
    /// The editor has the whole height. The picture has the tabs under it, and the charts are one of them.
    Tall,
  };

  void followForm();
  Layout shortLayout() const { return lessonPlace_ == LessonPlace::Beside ? Layout::Lesson : Layout::Short; }
  void arrange(Layout layout);
  /// The splitters that the present layout uses, each with its name in the preferences.
  std::map<QString, QSplitter*> namedSplitters();
  void restoreSizes();
  void keepSizes();
  void fitEditor();
  QWidget& lowerPanel() const;
  void showLowerPanel();
  /// Brings a tab of `details()` to the front, and shows that panel if it was hidden.
  void showTab(QWidget* page);
  void makeRoomForArray();
  void showWhatFits();
  bool isPresenting() const { return !usualState_.isEmpty(); }

  Session& session_;
  ScriptPanel* script_;
  PicturePanel* picture_;
  ChartsPanel* charts_;
  DetailsPanel* details_;
  ProfilePanel* profile_;
  /// It holds the picture, or the question in its place.
  QStackedWidget* stage_;
  QSplitter* left_;
  QSplitter* right_;
  QAction* lowerWanted_;
  Layout layout_ = Layout::Short;
  /// Set until a new document's first analysis.
  bool isNewDocument_ = true;
  /// The states of the splitters of both layouts, as this window last had them.
  std::map<QString, QByteArray> states_;
  /// Until the user drags its edge, the tall editor is kept as wide as its lines need.
  bool fitsEditor_;
  std::optional<LessonPlace> lessonPlace_;
  bool madeRoomForArray_ = false;
  /// While presenting, this holds the splitter's state to go back to. Otherwise it is empty.
  QByteArray usualState_;
};

}  // namespace bankscope
