// The pool that runs the chunks of one parallel loop at a time. The thread that meets the loop works too.

typedef void Task(void *captured, int64_t chunk);

enum {
  MAX_THREADS = 1024,
  // More chunks than threads even out iterations of unequal cost.
  CHUNKS_PER_THREAD = 8,
  // A thread looks for work this many times before it sleeps, some hundred microseconds in all.
  PATIENCE = 1 << 10,
};

static struct {
  // A worker reads these only once it has claimed a chunk, and the loop cannot end before that chunk does.
  Task *task;
  void *captured;
  int64_t count;
  _Alignas(CACHE_LINE_BYTES) _Atomic int64_t unclaimed;
  _Alignas(CACHE_LINE_BYTES) _Atomic int64_t unfinished;
  _Alignas(CACHE_LINE_BYTES) atomic_bool is_busy;
  int64_t workers;
  pthread_mutex_t lock;
  pthread_cond_t has_work, is_done;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER, .is_done = PTHREAD_COND_INITIALIZER};

static int64_t choose_thread_count(void) {
  if (report) return report->threads;
  const char *text = getenv("LAMINIR_THREADS");
  int64_t count = text ? atoll(text) : 0;
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (count < 1 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
#endif
  if (count < 1) count = sysconf(_SC_NPROCESSORS_ONLN);
  return count < 1 ? 1 : count > MAX_THREADS ? MAX_THREADS : count;
}

static int64_t thread_count(void) {
  static _Atomic int64_t count;
  if (count == 0) count = choose_thread_count();
  return count;
}

static void run_chunks(void) {
  for (int64_t left = pool.unclaimed; left > 0;) {
    if (!atomic_compare_exchange_weak(&pool.unclaimed, &left, left - 1)) continue;
    pool.task(pool.captured, pool.count - left);
    if (--pool.unfinished == 0) {
      pthread_mutex_lock(&pool.lock);
      pthread_cond_signal(&pool.is_done);
      pthread_mutex_unlock(&pool.lock);
    }
    left = pool.unclaimed;
  }
}

// Returns once `counter` is zero, or once it is not.
static void await(_Atomic int64_t *counter, bool zero, pthread_cond_t *changed) {
  for (int tries = 0; tries < PATIENCE; tries++) {
    if ((*counter == 0) == zero) return;
    sched_yield();
  }
  pthread_mutex_lock(&pool.lock);
  while ((*counter == 0) != zero) pthread_cond_wait(changed, &pool.lock);
  pthread_mutex_unlock(&pool.lock);
}

static void work_for_ever(void) {
  for (;; run_chunks()) await(&pool.unclaimed, false, &pool.has_work);
}

// How many chunks to cut a loop into, if it has the work for `worthwhile`. It is 1 inside another parallel loop.
int64_t laminir_chunk_count(double worthwhile) {
  if (!(worthwhile >= 2)) return 1;
  int64_t threads = thread_count(), most = threads * CHUNKS_PER_THREAD;
  return threads == 1 || pool.is_busy ? 1 : worthwhile < most ? (int64_t)worthwhile : most;
}

// Runs `task` for each chunk below `count`.
NO_INLINE void laminir_parallel(Task *task, void *captured, int64_t count) {
  if (atomic_exchange(&pool.is_busy, true)) {
    for (int64_t chunk = 0; chunk < count; chunk++) task(captured, chunk);
    return;
  }
  pthread_t thread;
  while (pool.workers + 1 < thread_count() && pool.workers + 1 < count && start_thread(&thread, work_for_ever))
    pool.workers++;
  pool.task = task;
  pool.captured = captured;
  pool.unfinished = pool.count = count;
  pthread_mutex_lock(&pool.lock);
  pool.unclaimed = count;
  pthread_cond_broadcast(&pool.has_work);
  pthread_mutex_unlock(&pool.lock);
  run_chunks();
  await(&pool.unfinished, true, &pool.is_done);
  pool.is_busy = false;
}
