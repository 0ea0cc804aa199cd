#include <QCoreApplication>
#include <iostream>

#include "figure/export/output_file.h"
#include "gpu/measure.h"
#include "gpu/saved_measurements.h"
#include "gpu/support/plans.h"
#include "lessons/catalogue.h"
#include "replay/wording.h"

namespace bankscope {
namespace {

tl::expected<void, std::string> record(const Lesson& lesson, Probe& probe, const QString& folder) {
  const std::vector<ReplayPlan> plans = test::plansToRecord(lesson);
  if (plans.empty()) return {};
  std::vector<const ReplayPlan*> pointers(plans.size());
  std::ranges::transform(plans, pointers.begin(), [](const ReplayPlan& plan) { return &plan; });
  const auto measurements = measurePlans({.probe = probe}, pointers);
  if (!measurements) return tl::unexpected(measurements.error().cause);
  std::cout << lesson.name << ": " << plans.size() << " scripts " << provenanceOf(measurements->front().provenance)
            << '\n';
  return writeOutput(folder.toStdString() + '/' + lesson.name + ".json", savedText(*measurements));
}

}  // namespace
}  // namespace bankscope

/// Measures the built-in lessons on this machine's GPU.
int main(int argc, char** argv) try {
  const QCoreApplication application(argc, argv);
  if (argc != 2) throw std::invalid_argument("usage: record-lessons FOLDER");
  bankscope::Probe probe;
  for (const bankscope::Lesson& lesson : bankscope::builtInLessons()) {
    const auto recorded = bankscope::record(lesson, probe, QCoreApplication::arguments()[1]);
    if (!recorded) throw std::runtime_error(recorded.error());
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
