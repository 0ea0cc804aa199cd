#pragma once

#include <QObject>

#include "window/session.h"

namespace bankscope {

/// Chooses the view that a document opens on: the timeline for a kernel, and a view of one request for anything else.
/// A lesson, a figure and a link name their own.
class FirstView : public QObject {
 public:
  FirstView(Session& session, QObject* parent);

 private:
  void followAnalysis();

  Session& session_;
  /// The document has not had its first analysis, and nobody has chosen a view for it.
  bool isOpening_ = false;
  bool choseTimeline_ = false;
};

}  // namespace bankscope
