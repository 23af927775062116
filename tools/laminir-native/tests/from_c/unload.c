// Usage: unload LIBRARY. Several times, loads it, runs a parallel loop, unloads it, and prints the numbers of threads.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

enum { COUNT = 1000000 };

typedef void Fill(int64_t *allocated, int64_t *aligned, int64_t offset, int64_t size, int64_t stride, int64_t count);

static int thread_count(void) {
  FILE *status = fopen("/proc/self/status", "r");
  char line[256];
  int threads = 0;
  while (fgets(line, sizeof line, status)) sscanf(line, "Threads: %d", &threads);
  fclose(status);
  return threads;
}

int main(int argc, char **argv) {
  static int64_t numbers[COUNT];
  for (int round = 0; argc == 2 && round < 5; round++) {
    void *library = dlopen(argv[1], RTLD_NOW);
    if (!library) return 1;
    ((Fill *)dlsym(library, "fill_scf"))(numbers, numbers, 0, COUNT, 1, COUNT);
    int while_loaded = thread_count();
    dlclose(library);
    // The system counts a thread for a moment after it has been joined.
    for (int tries = 0; tries < 1000 && thread_count() > 1; tries++) usleep(1000);
    printf("%d threads, then %d\n", while_loaded, thread_count());
  }
}
