// Usage: threads affine|scf|forall COUNT. Runs that loop, and prints how many threads the process then has.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// Without a C interface, a memref is passed as its fields.
typedef void Fill(int64_t *allocated, int64_t *aligned, int64_t offset, int64_t size, int64_t stride, int64_t count);
Fill fill_affine, fill_scf, fill_forall;

int main(int argc, char **argv) {
  if (argc != 3) return 1;
  Fill *fill = *argv[1] == 'a' ? fill_affine : *argv[1] == 's' ? fill_scf : fill_forall;
  int64_t count = atoll(argv[2]), *numbers = calloc(count, sizeof *numbers);
  fill(numbers, numbers, 0, count, 1, count);
  for (int64_t i = 0; i < count; i++)
    if (numbers[i] != i) return 1;

  FILE *status = fopen("/proc/self/status", "r");
  char line[256];
  for (int threads; fgets(line, sizeof line, status);)
    if (sscanf(line, "Threads: %d", &threads) == 1) printf("%d\n", threads);
}
