// Output, through the C library's buffer so that it keeps its order with that of a C caller.

NO_INLINE void laminir_print_text(int64_t text, int64_t length) { fwrite(laminir_texts + text, 1, length, stdout); }
NO_INLINE void laminir_print_signed(int64_t x) { printf("%" PRId64, x); }
NO_INLINE void laminir_print_unsigned(uint64_t x) { printf("%" PRIu64, x); }
NO_INLINE void laminir_print_float(double x) { printf("%g", x); }
NO_INLINE void laminir_print_flops(double x) { fprintf(stderr, "%.6f GFLOPS\n", x / 1e9); }

// An integer of `count` words, least significant first, which it overwrites.
NO_INLINE void laminir_print_words(uint64_t *words, int64_t count, int64_t is_signed) {
  if (is_signed && words[count - 1] >> 63) {
    putchar('-');
    for (int64_t i = 0, carry = 1; i < count; i++) carry &= (words[i] = ~words[i] + carry) == 0;
  }
  // Each division gives 18 digits, which is more than half a word's worth.
  const uint64_t base = 1000000000000000000;
  uint64_t groups[2 * count], *group = groups;
  do {
    unsigned __int128 rest = 0;
    for (int64_t i = count; i-- > 0; rest %= base) words[i] = (rest = rest << 64 | words[i]) / base;
    *group++ = rest;
    while (count > 0 && words[count - 1] == 0) count--;
  } while (count > 0);
  printf("%" PRIu64, *--group);
  while (group > groups) printf("%018" PRIu64, *--group);
}

static void print_list(const char *name, const int64_t *list, int64_t count) {
  printf(" %s = [", name);
  for (int64_t i = 0; i < count; i++) printf(i ? ", %" PRId64 : "%" PRId64, list[i]);
  putchar(']');
}

typedef void PrintElement(const char *buffer, int64_t position);

static void print_rows(const Descriptor *memref, int64_t rank, int depth, int64_t position, PrintElement *print) {
  if (depth == rank) return print(memref->aligned, position);
  putchar('[');
  for (int64_t i = 0; i < memref->shape[depth]; i++) {
    if (i > 0) printf(depth + 1 == rank ? ", %*s" : ", \n%*s", depth + 1, "");
    print_rows(memref, rank, depth + 1, position + i * memref->shape[rank + depth], print);
  }
  putchar(']');
}

NO_INLINE static void print_memref(int64_t rank, const Descriptor *memref, PrintElement *print) {
  printf("Unranked Memref base@ = 0x%" PRIxPTR " rank = %" PRId64 " offset = %" PRId64,
         (uintptr_t)memref->aligned, rank, memref->offset);
  print_list("sizes", memref->shape, rank);
  print_list("strides", memref->shape + rank, rank);
  fputs(rank ? " data = \n" : " data = \n[", stdout);
  print_rows(memref, rank, 0, memref->offset, print);
  fputs(rank ? "\n" : "]\n", stdout);
}

#define MEMREF_PRINTER(name, Element, print)                                                                   \
  static void print_##name(const char *buffer, int64_t position) { print(((const Element *)buffer)[position]); } \
  void laminir_print_memref_##name(int64_t rank, const Descriptor *memref) {                                   \
    print_memref(rank, memref, print_##name);                                                                  \
  }

MEMREF_PRINTER(i8, char, putchar)
MEMREF_PRINTER(i16, int16_t, laminir_print_signed)
MEMREF_PRINTER(i32, int32_t, laminir_print_signed)
MEMREF_PRINTER(i64, int64_t, laminir_print_signed)
MEMREF_PRINTER(index, uint64_t, laminir_print_unsigned)
MEMREF_PRINTER(f16, _Float16, laminir_print_float)
MEMREF_PRINTER(bf16, __bf16, laminir_print_float)
MEMREF_PRINTER(f32, float, laminir_print_float)
MEMREF_PRINTER(f64, double, laminir_print_float)
