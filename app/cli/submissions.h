#pragma once

#include <span>
#include <string>
#include <vector>

#include "grading/grade.h"

namespace bankscope::cli {

struct GradedFile {
  std::string path;
  Grade grade;
};

/// Grades each of these files, and each file under these folders, on all cores. A file that only comes with a
/// submission gets no row: a header that it includes, or a file without a kernel in the same student's folder.
tl::expected<std::vector<GradedFile>, std::string> gradeAll(std::span<const std::string> paths,
                                                            const Reference& reference,
                                                            const std::string& referencePath,
                                                            std::int64_t mostConflicts);

}  // namespace bankscope::cli
