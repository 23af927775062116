// Buffers. The names are those that upstream's lowering of `memref` calls.

enum { CACHE_LINE_BYTES = 64, SMALL_BUFFER_BYTES = 1024 };

// What an unranked memref points to.
typedef struct {
  char *allocated, *aligned;
  int64_t offset;
  // The sizes, and then the strides.
  int64_t shape[];
} Descriptor;

typedef struct {
  int64_t rank;
  Descriptor *descriptor;
} Unranked;

// A large buffer starts a cache line, so that its widest vectors do not straddle two. C may `free` it.
__attribute__((always_inline)) void *_mlir_memref_to_llvm_aligned_alloc(size_t alignment, size_t bytes) {
  size_t wide = alignment > CACHE_LINE_BYTES ? alignment : CACHE_LINE_BYTES;
  void *buffer = bytes < SMALL_BUFFER_BYTES && alignment <= _Alignof(max_align_t)
                     ? malloc(bytes ? bytes : 1)
                     : aligned_alloc(wide, bytes > SIZE_MAX / 2 ? bytes : (bytes + wide - 1) & -wide);
  if (!buffer) crash("out of memory");
  return buffer;
}

void _mlir_memref_to_llvm_free(void *buffer) { free(buffer); }

static void copy_rows(int64_t rank, const int64_t *sizes, int64_t element_bytes, const char *from,
                      const int64_t *from_strides, char *to, const int64_t *to_strides) {
  if (rank == 0 || (rank == 1 && *from_strides == 1 && *to_strides == 1)) {
    memmove(to, from, element_bytes * (rank ? *sizes : 1));
    return;
  }
  for (int64_t i = 0; i < *sizes; i++)
    copy_rows(rank - 1, sizes + 1, element_bytes, from + i * *from_strides * element_bytes, from_strides + 1,
              to + i * *to_strides * element_bytes, to_strides + 1);
}

void memrefCopy(int64_t element_bytes, const Unranked *source, const Unranked *target) {
  const Descriptor *from = source->descriptor, *to = target->descriptor;
  int64_t rank = source->rank;
  copy_rows(rank, from->shape, element_bytes, from->aligned + from->offset * element_bytes, from->shape + rank,
            to->aligned + to->offset * element_bytes, to->shape + rank);
}
