#include "explore/fix/headers.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "edit/text_edit.h"
#include "edit/tokens.h"
#include "explore/fix/proof.h"
#include "explore/fix/structs.h"
#include "explore/fix/summary.h"
#include "explore/fix/target.h"

namespace bankscope::fixing {
namespace {

/// `#pragma once` does not know a pasted copy for the header, so a later `#include` of it is made a comment with this.
constexpr std::string_view pastedAbove = "// Pasted in above: ";

bool isReadOnce(std::string_view text) {
  const Tokens tokens(text);
  return std::ranges::any_of(tokens.find("once"), [&](int word) { return tokens.directiveOf(word) == word - 2; });
}

struct Inclusion {
  FileId header = 0;
  /// The directive's line, with its ending.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

std::optional<FileId> headerSpelled(const Sources& sources, FileId includer, const std::string& spelled) {
  const std::filesystem::path folder = std::filesystem::path(sources.files[includer].name).parent_path();
  auto found = std::ranges::find(sources.files, (folder / spelled).lexically_normal().string(), &SourceFile::name);
  if (found == sources.files.end())
    found =
        std::ranges::find_if(sources.files, [&](const SourceFile& each) { return each.name.ends_with('/' + spelled); });
  return found != sources.files.end() ? std::optional<FileId>(found - sources.files.begin()) : std::nullopt;
}

std::vector<Inclusion> inclusionsIn(const Sources& sources, FileId file) {
  const std::string_view text = sources.files[file].text;
  const Tokens tokens(text);
  std::vector<Inclusion> all;
  for (const int word : tokens.find("include")) {
    if (tokens.directiveOf(word) != word - 1) continue;
    const std::uint32_t at = tokens[word].range.end;
    const std::string_view rest = trimmed(text.substr(at, lineEndAt(text, at) - at));
    if (rest.empty()) continue;
    const std::string spelled(rest.substr(1, rest.find_first_of("\">", 1) - 1));
    if (const std::optional<FileId> header = headerSpelled(sources, file, spelled))
      all.push_back({*header, lineStartAt(text, at), nextLineAt(text, at)});
  }
  return all;
}

/// Marks the headers that must change, and those that lead to them.
std::vector<bool> wantedHeadersOf(const Analysis& analysis) {
  const Trace& trace = analysis.written.trace;
  std::vector<bool> wanted(trace.sources.files.size());
  const auto want = [&](std::optional<FileId> file) {
    if (!file || trace.sources.isScript(file) || wanted[*file]) return false;
    return static_cast<bool>(wanted[*file] = true);
  };
  bool grows = false;
  std::vector<std::string_view> structs;
  for (const Target& target : targetsOf(analysis)) {
    if (!hasConflicts(analysis, target)) continue;
    grows |= want(trace.arrays[target.array].declaration.file);
    for (const SiteId site : target.sites) grows |= want(trace.sites[site].location.file);
    if (!target.member.empty()) structs.push_back(trace.arrays[target.array].elementType);
  }
  for (FileId file = 0; file < wanted.size() && !structs.empty(); ++file) {
    const Tokens tokens(trace.sources.files[file].text);
    if (std::ranges::any_of(structs, [&](std::string_view type) { return membersOf(tokens, type).has_value(); }))
      grows |= want(file);
  }
  const auto isWanted = [&](const Inclusion& each) -> bool { return wanted[each.header]; };
  while (std::exchange(grows, false)) {
    for (FileId file = 0; file < wanted.size(); ++file)
      grows |= !wanted[file] && std::ranges::any_of(inclusionsIn(trace.sources, file), isWanted) && want(file);
  }
  return wanted;
}

int linesBefore(std::string_view text, std::size_t offset) {
  return lineColumnAt(text, static_cast<std::uint32_t>(offset)).line - 1;
}

}  // namespace

Analyzer lookingIn(std::span<const std::filesystem::path> folders, Analyzer analyzer) {
  std::vector<std::filesystem::path>& all = analyzer.options.includeFolders;
  all.insert(all.begin(), folders.begin(), folders.end());
  return analyzer;
}

std::optional<PastedScript> PastedScript::of(const Analysis& analysis, const Analyzer& analyzer,
                                             const std::stop_token& stop) {
  const Sources& sources = analysis.written.trace.sources;
  if (sources.files.size() < 2 || analysis.outcome() == Outcome::Broken) return std::nullopt;
  std::vector<bool> wanted = wantedHeadersOf(analysis);
  PastedScript pasted;
  pasted.script_ = analysis.script;
  const std::string text = pasted.paste(sources, *sources.script, wanted);
  if (pasted.headers_.empty()) return std::nullopt;
  pasted.analyzer_ = lookingIn(pasted.folders_, analyzer.withBlockOf(analysis));
  pasted.analysis_ = pasted.analyzer_({analysis.script.name, text}, stop);
  if (whyNotEquivalent(analysis, pasted.analysis_)) return std::nullopt;
  return pasted;
}

std::string PastedScript::paste(const Sources& sources, FileId file, std::vector<bool>& wanted) {
  const std::string_view text = sources.files[file].text;
  const std::string_view ending = lineEndingOf(text);
  Edits edits;
  for (const Inclusion& inclusion : inclusionsIn(sources, file)) {
    const SourceFile& included = sources.files[inclusion.header];
    const bool isPasted =
        std::ranges::any_of(headers_, [&](const Header& each) { return each.file.name == included.name; });
    if (isPasted && isReadOnce(included.text)) edits.push_back(inserting(inclusion.begin, std::string(pastedAbove)));
    if (!wanted[inclusion.header]) continue;
    wanted[inclusion.header] = false;
    const std::string inner = paste(sources, inclusion.header, wanted);
    const std::filesystem::path path = sources.files[inclusion.header].name;
    const std::string name = fmt::format("header {}, {}", headers_.size() + 1, path.filename().string());
    // The blank line keeps a helper that is put above the header's first function inside the header.
    const Header& header = headers_.emplace_back(Header{
        sources.files[inclusion.header], std::string(text.substr(inclusion.begin, inclusion.end - inclusion.begin)),
        fmt::format("// The start of {0}.{1}{1}", name, ending),
        fmt::format("{1}// The end of {0}.{1}", name, ending)});
    folders_.push_back(path.has_parent_path() ? path.parent_path() : ".");
    edits.push_back({inclusion.begin, inclusion.end,
                     fmt::format("{}{}{}", header.opening, withoutByteOrderMark(inner), header.closing)});
  }
  return applyEdits(text, edits);
}

std::optional<std::vector<FileEdit>> PastedScript::cutApart(std::string text) const {
  for (std::size_t at = 0; (at = text.find(pastedAbove, at)) != std::string::npos;) text.erase(at, pastedAbove.size());
  std::vector<FileEdit> files;
  for (const Header& header : headers_) {
    const std::size_t opening = text.find(header.opening);
    const std::size_t closing = text.find(header.closing, opening);
    if (closing == std::string::npos) return std::nullopt;
    const std::size_t begin = opening + header.opening.size();
    std::string own(header.file.text.starts_with(byteOrderMark) ? byteOrderMark : "");
    own += text.substr(begin, closing - begin);
    if (own != header.file.text) files.push_back({header.file, std::move(own)});
    text.replace(opening, closing + header.closing.size() - opening, header.directive);
  }
  if (text != script_.text) files.insert(files.begin(), {script_, std::move(text)});
  return files;
}

std::string PastedScript::lineNameOf(int line) const {
  std::string text = analysis_.script.text;
  for (const Header& header : headers_) {
    const std::size_t opening = text.find(header.opening);
    const std::size_t end = text.find(header.closing, opening) + header.closing.size();
    const int first = linesBefore(text, opening + header.opening.size());
    const int last = linesBefore(text, end);
    if (line > first && line <= last)
      return fmt::format("line {} of {}", line - first, std::filesystem::path(header.file.name).filename().string());
    if (line > last) line -= last - linesBefore(text, opening) - 1;
    text.replace(opening, end - opening, header.directive);
  }
  return fmt::format("line {}", line);
}

std::string PastedScript::withOwnLines(std::string_view sentence) const {
  constexpr std::string_view word = " line ";
  std::string result;
  for (std::size_t at = 0; (at = sentence.find(word)) != std::string_view::npos;) {
    result += sentence.substr(0, at + 1);
    sentence.remove_prefix(at + word.size());
    int line = 0;
    const std::size_t digits =
        std::from_chars(sentence.data(), sentence.data() + sentence.size(), line).ptr - sentence.data();
    const bool isOfPastedText = digits > 0 && !sentence.substr(digits).starts_with(" of ");
    result += isOfPastedText ? lineNameOf(line) : word.substr(1);
    if (isOfPastedText) sentence.remove_prefix(digits);
  }
  return result += sentence;
}

FixSearch PastedScript::inOwnFiles(FixSearch search) const {
  const auto changesHeader = [&](const Fix& fix) { return fix.files.back().before.name != script_.name; };
  for (Fix& fix : search.fixes) {
    fix.files = cutApart(fix.text).value_or(std::vector<FileEdit>());
    fix.headerFolders = folders_;
    if (fix.files.empty()) search.dropped.push_back({titleOf(fix), "its edit does not fall inside the files"});
    // With no header changed, none need stand in the script.
    if (fix.files.size() == 1 && !changesHeader(fix)) fix.text = fix.files.front().after;
  }
  std::erase_if(search.fixes, [](const Fix& fix) { return fix.files.empty(); });
  for (Advice& advice : search.advice) advice.reason = withOwnLines(advice.reason);
  if (std::ranges::any_of(search.fixes, changesHeader))
    search.note += " Other files that include a changed header were not looked at.";
  return search;
}

}  // namespace bankscope::fixing
