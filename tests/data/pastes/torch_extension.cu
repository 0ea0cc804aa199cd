// A PyTorch extension: the launch stands in a lambda inside a macro, and the element type is the macro's.
#pragma bankscope kernel(row_norm<at::Half>) arg(width, 512)
#include <torch/extension.h>
#include <ATen/cuda/CUDAContext.h>

#define CHECK_INPUT(x) TORCH_CHECK(x.is_cuda(), #x " must be a CUDA tensor")

namespace {

template <typename T, int Lanes = 32> __inline__ __device__ T warpSum(T value) {
#pragma unroll
  for (int mask = Lanes / 2; mask > 0; mask >>= 1) value += __shfl_xor_sync(0xffffffff, value, mask, Lanes);
  return value;
}

template <typename T> __inline__ __device__ T blockSum(T value) {
  static __shared__ T shared[32];
  int lane = threadIdx.x & 0x1f;
  int wid = threadIdx.x >> 5;
  value = warpSum<T>(value);
  if (lane == 0) shared[wid] = value;
  __syncthreads();
  value = (threadIdx.x < (blockDim.x / 32.f)) ? shared[lane] : (T)(0.0f);
  return warpSum<T>(value);
}

template <typename scalar_t>
__global__ void row_norm(torch::PackedTensorAccessor32<scalar_t, 2, torch::RestrictPtrTraits> out,
                         const scalar_t* __restrict__ in, const float epsilon, const int width) {
  __shared__ float scale;
  float squares = 0.0f;
  for (int i = threadIdx.x; i < width; i += blockDim.x) {
    const float x = static_cast<float>(in[blockIdx.x * width + i]);
    squares += x * x;
  }
  squares = blockSum(squares);
  if (threadIdx.x == 0) scale = rsqrtf(squares / width + epsilon);
  __syncthreads();
  for (int i = threadIdx.x; i < width; i += blockDim.x) out[blockIdx.x][i] = (scalar_t)(in[i] * scale);
}

}  // namespace

torch::Tensor norm(torch::Tensor& input, std::optional<double> epsilon = std::nullopt) {
  CHECK_INPUT(input);
  auto out = torch::empty({input.size(0), input.size(1)}, input.options());
  constexpr int threads = 128;
  const at::cuda::OptionalCUDAGuard guard(device_of(input));
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(input.scalar_type(), "norm", ([&] {
    row_norm<scalar_t><<<input.size(0), threads, 0, at::cuda::getCurrentCUDAStream()>>>(
        out.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(), input.data_ptr<scalar_t>(), *epsilon, input.size(1));
  }));
  return out;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("norm", &norm, py::arg("input"), py::arg("epsilon") = 1e-5); }
