#include <ostream>

#include <fmt/format.h>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/render/figure_flags.h"
#include "cli/script_input.h"
#include "figure/export/figure.h"
#include "gpu/saved.h"

namespace bankscope::cli {
namespace {

class RenderCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"--alt-text", "", "Print a description of the figure", turnsOn(altText_)});
    declareFigureFlags(flags, call_, given_);
    input_.declare(flags);
  }

  Needs needs() const override { return Needs::Fonts; }

  ExitStatus run(const Console& console) override {
    if (const std::optional<std::string> mistake = mistakeInCall()) return console.fail(*mistake);
    if (!given_.format) call_.page.format = formatOfPath(call_.output.value_or("")).value_or(Format::Png);

    const auto file = input_.read(console);
    if (file && file->carried) takeDefaultsFrom(*file->carried);
    FigureSource source{.analysis = std::make_shared<Analysis>(input_.analyze(file)), .options = input_.options()};
    // A sweep supplies its constant, without which the script may well have errors.
    const bool onlySweep = file && call_.subject.panels == std::vector{Panel::Sweep};
    const ExitStatus status = onlySweep ? ExitStatus::Done : exitStatusOf(source.analysis->outcome());
    if (!onlySweep) printDiagnostics(console.err, *source.analysis);
    if (status == ExitStatus::Failed) return status;
    if (const auto read = readOtherFiles(source); !read) return console.fail(read.error());

    const auto content = gatherFigure(source, call_.subject);
    if (!content) {
      const bool forItsBug = status == ExitStatus::AtFault && source.analysis->trace.requests.empty();
      return console.fail(content.error(), forItsBug ? status : ExitStatus::Failed);
    }
    if (call_.measured && !content->showsMeasurements()) {
      return console.fail(
          fmt::format("'{}' holds no measurement of the requests that this figure plots", *call_.measured));
    }
    const ExitStatus written = write(Figure(*content, call_.style, call_.page), console);
    return written == ExitStatus::Done ? status : written;
  }

 private:
  std::optional<std::string> mistakeInCall() const {
    const FigureSubject& subject = call_.subject;
    if (!call_.output && !call_.frames && !altText_) return "nowhere to write: give -o OUT or --frames DIR";
    if (call_.output && call_.output != "-" && !given_.format && !formatOfPath(*call_.output)) {
      return fmt::format("'{}' does not end in .png, .svg or .pdf", *call_.output);
    }
    if (call_.output == "-" && altText_) return "--alt-text and -o - would both go to standard output";
    if (subject.request.line && subject.request.site) return "give --line or --site, not both";
    if (subject.fix && (call_.after || subject.change))
      return "--fix makes the after itself: leave out --after and --change";
    const bool sweep = std::ranges::find(subject.panels, Panel::Sweep) != subject.panels.end();
    if (sweep != subject.variation.has_value()) return "--view sweep and --vary NAME=FROM..TO go together";
    return std::nullopt;
  }

  /// A picture is drawn again as it was, unless the flags say otherwise.
  void takeDefaultsFrom(const Carried& carried) {
    if (!given_.view) call_.subject.panels = {panelOf(carried.view)};
    const bool sameScript = input_.options().settings.empty() && input_.options().definitions.empty();
    if (sameScript && hasView(call_.subject.panels) && call_.subject.request == RequestChoice{}) {
      call_.subject.request = carried.request;
    }
  }

  tl::expected<void, std::string> readOtherFiles(FigureSource& source) const {
    const auto unreadable = [](const ReadFailure& failure) {
      return tl::unexpected(fmt::format("{}: {}", failure.name, failure.message));
    };
    if (call_.after) {
      const auto after = readScript(*call_.after);
      if (!after) return unreadable(after.error());
      source.after = after->script;
    }
    if (call_.measured) {
      const auto file = readText(*call_.measured);
      if (!file) return unreadable(file.error());
      auto measurements = savedMeasurementsIn(file->text);
      if (!measurements) return unreadable({file->name, measurements.error()});
      source.measurements = std::move(*measurements);
    }
    return {};
  }

  ExitStatus write(const Figure& figure, const Console& console) const {
    if (call_.frames) {
      if (const auto frames = figure.writeFrames(QString::fromStdString(*call_.frames)); !frames) {
        return console.fail(frames.error());
      }
    }
    if (call_.output) {
      const auto bytes = figure.bytes();
      const ExitStatus status =
          bytes ? console.write(*call_.output, bytes->toStdString()) : console.fail(bytes.error());
      if (status != ExitStatus::Done) return status;
    }
    if (altText_) console.out << figure.altText().toStdString() << '\n';
    return ExitStatus::Done;
  }

  ScriptInput input_;
  FigureCall call_;
  GivenFlags given_;
  bool altText_ = false;
};

}  // namespace

std::unique_ptr<Command> makeRenderCommand() { return std::make_unique<RenderCommand>(); }

}  // namespace bankscope::cli
