#include "io/link.h"

#include <ostream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.h"
#include "cli/script_input.h"
#include "edit/settings.h"
#include "figure/export/subject.h"
#include "lessons/catalogue.h"

namespace bankscope::cli {
namespace {

class LinkCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    const std::vector<std::string> views(panelNames.begin(), panelNames.begin() + static_cast<int>(Panel::Cost));
    const Setter setView = [this, views](const std::string& text) {
      return indexAmong(text, views).map([this](std::size_t index) { view_ = static_cast<ViewKind>(index); });
    };
    flags = {{"--base", "URL", "The address of the page that `./bootstrap web` made", textInto(base_)},
             {"--view", "V", fmt::format("{}", fmt::join(views, ", ")), setView},
             {"--line", "N", "Choose among the accesses on this line", integerInto(request_.line, 1)},
             {"--site", "N", "Choose this site of the report, from 0", integerInto(request_.site)},
             {"--warp", "W", "Choose this warp, from 0", integerInto(request_.warp)},
             {"--step", "K", "Choose this one of a site's requests in a warp, from 0", integerInto(request_.step)},
             {"--lesson", "NAME", "Name a built-in lesson, in place of a script", lessonOf(Source::Lessons)},
             {"--exercise", "NAME", "Name a built-in exercise", lessonOf(Source::Exercises)},
             {"--course", "NAME", "Name a lesson in the folder beside the page", lessonOf(Source::Course)}};
    input_.declareForSource(flags);
  }

  ExitStatus run(const Console& console) override {
    if (!base_) return console.fail("give the page's address with --base (see bankscope link --help)");
    if (lesson_ && input_.isGiven()) return console.fail("give a script or a lesson, and not both");
    const auto address = (lesson_ ? linkToLesson() : linkToScript(console)).and_then([this](const io::Link& link) {
      return io::addressOf(link, *base_);
    });
    if (!address) return console.fail(address.error());
    console.out << *address << '\n';
    return ExitStatus::Done;
  }

 private:
  using Source = io::LinkedLesson::Source;

  Setter lessonOf(Source source) {
    return [this, source](const std::string& name) -> SetResult {
      lesson_ = {source, lessonNameOf(name)};
      return {};
    };
  }

  tl::expected<io::Link, std::string> linkToLesson() const {
    const bool isExercise = lesson_->source == Source::Exercises;
    const std::vector<Lesson>& known = isExercise ? builtInExercises() : builtInLessons();
    if (lesson_->source == Source::Course || std::ranges::count(known, lesson_->name, &Lesson::name) > 0)
      return io::Link{.lesson = lesson_, .view = view_, .request = request_};
    return tl::unexpected(fmt::format("there is no {} '{}'; 'bankscope lessons{}' lists them",
                                      isExercise ? "exercise" : "lesson", lesson_->name,
                                      isExercise ? " --exercises" : ""));
  }

  tl::expected<io::Link, std::string> linkToScript(const Console& console) const {
    if (input_.isMachineCode()) return tl::unexpected<std::string>("a link cannot hold machine code");
    const auto file = input_.read(console);
    if (!file) return tl::unexpected(file.error().name + ": " + file.error().message);
    const Analysis analysis = input_.analyze(file);
    const std::string& text = analysis.script.text;
    io::Link link{.script = applyEdits(text, adoptOptions(text, analysis.outline, input_.options())),
                  .view = view_.value_or(file->embedded ? file->embedded->view() : ViewKind::Wavefronts),
                  .request = file->embedded && request_.isOpen() ? file->embedded->subject.request : request_};
    if (!request_.isOpen()) {
      // The settings that were written into the script may have moved its lines.
      const auto request = costliestRequest(analysis, request_);
      if (!request) return tl::unexpected(request.error());
      link.request = shortestChoiceOf(analysis, request_.reading, *request);
    }
    if (io::namesOtherFiles(analysis))
      console.warn("the link holds the script, but not the headers or data files that it names");
    if (analysis.outcome() == Outcome::Broken) console.warn("the script has an error, which the link will show");
    return link;
  }

  ScriptInput input_;
  std::optional<std::string> base_;
  std::optional<ViewKind> view_;
  RequestChoice request_;
  std::optional<io::LinkedLesson> lesson_;
};

}  // namespace

std::unique_ptr<Command> makeLinkCommand() { return std::make_unique<LinkCommand>(); }

}  // namespace bankscope::cli
