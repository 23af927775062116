#include <stdint.h>
#include <stdio.h>

double log(double x);
double floor(double x);
double logarithm(double x);
double own_log_of_one(void);
int64_t through_buffer(int64_t x);

int main(void) {
  printf("own log %g\n", log(8));
  printf("logarithm %g\n", logarithm(1));
  printf("own log from the module %g\n", own_log_of_one());
  printf("own malloc %d\n", (int)through_buffer(4));
  printf("own floor %g\n", floor(2.5));
}
