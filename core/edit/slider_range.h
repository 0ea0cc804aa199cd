#pragma once

#include "script/outline.h"

namespace bankscope {

/// Its `slider` setting, or else a range that suits its name and value. Either way it holds the value.
SliderRange sliderRangeOf(const ConstantOutline& constant);

}  // namespace bankscope
