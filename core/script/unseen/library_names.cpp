#include "script/unseen/library_names.h"

#include <algorithm>
#include <array>

#include "script/lex/word_list.h"

namespace bankscope::script {
namespace {

/// Whether `name` contains `word`, in upper or lower case. `word` must be in lower case.
bool mentions(std::string_view name, std::string_view word) {
  return !std::ranges::search(name, word, [](char a, char b) { return (a | 0x20) == b; }).empty();
}

bool startsWord(std::string_view name, std::string_view prefix) {
  return name.size() > prefix.size() && name.starts_with(prefix) && name[prefix.size()] >= 'A' &&
         name[prefix.size()] <= 'Z';
}

constexpr WordList ofDeviceLibrary{
    "__* curand curand_* skipahead* tex1D* tex2D* tex3D* texCubemap* surf1D* surf2D* surf3D* surfCubemap* sincos* "
    "make_half2 make_bfloat162 make_cuComplex make_cuFloatComplex make_cuDoubleComplex"};

/// Each also stands for its variant with an `f` at the end.
constexpr WordList mathFunctions{
    "acosh asinh atanh erfinv erfcinv erfcx frexp modf fdim ilogb logb lrint llrint lround llround nextafter norm "
    "norm3d "
    "norm4d rnorm3d rhypot rcbrt remainder remquo scalbn normcdfinv j0 j1 jn y0 y1 yn nan hsin hcos htanh hexp2 hlog2 "
    "hfloor hceil hrint h2sqrt h2rsqrt h2rcp h2log h2exp2"};

constexpr WordList ofC{
    "malloc calloc realloc free aligned_alloc posix_memalign fprintf sprintf snprintf puts fputs putchar scanf fscanf "
    "sscanf fopen fclose fread fwrite fseek fflush atoi atol atof strto* strlen strcmp strncmp strcpy strncpy memcmp "
    "memmove rand srand time exit abort gettimeofday cublas* cufft* cusparse* cusolver* cudnn* nccl* nvtx* MPI_* "
    "omp_*"};

/// Helpers and macros that many projects have, and that only check or compute.
constexpr WordList commonHelpers{
    "checkCuda* getLastCudaError gpuErrchk CHECK* CUDA_CHECK* CUDA_SAFE_CALL HANDLE_ERROR LOG LOG_* DEBUG* TRACE* "
    "EXPECT_* TORCH_* "
    "AT_* "
    "C10_* MIN MAX ABS CEIL_DIV DIV_UP DIVUP DIV_CEIL ceil_div ceilDiv cdiv divUp iDivUp div_up div_ceil"};

/// These libraries take mutable references only in a few functions.
constexpr WordList valueNamespaces{"std thrust cuda torch at c10 nvcuda wmma cooperative_groups cg"};
constexpr WordList takingReferences{
    "swap* iter_swap tie ref getline advance exchange from_chars forward_as_tuple invoke apply bind thread async "
    "atomic_ref reference_wrapper compare_exchange*"};

/// The standard's and Thrust's containers, which `using namespace` may leave without a qualifier.
constexpr WordList containers{"vector string valarray device_vector host_vector"};

/// The members that containers, tensors and groups have.
constexpr WordList valueMembers{
    "size sizes stride strides dim numel view reshape resize resize_ reserve assign push_back emplace_back at select "
    "narrow slice transpose permute shfl* ballot fetch_* store"};

}  // namespace

bool CalledName::isOfCuda() const {
  return !isMember &&
         (startsWord(name, "cuda") || startsWord(name, "cu") || startsWord(name, "hip") || ofDeviceLibrary.has(name) ||
          mathFunctions.has(name) || (name.ends_with('f') && mathFunctions.has(name.substr(0, name.size() - 1))));
}

bool CalledName::takesValues() const {
  if (isMember) return valueMembers.has(name);
  if (takingReferences.has(name) || name.ends_with("_ref")) return false;
  // A name that ends in `_t` is a type's, so the call is a cast.
  return isOfCuda() || isMatrixFunction() || startsWord(name, "atomic") || name.starts_with("gpuAtomic") ||
         name.ends_with("_t") || valueNamespaces.has(qualifier) || ofC.has(name) || containers.has(name) ||
         commonHelpers.has(name) || mentions(name, "print") || mentions(name, "assert");
}

bool CalledName::fetchesTexture() const {
  return !isMember && WordList{"tex1D* tex2D* tex3D* texCubemap* surf1D* surf2D* surf3D* surfCubemap*"}.has(name);
}

bool CalledName::suggestsStore() const {
  return mentions(name, "store") || mentions(name, "cpy") || mentions(name, "copy");
}

bool suggestsBarrier(std::string_view name) {
  if (name.ends_with("_matrix_sync") || name.ends_with("mma_sync") || mentions(name, "async") ||
      name == "cudaGridDependencySynchronize")
    return false;
  return mentions(name, "sync") || mentions(name, "barrier") || mentions(name, "wait") || mentions(name, "arrive");
}

bool suggestsFence(std::string_view text) {
  return mentions(text, "fence") || mentions(text, "membar") || mentions(text, "acquire");
}

bool suggestsPoll(std::string_view ptx) {
  return std::ranges::any_of(std::array{"ld.volatile", "ld.acquire", "ld.relaxed", "atom."},
                             [&](const char* opcode) { return ptx.find(opcode) != std::string_view::npos; });
}

bool suggestsSharedMemory(std::string_view name) {
  return mentions(name, "smem") || mentions(name, "shmem") || (mentions(name, "shared") && !name.ends_with("_ptr"));
}

bool hasOwnSharedMemory(std::string_view name) {
  constexpr WordList algorithms{
      "Reduce Scan Load Store Exchange RadixSort RadixRank* MergeSort Histogram Discontinuity AdjacentDifference "
      "Shuffle "
      "RunLengthDecode"};
  return (name.starts_with("Block") && algorithms.has(name.substr(5))) ||
         (name.starts_with("Warp") && algorithms.has(name.substr(4)));
}

}  // namespace bankscope::script
