#include "figure/export/gif.h"

#include <QImage>
#include <memory>

#include <fmt/format.h>
#include <gif_lib.h>

#include "figure/export/palette.h"
#include "model/pausing.h"

namespace bankscope {
namespace {

constexpr qint64 mostDotsInFrame = 16'000'000;
constexpr qint64 mostDotsInGif = 400'000'000;
/// A GIF holds its width and height in 16 bits.
constexpr int longestGifSide = 65'535;
/// Twice as many colours look no better, and make a larger file.
constexpr int gifBits = 7;
constexpr int gifColours = 1 << gifBits;
/// A frame after the first holds only what has changed, and this index for every other dot.
constexpr GifByteType unchangedIndex = gifColours - 1;

std::span<const QRgb> dotsInLine(const QImage& image, int y) {
  return {reinterpret_cast<const QRgb*>(image.constScanLine(y)), static_cast<std::size_t>(image.width())};
}

/// Calls `visit(x, y, colour)` for each dot that differs from the image before, which is null for the first.
void forEachChange(const QImage& before, const QImage& image, const auto& visit) {
  for (int y = 0; y < image.height(); ++y) {
    const QRgb* line = dotsInLine(image, y).data();
    const QRgb* old = before.isNull() ? nullptr : dotsInLine(before, y).data();
    const int width = image.width();
    if (old != nullptr && std::equal(line, line + width, old)) continue;
    for (int x = 0; x < width; ++x) {
      if (old == nullptr || line[x] != old[x]) visit(x, y, line[x]);
    }
  }
}

/// One palette serves all frames, so that no colour flickers. They are drawn again afterwards, and never all kept.
Palette paletteOf(std::span<const Frame> frames, double scale) {
  ColourCounts counts;
  QImage before;
  for (const Frame& frame : frames) {
    const QImage image = rasterized(frame.picture, scale);
    mayPause();
    forEachChange(before, image, [&](int /*x*/, int /*y*/, QRgb colour) { ++counts[colour]; });
    before = image;
  }
  return {counts, unchangedIndex};
}

bool putHead(GifFileType* gif, QSize size, const Palette& palette, const std::vector<std::string>& comments) {
  std::array<GifColorType, gifColours> colours{};
  std::ranges::transform(palette.colours(), colours.begin(), [](QRgb colour) {
    return GifColorType{static_cast<GifByteType>(qRed(colour)), static_cast<GifByteType>(qGreen(colour)),
                        static_cast<GifByteType>(qBlue(colour))};
  });
  const ColorMapObject map{.ColorCount = gifColours, .BitsPerPixel = gifBits, .Colors = colours.data()};
  constexpr std::string_view looping = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> forEver{1, 0, 0};
  EGifSetGifVersion(gif, true);
  return EGifPutScreenDesc(gif, size.width(), size.height(), 8, 0, &map) &&
         EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
         EGifPutExtensionBlock(gif, looping.size(), looping.data()) &&
         EGifPutExtensionBlock(gif, forEver.size(), forEver.data()) && EGifPutExtensionTrailer(gif) &&
         std::ranges::all_of(comments, [&](const std::string& text) { return EGifPutComment(gif, text.c_str()); });
}

bool putFrame(GifFileType* gif, const QImage& before, const QImage& image, const Palette& palette,
              std::chrono::milliseconds time) {
  const int width = image.width();
  std::vector<GifByteType> indices(static_cast<std::size_t>(width) * image.height(), unchangedIndex);
  QRect changed;
  forEachChange(before, image, [&](int x, int y, QRgb colour) {
    changed |= QRect(x, y, 1, 1);
    GifByteType* line = &indices[static_cast<std::size_t>(y) * width];
    if (line[x] != unchangedIndex) return;
    // A run of one colour packs better whole than with holes where it happens to match the frame before.
    const std::span<const QRgb> dots = dotsInLine(image, y);
    const GifByteType index = palette.indexOf(colour);
    for (int at = x; at < width && dots[at] == colour; ++at) line[at] = index;
  });
  if (changed.isNull()) changed.setSize({1, 1});

  const GraphicsControlBlock control{.DisposalMode = DISPOSE_DO_NOT,
                                     .DelayTime = static_cast<int>(time.count() / 10),
                                     .TransparentColor = before.isNull() ? NO_TRANSPARENT_COLOR : unchangedIndex};
  std::array<GifByteType, 4> block{};
  EGifGCBToExtension(&control, block.data());
  bool written = EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()) &&
                 EGifPutImageDesc(gif, changed.x(), changed.y(), changed.width(), changed.height(), false, nullptr);
  for (int y = changed.top(); written && y <= changed.bottom(); ++y)
    written = EGifPutLine(gif, &indices[y * width + changed.x()], changed.width());
  return written;
}

int appendToGif(GifFileType* gif, const GifByteType* bytes, int count) {
  static_cast<QByteArray*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
  return count;
}

int takeFromGif(GifFileType* gif, GifByteType* bytes, int count) {
  auto& rest = *static_cast<std::string_view*>(gif->UserData);
  const std::size_t taken = rest.copy(reinterpret_cast<char*>(bytes), count);
  rest.remove_prefix(taken);
  return static_cast<int>(taken);
}

}  // namespace

std::optional<std::string> whyTooLargeForGif(std::span<const Frame> frames, double scale) {
  const QSize size = (frames.front().picture.size * scale).toSize();
  const qint64 dots = qint64{size.width()} * size.height();
  if (dots <= mostDotsInFrame && dots * std::ssize(frames) <= mostDotsInGif &&
      std::max(size.width(), size.height()) <= longestGifSide) {
    return std::nullopt;
  }
  return fmt::format(
      "{} × {} × {} dots are too many for a GIF, which may have {} million in a frame and {} million in all: lower the "
      "width or the scale",
      frames.size(), size.width(), size.height(), mostDotsInFrame / 1'000'000, mostDotsInGif / 1'000'000);
}

tl::expected<QByteArray, std::string> gifOf(std::span<const Frame> frames, double scale,
                                            const std::vector<std::string>& comments) {
  if (const std::optional<std::string> why = whyTooLargeForGif(frames, scale)) return tl::unexpected(*why);
  const Palette palette = paletteOf(frames, scale);
  QByteArray bytes;
  GifFileType* gif = EGifOpen(&bytes, appendToGif, nullptr);
  bool written = gif != nullptr && putHead(gif, (frames.front().picture.size * scale).toSize(), palette, comments);
  QImage before;
  for (const Frame& frame : frames) {
    const QImage image = rasterized(frame.picture, scale);
    mayPause();
    written = written && putFrame(gif, before, image, palette, frame.time);
    before = image;
  }
  if (!EGifCloseFile(gif, nullptr) || !written)
    return tl::unexpected<std::string>("there is not enough memory for so large a GIF");
  return bytes;
}

bool isGif(std::string_view bytes) { return bytes.starts_with(GIF89_STAMP) || bytes.starts_with(GIF87_STAMP); }

std::optional<std::string> gifCommentAfter(std::string_view prefix, std::string_view bytes) {
  const auto close = [](GifFileType* file) { DGifCloseFile(file, nullptr); };
  const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpen(&bytes, takeFromGif, nullptr), close);
  GifRecordType record = UNDEFINED_RECORD_TYPE;
  while (gif && DGifGetRecordType(gif.get(), &record) && record == EXTENSION_RECORD_TYPE) {
    int kind = 0;
    GifByteType* block = nullptr;
    std::string text;
    bool read = DGifGetExtension(gif.get(), &kind, &block);
    // Each block starts with its length.
    for (; read && block != nullptr; read = DGifGetExtensionNext(gif.get(), &block))
      text.append(reinterpret_cast<const char*>(block + 1), *block);
    if (kind == COMMENT_EXT_FUNC_CODE && text.starts_with(prefix)) return text.substr(prefix.size());
  }
  return std::nullopt;
}

}  // namespace bankscope
