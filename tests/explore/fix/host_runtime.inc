// Enough of CUDA to run a kernel on the host. It starts the program that host_run.cpp writes.

#include <stddef.h>
#include <stdio.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))

struct __align__(8) int2 { int x, y; };
struct __align__(16) int4 { int x, y, z, w; };
struct { unsigned x, y, z; } threadIdx, blockIdx;

namespace host {

using Launch = void (*)(const int* in, unsigned* out, int n);

constexpr unsigned threads = 64;
ucontext_t scheduler, fibers[threads];
char stacks[threads][1 << 14];
unsigned running;
Launch launch;
int in[1 << 13], n;
unsigned out[256];

void thread() {
  launch(in, out, n);
  --running;
}

// Each thread is a fiber, which runs until its next barrier.
void runBlock() {
  for (unsigned id = 0; id < threads; ++id) {
    getcontext(&fibers[id]);
    fibers[id].uc_stack.ss_sp = stacks[id];
    fibers[id].uc_stack.ss_size = sizeof stacks[id];
    fibers[id].uc_link = &scheduler;
    makecontext(&fibers[id], thread, 0);
  }
  for (running = threads; running > 0;) {
    for (threadIdx.x = 0; threadIdx.x < threads; ++threadIdx.x) swapcontext(&scheduler, &fibers[threadIdx.x]);
  }
}

// Prints a line with a hash of the output for each argument. A process of its own lets the other kernels outlive a fault.
void run(int id, Launch kernel) {
  fflush(stdout);
  if (fork() == 0) {
    launch = kernel;
    printf("%d", id);
    unsigned seed = 1;
    for (n = 0; n < 4; ++n) {
      for (int& each : in) each = (seed = seed * 1664525 + 1013904223) >> 12;
      for (blockIdx.x = 0; blockIdx.x < 2; ++blockIdx.x) runBlock();
      unsigned long long hash = 0;
      for (const unsigned each : out) hash = hash * 1000003 + each;
      printf(" %llx", hash);
    }
    puts("");
    fflush(stdout);
    _exit(0);
  }
  int status = 0;
  wait(&status);
  if (status != 0) printf("%d faults\n", id);
}

}  // namespace host

void __syncthreads() { swapcontext(&host::fibers[threadIdx.x], &host::scheduler); }
