#include "window/editor/cuda_lexer.h"

namespace bankscope {

CudaLexer::CudaLexer(QObject* parent) : QsciLexerCPP(parent) {}

void CudaLexer::applyTheme(const Theme& theme, const QFont& font) {
  setDefaultPaper(theme.card);
  setDefaultColor(theme.text);
  setDefaultFont(font);
  setPaper(theme.card);
  setColor(theme.text);
  setFont(font);
  for (const int style : {Comment, CommentLine, CommentDoc, CommentLineDoc, CommentDocKeyword, CommentDocKeywordError,
                          PreProcessorComment, PreProcessorCommentLineDoc}) {
    setColor(theme.syntax.comment, style);
  }
  for (const int style : {DoubleQuotedString, SingleQuotedString, UnclosedString, RawString}) {
    setColor(theme.syntax.string, style);
  }
  setColor(theme.syntax.keyword, Keyword);
  setColor(theme.syntax.type, KeywordSet2);
  setColor(theme.syntax.number, Number);
  setColor(theme.syntax.preprocessor, PreProcessor);
}

const char* CudaLexer::keywords(int set) const {
  if (set == 1) {
    return "alignas asm auto break case class const const_cast constexpr continue default do else enum extern false "
           "for if inline namespace nullptr operator private public reinterpret_cast return sizeof static "
           "static_assert static_cast struct switch template this true typedef typename union using volatile while "
           "__align__ __constant__ __device__ __forceinline__ __global__ __host__ __launch_bounds__ __restrict__ "
           "__shared__ __syncthreads __syncwarp";
  }
  if (set == 2) {
    return "bool char double float int long short signed unsigned void size_t dim3 half half2 __half __half2 "
           "__nv_bfloat16 __nv_bfloat162 int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uint "
           "char2 char4 uchar2 uchar4 short2 short4 int2 int3 int4 uint2 uint3 uint4 float2 float3 float4 double2 "
           "double4 threadIdx blockIdx blockDim gridDim warpSize lane warp tid tx ty tz";
  }
  return nullptr;
}

void CudaLexer::refreshProperties() {
  QsciLexerCPP::refreshProperties();
  // The highlighter knows neither __CUDA_ARCH__ nor included files, so it would grey out the wrong branches.
  emit propertyChanged("lexer.cpp.track.preprocessor", "0");
}

}  // namespace bankscope
