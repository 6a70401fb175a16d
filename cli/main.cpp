#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "pilotwalk/cli/command_line.hpp"

int main(int argc, char** argv) {
#ifdef __GLIBC__
  // Fits free and take large matrices over and over, and fresh pages are slow to come by.
  // NOLINTBEGIN(concurrency-mt-unsafe): there is one thread so far.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
#endif
  return pilotwalk::run_command_line({argv + 1, argv + argc});
}
