#include "figure/export/compose.h"

#include <cmath>

#include "figure/alt_text.h"
#include "figure/export/listing.h"
#include "figure/export/plot_panels.h"
#include "figure/heading.h"
#include "figure/text.h"
#include "figure/timeline/timeline_view.h"

namespace bankscope {
namespace {

constexpr double columnGap = 32;
constexpr double blockGap = 22;
constexpr double headGap = 12;
constexpr double lineGap = 8;
constexpr double narrowestPlot = 340;
/// Eight pixels are 6 points, the smallest text that most journals accept.
constexpr double legibleText = 8;
/// Taller text would not fit in a view's shortest rows.
constexpr double tallestSmallText = 12;

QString asSentence(const QString& text) {
  return text.isEmpty() || text.endsWith(u'.') || text.endsWith(u'?') ? text : text + u'.';
}

Picture headingPicture(const Heading& heading, double width, const Theme& theme, double scale = 1) {
  return {{width, headingHeight(heading, width, scale)},
          [=](QPainter& painter) { drawHeading(painter, theme, heading, width, scale); },
          (asSentence(heading.title) + u' ' + heading.sentence).trimmed()};
}

/// Lays the figure out at least as wide as its panels need, and then scales it to the width that was asked for.
class Composer {
 public:
  /// `heights` holds the least height of each part, in the order in which they are made. A taller part raises it.
  Composer(const FigureContent& content, const FigureStyle& style, std::optional<int> served,
           std::vector<double> heights = {})
      : content_(content), style_(style), theme_(themeOf(style.theme)), served_(served), heights_(std::move(heights)) {}

  const std::vector<double>& heights() const { return heights_; }

  Picture compose(double width) {
    const bool compared = content_.sides.size() > 1;
    const auto columns = static_cast<double>(compared ? content_.sides.size() : content_.panels.size());
    const double narrowest = hasView(content_.panels) ? narrowestLayout : narrowestPlot;
    const double narrowestRow = columns * (narrowest + columnGap) - columnGap;
    const bool row = style_.arrangement == Arrangement::Row ||
                     (style_.arrangement == Arrangement::Automatic && compared && width >= narrowestRow);
    const double whole = std::max(width, row ? narrowestRow : narrowest);
    const double column = row ? std::floor((whole + columnGap) / columns - columnGap) : whole;
    smallestText_ = std::min(legibleText * whole / width, tallestSmallText);
    const Picture figure = compared ? comparison(whole, column, row) : single(whole, column, row);
    return scaled(figure, width / whole);
  }

 private:
  Picture held(Picture part) {
    if (parts_ == heights_.size()) heights_.push_back(0);
    double& height = heights_[parts_++];
    height = std::max(height, part.size.height());
    part.size.setHeight(height);
    return part;
  }

  Picture single(double whole, double column, bool row) {
    const FigureSide& side = content_.sides.front();
    Heading heading = headingOfSide(side);
    if (style_.title) heading.title = printable(*style_.title);
    std::vector<Picture> panels = panelsOf(side, column);
    Picture body = row ? sideBySide(std::move(panels), columnGap) : stacked(std::move(panels), blockGap);
    return stacked({head(side, heading, whole), std::move(body)}, headGap);
  }

  Picture comparison(double whole, double column, bool row) {
    std::vector<Picture> heads;
    for (const FigureSide& side : content_.sides) {
      Heading heading = headingOfSide(side);
      const QString which = heads.empty() ? "Before" : "After";
      heading.title =
          (style_.title && style_.title->empty()) || heading.title.isEmpty() ? which : which + " · " + heading.title;
      heads.push_back(head(side, heading, column));
    }
    const double tallest = std::max(heads.front().size.height(), heads.back().size.height());
    std::vector<Picture> sides;
    for (std::size_t i = 0; i < heads.size(); ++i) {
      if (row) heads[i].size.setHeight(tallest);
      sides.push_back(stacked({heads[i], stacked(panelsOf(content_.sides[i], column), blockGap)}, headGap));
    }
    Picture body = row ? sideBySide(std::move(sides), columnGap) : stacked(std::move(sides), blockGap);
    const Heading title{printable(style_.title.value_or(""))};
    return stacked({headingPicture(title, whole, theme_, 1.15), std::move(body)}, lineGap);
  }

  Heading headingOfSide(const FigureSide& side) const {
    if (!hasView(content_.panels) && content_.panels.size() == 1) return {side.plots.begin()->second.title};
    if (!showsOneRequest(content_.panels)) return {};
    Heading heading = side.timeline ? headingOf(*side.timeline) : headingOf(side.scene, style_.answerMode);
    if (!style_.explanation) heading.sentence.clear();
    return heading;
  }

  Picture head(const FigureSide& side, const Heading& heading, double width) {
    Picture words = headingPicture(heading, width, theme_);
    if (style_.answerMode == AnswerMode::Worksheet)
      words.altText = "Worksheet: how many wavefronts and conflicts? " + heading.sentence;
    Picture listing;
    if (style_.script == ScriptShown::Listing) listing = listingPicture(side.script, side.line, width, theme_);
    const bool said = style_.script == ScriptShown::Listing && side.scene.place.empty() && side.change.empty();
    Picture access;
    if (style_.script != ScriptShown::None && showsOneRequest(content_.panels) && !said)
      access = accessPicture(side.scene, side.change, width, theme_);
    return stacked({held(std::move(words)), held(std::move(listing)), held(std::move(access))}, lineGap);
  }

  std::vector<Picture> panelsOf(const FigureSide& side, double width) {
    std::vector<Picture> panels;
    for (const Panel panel : content_.panels) {
      const std::optional<ViewKind> view = viewOf(panel);
      if (panel == Panel::Timeline) {
        panels.push_back(held(timelinePicture(side, width)));
      } else {
        panels.push_back(held(view ? viewPicture(*view, side.scene, width) : plotPicture(panel, side, width)));
      }
    }
    return panels;
  }

  Picture viewPicture(ViewKind kind, const Scene& scene, double width) const {
    const std::shared_ptr<const View> view = layOut(kind, scene,
                                                    {.width = width,
                                                     .smallestText = smallestText_,
                                                     .answerMode = style_.answerMode,
                                                     .links = style_.links,
                                                     .legend = style_.legend});
    return {view->size(),
            [view, &theme = theme_, served = served_](QPainter& painter) {
              view->draw(painter, theme, {.served = served});
            },
            altTextOf(kind, scene, style_.answerMode, served_)};
  }

  Picture timelinePicture(const FigureSide& side, double width) const {
    TimelineOptions options{.width = width, .smallestText = smallestText_, .legend = style_.legend};
    // Before and after share one scale, so that a shorter bar means fewer wavefronts.
    for (const FigureSide& each : content_.sides)
      options.widestWavefront = TimelineView(each.timeline, each.request, options).axis().wavefrontWidth();
    const auto view = std::make_shared<const TimelineView>(side.timeline, side.request, options);
    return {view->size(), [view, &theme = theme_](QPainter& painter) { view->draw(painter, theme); }, view->altText()};
  }

  Picture plotPicture(Panel panel, const FigureSide& side, double width) const {
    const PlotPanel& plot = side.plots.at(panel);
    double reach = 0;
    for (const FigureSide& each : content_.sides) reach = std::max(reach, each.plots.at(panel).longest);
    Picture picture = plot.picture(width, reach, theme_);
    if (content_.panels.size() == 1) return picture;
    return stacked({headingPicture({plot.title}, width, theme_, 0.72), std::move(picture)}, 2);
  }

  const FigureContent& content_;
  const FigureStyle& style_;
  const Theme& theme_;
  std::optional<int> served_;
  std::vector<double> heights_;
  std::size_t parts_ = 0;
  double smallestText_ = 0;
};

}  // namespace

double usualWidth(const FigureContent& content, const FigureStyle& style) {
  const bool compared = content.sides.size() > 1;
  const bool row = compared ? style.arrangement != Arrangement::Column
                            : style.arrangement == Arrangement::Row && content.panels.size() > 1;
  if (!hasView(content.panels)) return row ? 1100 : usualPlotWidth;
  return row ? 1600 : 1120;
}

Picture composeFigure(const FigureContent& content, const FigureStyle& style, double width, std::optional<int> served) {
  return Composer(content, style, served).compose(width);
}

std::vector<Picture> composeSteps(const FigureContent& content, const FigureStyle& style, double width) {
  std::vector<double> heights;
  const auto composeStep = [&](const FigureStep& step) {
    const FigureContent still{content.panels, step.sides};
    Composer composer(still, style, step.served, heights);
    Picture picture = composer.compose(width);
    heights = composer.heights();
    return picture;
  };
  // The first round only finds the heights.
  std::ranges::for_each(content.steps, composeStep);
  std::vector<Picture> pictures;
  std::ranges::transform(content.steps, std::back_inserter(pictures), composeStep);
  return pictures;
}

Picture comparisonPicture(const Scene& before, const Scene& after, ViewKind view, double width, const Theme& theme) {
  if (view == ViewKind::Timeline) view = ViewKind::Wavefronts;
  const FigureContent content{.panels = {panelOf(view)}, .sides = {{.scene = before}, {.scene = after}}};
  return composeFigure(content, {.theme = theme.kind, .explanation = false, .legend = false}, width);
}

}  // namespace bankscope
