#include "cli/submissions.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <map>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "io/deep_stack.h"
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
      continue;
    }
    const bool isFolder = !entry->is_symlink(ignored) && entry->is_directory(ignored);
    // A student's empty folder gets a row too.
    if (isFolder ? entry.depth() == 0 && fs::is_empty(entry->path(), ignored)
                 : !fs::equivalent(entry->path(), reference, ignored)) {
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

bool isHeader(const fs::path& path) {
  return std::ranges::count(std::array{".h", ".hh", ".hpp", ".cuh", ".inl"}, path.extension()) > 0;
}

fs::path canonicalOf(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(path, ignored);
}

/// A student's build would name the folders of the student's own headers.
std::vector<fs::path> headerFoldersOf(const fs::path& student, std::span<const SubmittedFile> files) {
  constexpr std::size_t most = 16;
  std::set<fs::path> folders;
  for (const SubmittedFile& file : student.empty() ? files.first(0) : files) {
    if (isHeader(file.path) && file.student == student && folders.size() < most)
      folders.insert(file.path.parent_path());
  }
  return {folders.begin(), folders.end()};
}

Grade gradeOf(const SubmittedFile& file, std::span<const SubmittedFile> files, const Reference& reference,
              std::int64_t mostConflicts) {
  // A link could hand in someone else's work, and reading a pipe would never end.
  std::error_code ignored;
  if (const fs::file_status status = fs::symlink_status(file.path, ignored);
      !file.isNamed && !fs::is_regular_file(status))
    return {.reason = fs::is_directory(status) ? "the folder is empty" : "it is not a plain file", .hasKernel = false};
  auto text = io::readText(file.path.string());
  if (!text) return {.reason = text.error().message, .hasKernel = file.path.extension() == ".cu"};
  return reference.grade({std::move(*text), headerFoldersOf(file.student, files)}, mostConflicts);
}

/// Marks each file that takes a kernel from the reference or from another student, and returns the files that are only
/// their owners' headers.
std::set<const SubmittedFile*> followIncludes(std::span<SubmittedFile> files, const fs::path& reference) {
  std::map<fs::path, const SubmittedFile*> fileAt;
  for (const SubmittedFile& file : files) fileAt.emplace(canonicalOf(file.path), &file);
  std::set<const SubmittedFile*> parts;
  for (SubmittedFile& file : files) {
    for (const std::string& header : file.grade.headers) {
      const auto found = fileAt.find(canonicalOf(header));
      const SubmittedFile* other = found != fileAt.end() && found->second != &file ? found->second : nullptr;
      const bool isOwn =
          other != nullptr && other->student == file.student && (!file.student.empty() || isHeader(other->path));
      // Of files that include each other, the first keeps its row.
      if (isOwn && !parts.contains(&file)) parts.insert(other);
      const bool isBorrowed =
          canonicalOf(header) == reference || (other != nullptr && !isOwn && other->grade.hasKernel);
      if (!isBorrowed || file.grade.verdict <= Verdict::NotAnalysed) continue;
      file.grade.verdict = Verdict::NotAnalysed;
      file.grade.reason = fmt::format("it includes {}, which is not its own", fs::path(header).filename().string());
    }
  }
  return parts;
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
  io::runOnDeepStacks(std::thread::hardware_concurrency(), [&] {
    for (std::size_t at = next++; at < files.size(); at = next++)
      files[at].grade = gradeOf(files[at], files, reference, mostConflicts);
  });

  const std::set<const SubmittedFile*> parts = followIncludes(files, canonicalOf(referencePath));
  std::set<fs::path> studentsWithKernel;
  for (const SubmittedFile& file : files) {
    if (file.grade.hasKernel && !file.student.empty() && !parts.contains(&file))
      studentsWithKernel.insert(file.student);
  }
  std::vector<GradedFile> rows;
  for (SubmittedFile& file : files) {
    const bool isExtra = parts.contains(&file) || (!file.grade.hasKernel && studentsWithKernel.contains(file.student));
    if (file.isNamed || !isExtra) rows.push_back({file.path.string(), std::move(file.grade)});
  }
  return rows;
}

}  // namespace bankscope::cli
