#include "cli/submissions.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "io/files.h"

namespace bankscope::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostSubmittedFiles = 20'000;

struct SubmittedFile {
  fs::path path;
  /// The folder that holds all of one student's files. It is empty for a file that was handed in alone.
  fs::path student;
  bool isNamed = false;
  bool hasKernel = false;
  Grade grade;
};

/// Editors and archivers leave these behind.
bool isLitter(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.starts_with('.') || name.ends_with('~') || name == "__MACOSX" || name == "Thumbs.db" ||
         name == "desktop.ini";
}

std::optional<std::string> addFolder(std::vector<SubmittedFile>& files, const fs::path& folder,
                                     const fs::path& reference) {
  const std::size_t first = files.size();
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end && !error; entry.increment(error)) {
    std::error_code ignored;
    if (isLitter(entry->path())) {
      entry.disable_recursion_pending();
    } else if ((entry->is_symlink(ignored) || !entry->is_directory(ignored)) &&
               !fs::equivalent(entry->path(), reference, ignored)) {
      files.push_back({entry->path().lexically_normal(),
                       entry.depth() > 0 ? folder / *entry->path().lexically_relative(folder).begin() : fs::path()});
    }
    if (files.size() > mostSubmittedFiles)
      return fmt::format("there are more files than the limit of {}", mostSubmittedFiles);
  }
  if (error) return folder.string() + ": " + error.message();
  std::ranges::sort(std::span(files).subspan(first), {}, &SubmittedFile::path);
  return std::nullopt;
}

void gradeFile(SubmittedFile& file, const Reference& reference, std::int64_t mostConflicts) {
  // A link could hand in someone else's work, and reading a pipe would never end.
  if (std::error_code error; !file.isNamed && !fs::is_regular_file(fs::symlink_status(file.path, error))) {
    file.grade.reason = "it is not a plain file";
    return;
  }
  auto text = io::readText(file.path.string());
  file.hasKernel = text ? text->text.find("__global__") != std::string::npos : file.path.extension() == ".cu";
  if (text) {
    file.grade = reference.grade(std::move(*text), mostConflicts);
  } else {
    file.grade.reason = text.error().message;
  }
  file.hasKernel |= file.grade.counts.has_value();
}

fs::path canonicalOf(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(path, ignored);
}

}  // namespace

tl::expected<std::vector<GradedFile>, std::string> gradeAll(std::span<const std::string> paths,
                                                            const Reference& reference,
                                                            const std::string& referencePath,
                                                            std::int64_t mostConflicts) {
  std::vector<SubmittedFile> files;
  for (const std::string& path : paths) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) {
      files.push_back({.path = path, .isNamed = true});
    } else if (std::optional<std::string> error = addFolder(files, path, referencePath)) {
      return tl::unexpected(std::move(*error));
    }
  }
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> workers(std::max(std::thread::hardware_concurrency(), 1U));
  for (std::jthread& worker : workers) {
    worker = std::jthread([&] {
      for (std::size_t at = next++; at < files.size(); at = next++) gradeFile(files[at], reference, mostConflicts);
    });
  }
  workers.clear();

  // A header is known by its student too, so that nobody can take another's row away by including that file.
  std::set<std::pair<fs::path, fs::path>> headers;
  std::set<fs::path> studentsWithKernel;
  for (const SubmittedFile& file : files) {
    for (const std::string& header : file.grade.headers) {
      if (canonicalOf(header) != canonicalOf(file.path)) headers.emplace(file.student, canonicalOf(header));
    }
    if (file.hasKernel && !file.student.empty()) studentsWithKernel.insert(file.student);
  }
  std::vector<GradedFile> rows;
  for (SubmittedFile& file : files) {
    const bool isIncluded = headers.contains({file.student, canonicalOf(file.path)});
    const bool isPart = isIncluded && (!file.student.empty() || file.path.extension() != ".cu");
    if (file.isNamed || !(isPart || (!file.hasKernel && studentsWithKernel.contains(file.student))))
      rows.push_back({file.path.string(), std::move(file.grade)});
  }
  return rows;
}

}  // namespace bankscope::cli
