// Ending a program with an error, and keeping what it has printed.

// Shared with the compiler that runs the program. `process.rs` has the same layout.
typedef struct {
  int64_t threads;
  // Where the message of a failed check starts among the texts, or -1.
  int64_t text;
  char crash[128];
} Report;

// Null unless the compiler runs the program.
static Report *report;

// Only the first thread to fail returns.
static void begin_failure(void) {
  static atomic_flag is_failing;
  while (atomic_flag_test_and_set(&is_failing)) pause();
  fflush(NULL);
}

NO_INLINE _Noreturn __attribute__((cold)) static void fail(int64_t text, int64_t length) {
  begin_failure();
  if (report) report->text = text;
  else fwrite(laminir_texts + text, 1, length, stderr);
  _exit(1);
}

void laminir_check(int64_t holds, int64_t text, int64_t length) {
  if (!holds) fail(text, length);
}

NO_INLINE _Noreturn __attribute__((cold)) static void crash(const char *cause) {
  begin_failure();
  if (report) strncpy(report->crash, cause, sizeof report->crash - 1);
  else fprintf(stderr, "error: the program crashed: %s\n", cause);
  _exit(1);
}

// Only what is touched of a stack is committed, but a cap on memory counts all of it.
enum { MAX_STACK_BYTES = 512 << 20, MIN_STACK_BYTES = 4 << 20, GUARD_BYTES = 1 << 20, SIGNAL_STACK_BYTES = 64 << 10 };

// That of each thread that the runtime starts. It is 0 until the first has started.
static size_t stack_bytes;

static void on_signal(int signal, siginfo_t *info, void *context) {
  (void)context;
  // The handler's stack is at the top of its thread's own, so an address not far below is in that one's guard.
  uintptr_t depth = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)info->si_addr;
  switch (signal) {
  case SIGSEGV:
  case SIGBUS:
    crash(depth - (stack_bytes - GUARD_BYTES) < 3 * GUARD_BYTES ? "stack overflow" : "invalid memory access");
  case SIGFPE:
    crash("integer division by zero, or overflow in a division");
  case SIGABRT:
    crash("aborted");
  default:
    crash("illegal instruction, as where the program reaches undefined behaviour");
  }
}

static void catch_crashes(void) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGILL, SIGTRAP};
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) sigaction(signals[i], &action, NULL);
}

static void *with_signal_stack(void *work) {
  char stack[SIGNAL_STACK_BYTES];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  ((void (*)(void))work)();
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  return NULL;
}

static bool start_with_stack(pthread_t *thread, void (*work)(void), size_t bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_attr_setguardsize(&attributes, GUARD_BYTES);
  bool started = pthread_create(thread, &attributes, with_signal_stack, (void *)work) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

// The first thread settles the size of all stacks: a small share of any cap, or less if that cannot be had.
static bool start_thread(pthread_t *thread, void (*work)(void)) {
  if (stack_bytes) return start_with_stack(thread, work, stack_bytes);

  struct rlimit data = {.rlim_cur = RLIM_INFINITY}, addresses = data;
  getrlimit(RLIMIT_DATA, &data);
  getrlimit(RLIMIT_AS, &addresses);
  rlim_t share = (data.rlim_cur < addresses.rlim_cur ? data.rlim_cur : addresses.rlim_cur) / 16;
  for (stack_bytes = MAX_STACK_BYTES; stack_bytes >= MIN_STACK_BYTES; stack_bytes /= 2) {
    bool is_affordable = stack_bytes <= share || stack_bytes == MIN_STACK_BYTES;
    if (is_affordable && start_with_stack(thread, work, stack_bytes)) return true;
  }
  stack_bytes = 0;
  return false;
}
