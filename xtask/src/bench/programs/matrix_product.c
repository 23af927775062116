// The loops of matrix_product.mlir.
#include <stdio.h>
#include <stdlib.h>

enum { N = 250 };

int main(void) {
  double(*a)[N] = malloc(sizeof(double[N][N])), (*c)[N] = malloc(sizeof(double[N][N]));
  for (long i = 0; i < N; i++)
    for (long j = 0; j < N; j++) a[i][j] = i + j, c[i][j] = 0;
  for (long i = 0; i < N; i++)
    for (long j = 0; j < N; j++)
      for (long k = 0; k < N; k++) c[i][j] += a[i][k] * a[k][j];
  printf("%g\n", c[1][2]);
}
