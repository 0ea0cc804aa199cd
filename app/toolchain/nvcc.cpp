#include "toolchain/nvcc.h"

#include <QtGlobal>
#include <algorithm>

#include <fmt/format.h>

#include "gpu/cuda_instruction.h"
#include "toolchain/bytes.h"
#include "toolchain/headers.h"
#include "toolchain/messages.h"
#include "toolchain/unsaved_headers.h"

namespace bankscope::toolchain {
namespace {

/// The file that nvcc is given. It includes the script, which has a folder to itself so that it finds nothing else
/// there.
constexpr std::string_view mainFile = "bankscope-main.cu";
constexpr std::string_view scriptFile = "bankscope-text/bankscope-script.cu";

/// The script's folder, and then the include folders.
std::vector<std::filesystem::path> foldersOf(const NvccJob& job) {
  std::vector<std::filesystem::path> folders{job.scriptFolder};
  folders.insert(folders.end(), job.flags.includeFolders.begin(), job.flags.includeFolders.end());
  return folders;
}

std::string folderLink(std::size_t index) { return fmt::format("bankscope-folder-{}", index); }

/// Undoes the links in a name that a tool gives. It is empty for the files that are written here.
std::filesystem::path realPathOf(std::string_view name, const NvccJob& job) {
  if (name.ends_with(mainFile) || name.ends_with(scriptFile)) return {};
  const std::vector<std::filesystem::path> folders = foldersOf(job);
  for (std::size_t index = 0; index < folders.size(); ++index) {
    const std::string link = folderLink(index) + '/';
    if (const std::size_t at = name.find(link); at != std::string_view::npos)
      return folders[index] / name.substr(at + link.size());
  }
  return name;
}

std::filesystem::path absolutePathOf(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path.empty() ? "." : path, ignored);
}

/// Defines the function that a wrapped index expression calls. It issues the instruction that the probe would time.
std::string accessFunctionOf(const CompilerInput::Access& access) {
  std::string instructions;
  std::string calls;
  for (const Op op : access.ops) {
    instructions += instructionSource(op, access.bytes);
    for (int offset = 0; offset < (isLoadOrStore(op) ? access.elementBytes : 1); offset += access.bytes)
      calls += fmt::format("  keep({}::issue(address + {}));\n", instructionName(op, access.bytes), offset);
  }
  return fmt::format(
      "namespace bankscope {{\n{}extern __shared__ __align__(16) char a[];\n"
      "__device__ __forceinline__ void access(long long index) {{\n"
      "  const unsigned address = __cvta_generic_to_shared(a) + index * {};\n{}}}\n}}\n",
      instructions, access.elementBytes, calls);
}

std::string mainTextOf(const NvccJob& job) {
  std::string text = job.input.prelude;
  if (job.input.access) text += accessFunctionOf(*job.input.access);
  for (const std::filesystem::path& header : job.flags.firstHeaders)
    text += fmt::format("#include \"{}\"\n", absolutePathOf(header).string());
  text += fmt::format("#include \"{}\"\n", scriptFile);
  if (!job.instance.empty())
    text += fmt::format("__device__ const void* {} = (const void*)&{};\n", kernelMark, job.instance);
  return text;
}

std::vector<std::string> argumentsOf(const NvccJob& job, const std::string& target) {
  // The preprocessed text is kept for its list of headers. Asking nvcc for that list would preprocess twice.
  std::vector<std::string> arguments{"-cubin", "-lineinfo",  "-arch=" + target,
                                     "-keep",  "-Xcompiler", "-iquote," + folderLink(0)};
  for (std::size_t index = 1; index <= job.flags.includeFolders.size(); ++index)
    arguments.push_back("-I" + folderLink(index));
  arguments.insert(arguments.end(), job.flags.words.begin(), job.flags.words.end());
  arguments.insert(arguments.end(), {"-o", "bankscope.cubin", std::string(mainFile)});
  return arguments;
}

Result<void> prepare(const WorkFolder& folder, const NvccJob& job) {
  Result<void> done = folder.write(mainFile, mainTextOf(job));
  if (done) done = folder.write(scriptFile, job.input.text);
  Result<std::vector<std::filesystem::path>> folders = foldersOf(job);
  if (!job.unsavedHeaders.empty()) folders = mirrorWith(folder, job.unsavedHeaders, *folders);
  if (!folders) return tl::unexpected(folders.error());
  for (std::size_t index = 0; done && index < folders->size(); ++index)
    done = folder.link(folderLink(index), (*folders)[index]);
  return done;
}

std::optional<BuildFailure> failureOf(const ToolExit& exit, const NvccJob& job) {
  const auto numberOf = [&](std::string_view name, Sources& sources) {
    if (name.ends_with(scriptFile)) return *sources.script;
    // The lines of the PTX that nvcc made on the way mean nothing to the user.
    sources.files.push_back({name.ends_with(".ptx") ? "" : realPathOf(name, job).lexically_normal().string()});
    return static_cast<FileId>(sources.files.size() - 1);
  };
  for (const std::string& macro : job.fixedMacros) {
    if (auto redefined = redefinitionOf(macro, exit.messages, numberOf)) return redefined;
  }
  return exit.succeeded ? std::nullopt : std::optional(compileFailureOf(Tool::Nvcc, exit.messages, numberOf));
}

std::optional<std::vector<std::string>> filesEnteredBy(const WorkFolder& folder) {
  constexpr std::uintmax_t largest = std::uintmax_t{256} << 20;
  const Result<std::string> preprocessed = bytesOf(folder.path() / "bankscope-main.cpp1.ii", largest, "");
  return preprocessed ? std::optional(filesEnteredIn(*preprocessed)) : std::nullopt;
}

std::optional<HeaderStates> headerStatesOf(const std::optional<std::vector<std::string>>& entered, const NvccJob& job,
                                           std::filesystem::file_time_type start) {
  if (!entered) return std::nullopt;
  std::vector<std::filesystem::path> headers;
  for (const std::string& name : *entered) {
    if (const std::filesystem::path real = realPathOf(name, job); !real.empty())
      headers.push_back(absolutePathOf(real));
  }
  std::vector<std::filesystem::path> folders = foldersOf(job);
  std::ranges::transform(folders, folders.begin(), absolutePathOf);
  return statesOf(headers, folders, start);
}

}  // namespace

Result<Cubin> compiled(const Toolkit& toolkit, const NvccJob& job) {
  const Result<std::string> target = targetNameOf(job.arch);
  if (!target) return tl::unexpected(target.error());
  const std::vector<std::string> arguments = argumentsOf(job, *target);
  Result<Cache::Strings> key = toolkit.keyFor(Tool::Nvcc);
  if (!key) return tl::unexpected(key.error());
  key->insert(key->end(), {mainTextOf(job), job.input.text});
  for (const std::vector<std::string>* words : {&arguments, &job.fixedMacros})
    key->insert(key->end(), words->begin(), words->end());
  for (const std::filesystem::path& folder : foldersOf(job)) key->push_back(absolutePathOf(folder).string());
  for (const SourceFile& header : job.unsavedHeaders) key->insert(key->end(), {header.name, header.text});
  for (const char* variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "CPLUS_INCLUDE_PATH"})
    key->push_back(qgetenv(variable).toStdString());

  // An entry is the states of the headers, and then the cubin.
  std::optional<Cache::Strings> entry = toolkit.cache().find(*key);
  if (entry && areUnchanged(*entry)) return readCubin(std::move(entry->back()));

  const auto folder = WorkFolder::create();
  if (!folder) return tl::unexpected(folder.error());
  const auto start = std::filesystem::file_time_type::clock::now();
  const Result<ToolExit> exit =
      prepare(**folder, job).and_then([&] { return toolkit.run(Tool::Nvcc, **folder, arguments); });
  if (!exit) return tl::unexpected(exit.error());
  std::optional<BuildFailure> failed = failureOf(*exit, job);
  const std::optional<std::vector<std::string>> entered = filesEnteredBy(**folder);
  // Errors in the saved version of a header would mislead as much as its count.
  if (const Result<void> read = checkMirrorWasRead(**folder, job.unsavedHeaders, entered);
      !read && (entered || !failed))
    return tl::unexpected(read.error());
  if (failed) return tl::unexpected(std::move(*failed));
  Result<std::string> cubin = bytesOf((*folder)->path() / "bankscope.cubin", cubinBytesLimit, "nvcc's cubin");
  if (!cubin) return tl::unexpected(cubin.error());
  if (entry = headerStatesOf(entered, job, start); entry) {
    entry->push_back(*cubin);
    toolkit.cache().keep(*key, *entry);
  }
  return readCubin(std::move(*cubin));
}

void restoreFileNames(Sources& sources, const NvccJob& job) {
  for (FileId id = 0; id < sources.files.size(); ++id) {
    std::string& name = sources.files[id].name;
    if (name.ends_with(scriptFile)) sources.script = id;
    name = realPathOf(name, job).lexically_normal().string();
  }
}

}  // namespace bankscope::toolchain
