#pragma once

#include <QObject>

#include "explore/sweep/kernel_template.h"
#include "window/session.h"

namespace bankscope {

/// Keeps the template parameters of a session's kernel up to date, in the background.
class TemplateFinder : public QObject {
  Q_OBJECT

 public:
  /// The sliders and the sweep share one finder, which belongs to the session and is made when it is first wanted.
  static TemplateFinder& of(Session& session);

  /// It may be of an earlier text while `isBusy()`.
  const KernelTemplate& kernel() const { return kernel_; }
  bool isBusy() const { return worker_.isBusy() || session_.quick() != read_.lock(); }
  /// Gives a constant, a template parameter or an argument a value, as one edit of the session.
  void set(const std::string& name, std::int64_t value);

 signals:
  /// Emitted when a search in the background has ended.
  void found();

 private:
  explicit TemplateFinder(Session& session);

  void follow();

  Session& session_;
  KernelTemplate kernel_;
  /// Each step of a drag edits the text as it was when the drag began, and needs that text's kernel.
  std::optional<KernelTemplate> beforeGesture_;
  std::weak_ptr<const Analysis> read_;
  Worker worker_;
};

}  // namespace bankscope
