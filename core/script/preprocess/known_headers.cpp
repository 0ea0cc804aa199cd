#include "script/preprocess/known_headers.h"

#include <algorithm>
#include <array>

#include "script/lex/word_list.h"

namespace bankscope::script {
namespace {

/// Those of C, without their ".h". C++ has each of them again with a "c" in front.
constexpr WordList cHeaders{
    "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg stdbool "
    "stddef stdint stdio stdlib string tgmath time uchar wchar wctype"};

constexpr WordList cppHeaders{
    "algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex concepts condition_variable "
    "deque exception execution filesystem forward_list fstream functional future initializer_list iomanip ios iosfwd "
    "iostream istream iterator latch limits list locale map memory memory_resource mutex new numbers numeric optional "
    "ostream queue random ranges ratio regex semaphore set shared_mutex source_location span sstream stack stdexcept "
    "streambuf string string_view system_error thread tuple type_traits typeindex typeinfo unordered_map "
    "unordered_set utility valarray variant vector version"};

constexpr WordList systemHeaders{
    "alloca.h dirent.h dlfcn.h fcntl.h getopt.h libgen.h malloc.h memory.h omp.h pthread.h sched.h strings.h unistd.h "
    "sys/* bits/*"};

constexpr WordList toolkitHeaders{
    "builtin_types.h cooperative_groups.h cuComplex.h cuda.h cudaTypedefs.h cuda_awbarrier* cuda_bf16.h cuda_fp16.h "
    "cuda_fp4.h cuda_fp6.h cuda_fp8.h cuda_device_runtime_api.h cuda_gl_interop.h cuda_occupancy.h cuda_pipeline* "
    "cuda_profiler_api.h cuda_runtime.h cuda_runtime_api.h cublas.h cublasLt.h cublas_v2.h cufft.h cufftXt.h curand.h "
    "curand_kernel.h cusolverDn.h cusparse.h cusparse_v2.h device_atomic_functions.h device_functions.h "
    "device_launch_parameters.h driver_functions.h driver_types.h math_constants.h math_functions.h mma.h nvrtc.h "
    "sm_20_atomic_functions.h sm_60_atomic_functions.h sm_61_intrinsics.h texture_types.h vector_functions.h "
    "vector_types.h cooperative_groups/* cub/* cuda/std/* cuda/atomic cuda/barrier cuda/pipeline cuda/ptx "
    "cuda/semaphore cuda/functional cuda/annotated_ptr nv/target nvtx3/* thrust/*"};

/// The names of the compiler's own headers that a program may test, and that are not among the predefined macros.
constexpr WordList compilerHeaderMacros{
    "CUB_* CCCL_* _CCCL_* THRUST_* _LIBCUDACXX_* CUBLAS_VER* CUSPARSE_VER* CUFFT_VER* CURAND_VER* __GLIBC* _GLIBCXX_* "
    "__cpp_lib_* __CUDA_FP* __CUDA_BF16*"};

struct Library {
  WordList headers;
  WordList macros;
  /// It is written in templates that the source reader would not get through.
  bool isTooHard = true;
};

constexpr auto libraries = std::to_array<Library>({
    {{"cutlass/* cute/*"}, {"CUTLASS_* CUTE_*"}},
    {{"torch/* ATen/* c10/* THC/*"}, {"TORCH_* AT_* C10_* CAFFE2_* TH_* THC* CUDA_KERNEL_* PYBIND11_*"}},
    {{"pybind11/* Python.h"}, {"PYBIND11_* PY_* Py*"}},
    {{"boost/*"}, {"BOOST_*"}},
    {{"Eigen/*"}, {"EIGEN_*"}},
    {{"opencv2/*"}, {"CV_* OPENCV_* HAVE_*"}},
    {{"gtest/*"}, {"GTEST_*"}},
    {{"hip/* hipcub/*"}, {"HIP_VERSION* HIPCUB_*"}},
    {{"cudnn.h nccl.h mpi.h windows.h GL/*"}, {"CUDNN_* NCCL_* MPI_* OMPI_* GL_* GLEW_* GLUT_*"}},
    // These are the helpers of NVIDIA's samples.
    {{"helper_cuda.h helper_functions.h helper_timer.h helper_string.h helper_image.h helper_math.h cutil.h "
      "cutil_inline.h"},
     {"HELPER_* COMMON_HELPER_* EXIT_WAIVED"},
     false},
});

/// A compiler or its flags define these, and no header does.
constexpr WordList compilerMacros{
    "__CUDA* __NV* __HIP* __AMD* __gfx* __GFX* __clang* __INTEL* __PGI* __MUSA* __SYCL* SYCL_* __OPENCL* __METAL* "
    "_MSC_* _MSVC_* _WIN* WIN32 WIN64 __WIN* __MINGW* __CYGWIN* __APPLE* __MACH* __ANDROID* __QNX* __FreeBSD* __arm* "
    "__ARM* __aarch64* __powerpc* __i386* _M_* __AVX* __SSE* __cpp_* __has_* __is_* __INTELLISENSE__ __JETBRAINS_IDE__ "
    "__CLION_IDE__ __DEVICE_EMULATION__ __FAST_MATH__ __OPTIMIZE__ __STDC* _OPENMP NDEBUG _DEBUG USE_ROCM"};

/// Programs define these where a header has not, and they mean the same whoever defines them.
constexpr WordList commonMacros{
    "MIN MAX min max ABS TRUE FALSE PI M_PI* M_E M_SQRT* M_LN* M_LOG* WARP_SIZE WARPSIZE FULL_MASK CEIL_DIV DIV_UP "
    "DIVUP DIV_CEIL uint uchar"};

const Library* libraryOf(std::string_view header) {
  const auto* found = std::ranges::find_if(libraries, [&](const Library& each) { return each.headers.has(header); });
  return found == libraries.end() ? nullptr : found;
}

}  // namespace

bool comesWithCompiler(std::string_view header) {
  if (header.ends_with(".h") && cHeaders.has(header.substr(0, header.size() - 2))) return true;
  if (header.starts_with('c') && cHeaders.has(header.substr(1))) return true;
  return cppHeaders.has(header) || systemHeaders.has(header) || toolkitHeaders.has(header);
}

bool isKnownLibrary(std::string_view header) {
  const Library* library = libraryOf(header);
  return library != nullptr && library->isTooHard;
}

bool mayDefine(std::string_view header, std::string_view macro) {
  if (compilerHeaderMacros.has(macro)) {
    // Whether half or fp8 types exist is only ever asked of a header that is there for them.
    return !macro.starts_with("__CUDA_") || header.starts_with("cuda_fp") || header.starts_with("cuda_bf") ||
           !comesWithCompiler(header);
  }
  if (comesWithCompiler(header) || compilerMacros.has(macro) || commonMacros.has(macro)) return false;
  const Library* library = libraryOf(header);
  return library == nullptr || library->macros.has(macro);
}

}  // namespace bankscope::script
