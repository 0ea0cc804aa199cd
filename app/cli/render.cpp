#include <ostream>

#include <fmt/format.h>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/figure_flags.h"
#include "cli/script_input.h"
#include "figure/export/figure.h"
#include "figure/export/output_file.h"
#include "pipeline/analyze.h"

namespace bankscope::cli {
namespace {

class RenderCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"--alt-text", "", "Print a description of the figure", turnsOn(altText_)});
    declareFigureFlags(flags, call_, given_);
    input_.declare(flags);
  }

  QtApplication qtApplication() const override { return QtApplication::Widgets; }

  ExitStatus run(const Console& console) override {
    if (!given_.format) call_.page.format = formatOfPath(call_.output.value_or("")).value_or(Format::Png);
    call_.subject.animated = call_.page.format == Format::Gif;
    if (const std::optional<std::string> mistake = mistakeInOutput()) return console.fail(*mistake);

    const auto file = input_.read(console);
    if (file && file->embedded) takeDefaultsFrom(file->embedded->subject);
    if (input_.isExact()) call_.subject.request.reading = ReadingKind::Compiled;
    if (const std::optional<std::string> mistake = mistakeInSubject()) return console.fail(*mistake);
    if (file && !file->embedded && call_.output && input_.isAt(*call_.output)) {
      return console.fail("the output is the script itself, which would be lost: choose another name");
    }
    const FigureSource source{.analysis = std::make_shared<Analysis>(input_.analyze(file)),
                              .analyzer = input_.analyzer(),
                              .sourceAnalyzer = sourceAnalyzer(input_.options()),
                              .isMachineCodeFile = input_.isMachineCode()};
    // A sweep or an animation supplies its constant, without which the script may well have errors.
    const bool onlyVaried = file && call_.subject.variation && !given_.slider &&
                            (call_.subject.animated || call_.subject.panels == Panels{Panel::Sweep});
    ExitStatus status = onlyVaried ? ExitStatus::Done : exitStatusOf(source.analysis->outcome());
    if (!onlyVaried) printDiagnostics(console.err, *source.analysis);
    if (status == ExitStatus::Failed) return status;
    if (given_.slider && !takeSliderRange(source.analysis->outline))
      return console.fail(fmt::format("'{0}' has no slider: give --vary {0}=FROM..TO", *given_.slider));

    const auto content = io::gatherFor(call_, source);
    if (!content) {
      const bool forItsBug = status == ExitStatus::AtFault && source.analysis->leading().trace.requests.empty();
      return console.fail(content.error(), forItsBug ? status : ExitStatus::Failed);
    }
    if (content->bug) status = console.fail(*content->bug, ExitStatus::AtFault);
    if (call_.subject.fix && call_.subject.request.reading == ReadingKind::Written && hasView(call_.subject.panels) &&
        content->sides.back().scene.cost.conflicts > 0)
      console.note(
          "as written, this request still has a conflict after the fix; --compiled draws what the fix aims at");
    const ExitStatus written = write(Figure(*content, call_.style, call_.page), console);
    return written == ExitStatus::Done ? status : written;
  }

 private:
  std::optional<std::string> mistakeInOutput() const {
    if (!call_.output && !call_.frames && !altText_) return "nowhere to write: give -o OUT or --frames DIR";
    if (call_.output && call_.output != "-" && !given_.format && !formatOfPath(*call_.output) &&
        !isStream(*call_.output)) {
      return fmt::format("'{}' does not end in .gif, .png, .svg or .pdf", *call_.output);
    }
    if (!call_.subject.animated && call_.page.frameSeconds) return "--frame-time is for a GIF";
    if (call_.subject.animated && call_.frames) return "a GIF holds its frames itself: leave out --frames";
    if (call_.subject.animated && call_.page.transparent)
      return "a GIF has no soft edges, so its text needs a background: leave out --transparent";
    if (call_.output == "-" && altText_) return "--alt-text and -o - would both go to standard output";
    return std::nullopt;
  }

  std::optional<std::string> mistakeInSubject() const {
    const FigureSubject& subject = call_.subject;
    if (subject.request.line && subject.request.site) return "give --line or --site, not both";
    if (call_.after && call_.afterText) return "give --after or --after-text, not both";
    if (subject.fix && changesScript()) return "--fix makes the after itself: leave out --after and --change";
    const bool sweeps = shows(subject.panels, Panel::Sweep);
    if (sweeps && !subject.variation) return "--view sweep and --vary NAME=FROM..TO go together";
    if (subject.variation && !sweeps && !subject.animated) return "--vary is for --view sweep, or for a GIF";
    if (subject.compiledSweep && !sweeps) return "--compiled-sweep is for --view sweep";
    if (call_.style.answerMode == AnswerMode::Worksheet && subject.animated) return "a worksheet has no frames";
    if (call_.style.answerMode == AnswerMode::Worksheet && hasPlot(subject.panels)) {
      return "a plot would give a worksheet's answer away: choose views alone";
    }
    if (isWorksheetOrKey(call_.style.answerMode) && shows(subject.panels, Panel::Timeline))
      return "a worksheet is of one request, and the timeline would give its answer away";
    return std::nullopt;
  }

  bool takeSliderRange(const Outline& outline) {
    const std::vector<SweepParameter> parameters = sweepParametersOf(outline);
    const auto found =
        std::ranges::find(parameters, *given_.slider, [](const auto& each) { return each.variation.name; });
    if (found != parameters.end()) call_.subject.variation = found->variation;
    return found != parameters.end();
  }

  bool changesScript() const { return call_.after || call_.afterText || call_.subject.change; }

  /// Takes the defaults from a figure's embedded script, so that the figure is drawn as before unless flags say
  /// otherwise.
  void takeDefaultsFrom(const FigureSubject& embedded) {
    FigureSubject& subject = call_.subject;
    const bool sameScript = input_.options().settings.empty() && input_.options().definitions.empty();
    // A sweep does not inherit the embedded request, whose site would restrict the sweep to that site.
    if (sameScript && !shows(subject.panels, Panel::Sweep) && subject.request.isOpen()) {
      const ReadingKind wanted = std::exchange(subject.request, embedded.request).reading;
      // The two readings count a site's steps differently.
      if (wanted == ReadingKind::Compiled && wanted != embedded.request.reading)
        subject.request = {.reading = wanted, .site = embedded.request.site};
    }
    if (embedded.request.reading == ReadingKind::Compiled) subject.request.reading = ReadingKind::Compiled;
    if (given_.view) return;
    subject.panels = embedded.panels;
    // A still picture of a GIF has no use for the constant that the GIF varied.
    if (!subject.variation && (subject.animated || shows(subject.panels, Panel::Sweep)))
      subject.variation = embedded.variation;
    subject.compiledSweep |= embedded.compiledSweep;
    if (subject.fix || changesScript()) return;
    subject.fix = embedded.fix;
    subject.change = embedded.change;
  }

  ExitStatus write(const Figure& figure, const Console& console) const {
    if (call_.frames) {
      if (const auto frames = figure.writeFrames(*call_.frames); !frames) {
        return console.fail(frames.error());
      }
    }
    if (call_.output) {
      const auto bytes = figure.bytes();
      const ExitStatus status =
          bytes ? console.write(*call_.output, bytes->toStdString()) : console.fail(bytes.error());
      if (status != ExitStatus::Done) return status;
    }
    if (altText_) console.out << figure.picture().altText.toStdString() << '\n';
    return ExitStatus::Done;
  }

  ScriptInput input_;
  io::FigureCall call_;
  GivenFlags given_;
  bool altText_ = false;
};

}  // namespace

std::unique_ptr<Command> makeRenderCommand() { return std::make_unique<RenderCommand>(); }

}  // namespace bankscope::cli
