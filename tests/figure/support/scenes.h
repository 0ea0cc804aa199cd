#pragma once

#include <QImage>
#include <array>
#include <string>

#include "figure/view.h"
#include "support/scripts.h"

namespace bankscope::test {

inline constexpr std::array allViews{ViewKind::Wavefronts, ViewKind::Memory, ViewKind::Array, ViewKind::Bits};

inline const Theme& light() { return themeOf(ThemeKind::Light); }

/// Of its costliest request.
Scene sceneOf(const std::string& script);

/// On the light theme's card.
QImage imageOf(const View& view, const ViewState& state = {});

inline constexpr auto transpose = R"(#pragma bankscope block(32, 8)
constexpr int PAD = 0;
__shared__ float tile[32][32 + PAD];
for (int y = ty; y < 32; y += 8)
  tile[y][tx] = in[y * 1024 + tx];
__syncthreads();
for (int y = ty; y < 32; y += 8)
  out[y * 1024 + tx] = tile[tx][y];
)";

}  // namespace bankscope::test
