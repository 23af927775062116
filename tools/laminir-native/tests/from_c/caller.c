#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  double *allocated, *aligned;
  int64_t offset, size, stride;
} Row;

double _mlir_ciface_dot(Row *a, Row *b);
bool is_odd(int32_t x);
void _mlir_ciface_iota(Row *result, int64_t count);

double defined_in_c(int64_t x) { return x + 10; }

int main(void) {
  double a[] = {1, 2, 3}, b[] = {4, 5, 6};
  printf("dot %g\n", _mlir_ciface_dot(&(Row){a, a, 0, 3, 1}, &(Row){b, b, 0, 3, 1}));
  printf("is_odd %d %d\n", is_odd(255), is_odd(254));
  Row row;
  _mlir_ciface_iota(&row, 1000000);
  printf("iota %g %g\n", row.aligned[0], row.aligned[row.size - 1]);
  free(row.allocated);
}
