#include "script/syntax/prelude.h"

#include <array>
#include <set>
#include <unordered_map>

#include "script/lex/lexer.h"

namespace bankscope::script {
namespace {

// `__group_sync` and `__collective_sync` do not exist in CUDA. They are built in only for this text to call.
constexpr std::string_view cooperativeGroups = R"(
namespace cooperative_groups {
struct thread_group {
  unsigned width;
  bool whole;
  unsigned size() const { return width; }
  unsigned num_threads() const { return width; }
  unsigned linear() const { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
  unsigned thread_rank() const { return whole ? linear() : linear() % width; }
  unsigned first_lane() const { return linear() % 32 / width * width; }
  unsigned lanes() const { return ~0u >> (32 - width) << first_lane(); }
  void sync() const { if (whole) __syncthreads(); else if (width <= 32) __syncwarp(lanes()); else __group_sync(); }
};
struct thread_block : thread_group {
  dim3 group_index() const { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  dim3 thread_index() const { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  dim3 group_dim() const { return blockDim; }
  dim3 dim_threads() const { return blockDim; }
};
thread_block this_thread_block() {
  thread_block g; g.width = blockDim.x * blockDim.y * blockDim.z; g.whole = true; return g;
}
struct grid_group {
  unsigned long long block_rank() const { return blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z); }
  unsigned long long num_blocks() const { return gridDim.x * gridDim.y * gridDim.z; }
  unsigned long long size() const { return num_blocks() * blockDim.x * blockDim.y * blockDim.z; }
  unsigned long long num_threads() const { return size(); }
  unsigned long long thread_rank() const { return block_rank() * this_thread_block().size() + this_thread_block().thread_rank(); }
  void sync() const { __syncthreads(); }
};
template <unsigned N, class Parent = void> struct thread_block_tile : thread_group {
  unsigned outer;
  unsigned meta_group_size() const { return (outer + N - 1) / N; }
  unsigned meta_group_rank() const { return linear() % outer / N; }
  template <class T> T shfl(T v, int from) const { return __shfl_sync(lanes(), v, from, N); }
  template <class T> T shfl_up(T v, int by) const { return __shfl_up_sync(lanes(), v, by, N); }
  template <class T> T shfl_down(T v, int by) const { return __shfl_down_sync(lanes(), v, by, N); }
  template <class T> T shfl_xor(T v, int by) const { return __shfl_xor_sync(lanes(), v, by, N); }
  unsigned ballot(int p) const { return __ballot_sync(lanes(), p) >> first_lane(); }
  int any(int p) const { return ballot(p) != 0; }
  int all(int p) const { return ballot(!p) == 0; }
};
grid_group this_grid() { return grid_group(); }
template <unsigned N> thread_block_tile<N> tiled_partition(const thread_group& parent) {
  thread_block_tile<N> g; g.width = N; g.whole = false; g.outer = parent.width; return g;
}
thread_group tiled_partition(const thread_group& parent, unsigned n) { return thread_group{n, false}; }
template <class G> void sync(const G& g) { g.sync(); }
template <class G> void wait(const G& g) { __pipeline_wait_prior(0); g.sync(); }
template <int N, class G> void wait_prior(const G& g) { __pipeline_wait_prior(N); g.sync(); }
template <class G, class T, class F> T reduce(const G& g, T v, F f) {
  if (g.size() > 32) g.sync();
  return __collective_sync(g.size() > 32 ? ~0u : g.lanes(), v);
}
template <class G, class T, class F = int> T inclusive_scan(const G& g, T v, F f = 0) { return reduce(g, v, f); }
template <class G, class T, class F = int> T exclusive_scan(const G& g, T v, F f = 0) { return reduce(g, v, f); }
}
namespace cg = cooperative_groups;
)";

constexpr std::string_view standardTemplates = R"(
namespace std {
template <class T, T V> struct integral_constant { static constexpr T value = V; operator T() const { return V; } };
using true_type = integral_constant<bool, true>;
using false_type = integral_constant<bool, false>;
template <class A, class B> struct is_same : false_type {};
template <class A> struct is_same<A, A> : true_type {};
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;
template <bool C, class A, class B> struct conditional { using type = A; };
template <class A, class B> struct conditional<false, A, B> { using type = B; };
template <bool C, class A, class B> using conditional_t = typename conditional<C, A, B>::type;
template <bool C, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool C, class T = void> using enable_if_t = typename enable_if<C, T>::type;
template <class A = void, class B = void, class C = void, class D = void> using void_t = void;
template <class T, class U> T exchange(T& a, U b) { T t = a; a = b; return t; }
template <class T, size_t N> struct array {
  T items[N];
  T& operator[](size_t i) { return items[i]; }
  T& at(size_t i) { return items[i]; }
  T& front() { return items[0]; }
  T& back() { return items[N - 1]; }
  T* data() { return items; }
  const T& operator[](size_t i) const { return items[i]; }
  const T& at(size_t i) const { return items[i]; }
  const T& front() const { return items[0]; }
  const T& back() const { return items[N - 1]; }
  const T* data() const { return items; }
  size_t size() const { return N; }
  void fill(const T& v) { for (T& item : items) item = v; }
};
template <size_t I, class T, size_t N> T& get(array<T, N>& a) { return a[I]; }
template <size_t I, class T, size_t N> const T& get(const array<T, N>& a) { return a[I]; }
}
namespace cuda { namespace std { using namespace ::std; } }
)";

constexpr std::string_view qualifierTraits = R"(
namespace std {
template <class T> struct remove_reference { using type = T; };
template <class T> struct remove_reference<T&> { using type = T; };
template <class T> struct remove_reference<T&&> { using type = T; };
template <class T> using remove_reference_t = typename remove_reference<T>::type;
template <class T> struct remove_const { using type = T; };
template <class T> struct remove_const<const T> { using type = T; };
template <class T> using remove_const_t = typename remove_const<T>::type;
template <class T> struct remove_volatile { using type = T; };
template <class T> struct remove_volatile<volatile T> { using type = T; };
template <class T> struct remove_cv : remove_volatile<remove_const_t<T>> {};
template <class T> using remove_cv_t = typename remove_cv<T>::type;
template <class T> struct __decay : remove_cv<T> {};
template <class T, size_t N> struct __decay<T[N]> { using type = T*; };
template <class T> struct decay : __decay<remove_reference_t<T>> {};
template <class T> using decay_t = typename decay<T>::type;
}
namespace cuda { namespace std { using namespace ::std; } }
)";

constexpr std::string_view swapping = R"(
template <class T> void swap(T& a, T& b) { T t = a; a = b; b = t; }
namespace std { using ::swap; }
namespace thrust { using ::swap; }
)";

// The standard's own is aligned like its parts, and those that are made for GPUs like a vector.
constexpr std::string_view complexNumbers = R"(
namespace thrust {
template <class T> struct alignas(2 * sizeof(T)) complex {
  T re, im;
  T real() const { return re; }
  T imag() const { return im; }
};
}
namespace std {
template <class T> struct complex {
  T re, im;
  T real() const { return re; }
  T imag() const { return im; }
};
}
namespace c10 { using thrust::complex; }
namespace cuda { namespace std { using namespace ::std; using thrust::complex; } }
)";

constexpr std::string_view sharedMemoryIdiom = R"(
template <class T> struct SharedMemory {
  T* getPointer() const { extern __shared__ T smem[]; return smem; }
  operator T*() const { return getPointer(); }
};
)";

struct PreludePart {
  std::string_view text;
  /// The part is added if the script has any of these names.
  std::array<std::string_view, 12> names;
};

constexpr auto preludeParts = std::to_array<PreludePart>({
    {cooperativeGroups, {"cooperative_groups", "cg"}},
    {standardTemplates,
     {"integral_constant", "true_type", "false_type", "is_same", "is_same_v", "conditional", "conditional_t",
      "enable_if", "enable_if_t", "void_t", "exchange", "array"}},
    {qualifierTraits,
     {"remove_reference", "remove_reference_t", "remove_const", "remove_const_t", "remove_cv", "remove_cv_t", "decay",
      "decay_t"}},
    {swapping, {"swap"}},
    {complexNumbers, {"complex"}},
    {sharedMemoryIdiom, {"SharedMemory"}},
});

}  // namespace

std::vector<Token> preludeFor(std::span<const Token> script) {
  static const auto partsByName = [] {
    std::unordered_map<std::string_view, const PreludePart*> parts;
    for (const PreludePart& part : preludeParts) {
      for (const std::string_view name : part.names) parts[name] = &part;
    }
    return parts;
  }();
  std::set<const PreludePart*> wanted;
  for (const Token& token : script) {
    const auto found = token.isIdentifier() ? partsByName.find(token.text) : partsByName.end();
    if (found != partsByName.end()) wanted.insert(found->second);
  }
  std::vector<Token> tokens;
  for (const PreludePart* part : wanted) {
    const std::vector<Token> added = tokenize(part->text, builtinFile);
    tokens.insert(tokens.end(), added.begin(), added.end());
  }
  return tokens;
}

}  // namespace bankscope::script
