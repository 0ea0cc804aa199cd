// A transpose through a small view class, whose layout a template argument chooses.
namespace tiles {

enum Layout { Plain, Padded, Swizzled };

template <typename T, int Edge, Layout L>
class View {
 public:
  static constexpr int pitch = Edge + (L == Padded ? 1 : 0);
  static constexpr int size = Edge * pitch;

  __device__ explicit View(T* data) : data_(data) {}

  __device__ T& operator()(int row, int column) const {
    if constexpr (L == Swizzled) {
      return data_[row * pitch + (column ^ (row % 8))];
    } else {
      return data_[row * pitch + column];
    }
  }

 private:
  T* data_;
};

}  // namespace tiles

template <typename T, tiles::Layout L>
__global__ void transpose_view(const T* in, T* out, int pitch) {
  using Tile = tiles::View<T, 32, L>;
  __shared__ T storage[Tile::size];
  const Tile tile(storage);
  const auto forEachRow = [](auto&& body) {
#pragma unroll
    for (int step = 0; step < 32; step += 8) body(threadIdx.y + step);
  };
  forEachRow([&](int y) { tile(y, threadIdx.x) = in[y * pitch + threadIdx.x]; });
  __syncthreads();
  forEachRow([&](int y) { out[y * pitch + threadIdx.x] = tile(threadIdx.x, y); });
}

void launch(const float* in, float* out) {
  transpose_view<long long, tiles::Swizzled><<<1, dim3(32, 8)>>>((const long long*)in, (long long*)out, 256);
}
