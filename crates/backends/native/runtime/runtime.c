// What compiled programs call. It is linked into each module as bitcode, and what is unused is dropped, so
// an object file needs only the C library. Integers cross as 64 bits, which spares thinking about extension.

#define _GNU_SOURCE
// A module may declare `putchar` with other types, so the headers must not define it.
#define __NO_INLINE__
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define NO_INLINE __attribute__((noinline))

// The strings of the module, one after the other.
extern const char laminir_texts[];

#include "failure.c"
#include "memory.c"
#include "numbers.c"
#include "print.c"
#include "threads.c"
#include "start.c"
