#pragma once

#include <string_view>

// What can be said of a function or a type from its name alone, where its definition is in a header that is not read.

namespace bankscope::script {

/// The name of a function that is called.
struct CalledName {
  std::string_view name;
  /// The outermost namespace or class that it is qualified with, if any.
  std::string_view qualifier;
  /// It is called on an object.
  bool isMember = false;

  /// Whether it is known to take no reference that it could write through, as a function of C or of CUDA takes none.
  bool takesValues() const;
  /// Whether it is one of CUDA's own, so that asking for its definition would be poor advice.
  bool isOfCuda() const;
  bool isMatrixFunction() const { return name.ends_with("_matrix_sync"); }
  bool fetchesTexture() const;
  bool suggestsStore() const;
};

bool suggestsBarrier(std::string_view name);
/// Whether a name or a piece of PTX suggests a fence, or an access that comes with one.
bool suggestsFence(std::string_view text);
/// Whether a piece of PTX may read what another thread stores meanwhile.
bool suggestsPoll(std::string_view ptx);
bool suggestsSharedMemory(std::string_view name);

/// Whether the name is that of one of CUB's block and warp classes, which have shared memory of their own unless they
/// are given some.
bool hasOwnSharedMemory(std::string_view name);

}  // namespace bankscope::script
