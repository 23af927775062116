// Arithmetic that processors and the C library lack.

// `x` in the nearest format of this precision and least exponent, as a double. `mode` is the number of an
// `arith` rounding mode. Beyond `largest` the result is infinite, unless the mode rounds towards zero there.
double laminir_round(double x, int64_t precision, int64_t least_exponent, double largest, int64_t mode) {
  enum { NEAREST_EVEN, DOWNWARD, UPWARD, TOWARD_ZERO, NEAREST_AWAY };
  if (!isfinite(x) || x == 0) return x;
  int exponent = ilogb(x);
  int quantum = (exponent > least_exponent ? exponent : least_exponent) - (precision - 1);
  double steps = scalbn(x, -quantum);
  if (steps == 0) steps = copysign(0x1p-8, x);
  steps = mode == NEAREST_EVEN ? rint(steps)
          : mode == DOWNWARD   ? floor(steps)
          : mode == UPWARD     ? ceil(steps)
          : mode == TOWARD_ZERO ? trunc(steps)
                                : round(steps);
  double rounded = scalbn(steps, quantum);
  bool truncates = mode == TOWARD_ZERO || mode == (x < 0 ? UPWARD : DOWNWARD);
  return fabs(rounded) <= largest ? rounded : copysign(truncates ? largest : INFINITY, x);
}

// `a * b + c` for numbers whose product is exact. The last bit is set if any was lost, so that a second
// rounding gives what a single one would.
double laminir_fma_to_odd(double a, double b, double c) {
  double product = a * b, sum = product + c, part = sum - product;
  double lost = (product - (sum - part)) + (c - part);
  uint64_t bits = __builtin_bit_cast(uint64_t, sum);
  if (isfinite(sum) && lost != 0) bits = (bits - ((lost < 0) != (sum < 0))) | 1;
  return __builtin_bit_cast(double, bits);
}

static uint64_t table_word(int64_t table, int64_t index) {
  uint64_t word;
  memcpy(&word, laminir_texts + table + index * sizeof word, sizeof word);
  return word;
}

// The value of a tiny float. The table has a double for each bit pattern.
double laminir_decode(int64_t bits, int64_t table) { return __builtin_bit_cast(double, table_word(table, bits)); }

// The bits of `x` as a tiny float. The table has `count` pairs, in order: the bits of a double, and the result
// from there on.
int64_t laminir_encode(double x, int64_t table, int64_t count) {
  int64_t first = 0;
  for (int64_t half; (half = count / 2) > 0; count -= half)
    if (table_word(table, 2 * (first + half)) <= __builtin_bit_cast(uint64_t, x)) first += half;
  return table_word(table, 2 * first + 1);
}

// LLVM's code for bf16 calls these, and the libraries of most systems do not have them yet.
__attribute__((weak)) __bf16 __truncsfbf2(float x) {
  uint32_t bits = __builtin_bit_cast(uint32_t, x);
  bits = isnan(x) ? bits | 1 << 22 : bits + 0x7fff + (bits >> 16 & 1);
  return __builtin_bit_cast(__bf16, (uint16_t)(bits >> 16));
}

__attribute__((weak)) __bf16 __truncdfbf2(double x) {
  // Volatile, or the two conversions become one call of this very function.
  volatile float exact = laminir_round(x, 8, -126, 0x1.fep127, 0);
  return __truncsfbf2(exact);
}

double laminir_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

int64_t laminir_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}
