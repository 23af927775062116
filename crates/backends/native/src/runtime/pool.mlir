// The pool that runs the chunks of one parallel loop at a time. The thread that meets the loop works too.

llvm.func @laminir.c.pthread_mutex_init(!llvm.ptr, !llvm.ptr) -> i32
llvm.func @laminir.c.pthread_mutex_lock(!llvm.ptr) -> i32
llvm.func @laminir.c.pthread_mutex_unlock(!llvm.ptr) -> i32
llvm.func @laminir.c.pthread_cond_init(!llvm.ptr, !llvm.ptr) -> i32
llvm.func @laminir.c.pthread_cond_wait(!llvm.ptr, !llvm.ptr) -> i32
llvm.func @laminir.c.pthread_cond_broadcast(!llvm.ptr) -> i32
llvm.func @laminir.c.getpid() -> i32
llvm.func @laminir.c.getenv(!llvm.ptr) -> !llvm.ptr
llvm.func @laminir.c.atoll(!llvm.ptr) -> i64

// The task, its frame and the number of chunks. A worker reads these only once it has claimed a chunk, and the loop cannot
// end before that chunk does.
llvm.mlir.global private @laminir.pool.loop() : !llvm.struct<(ptr, ptr, i64)>
// Each counter has a cache line of its own. `unclaimed` is negative once the workers are to end.
llvm.mlir.global private @laminir.pool.unclaimed(0 : i64) {alignment = 64} : i64
llvm.mlir.global private @laminir.pool.unfinished(0 : i64) {alignment = 64} : i64
llvm.mlir.global private @laminir.pool.is_busy(0 : i64) {alignment = 64} : i64
llvm.mlir.global private @laminir.pool.thread_count(0 : i64) : i64
// Only the thread that has made the pool busy touches the next three.
llvm.mlir.global private @laminir.pool.process(0 : i32) : i32
llvm.mlir.global private @laminir.pool.worker_count(0 : i64) : i64
llvm.mlir.global private @laminir.pool.workers() : !llvm.array<1024 x i64>
llvm.mlir.global private @laminir.pool.lock() {alignment = 16} : !llvm.array<$MUTEX_BYTES x i8>
llvm.mlir.global private @laminir.pool.has_work() {alignment = 16} : !llvm.array<$CONDITION_BYTES x i8>
llvm.mlir.global private @laminir.pool.is_done() {alignment = 16} : !llvm.array<$CONDITION_BYTES x i8>
llvm.mlir.global private constant @laminir.pool.variable("LAMINIR_THREADS\00")

func.func private @laminir.read(%counter: !llvm.ptr) -> i64 attributes {always_inline} {
  %value = llvm.load %counter atomic seq_cst {alignment = 8} : !llvm.ptr -> i64
  return %value : i64
}

// Returns the old value.
func.func private @laminir.set(%counter: !llvm.ptr, %value: i64) -> i64 attributes {always_inline} {
  %old = llvm.atomicrmw xchg %counter, %value seq_cst : !llvm.ptr, i64
  return %old : i64
}

func.func private @laminir.choose_thread_count() -> i64 {
  %zero = arith.constant 0 : i64
  %fixed = arith.constant $FIXED_THREADS : i64
  cf.switch %fixed : i64, [default: ^chosen(%fixed : i64), 0: ^environment]
^environment:
  %null = llvm.mlir.zero : !llvm.ptr
  %variable = llvm.mlir.addressof @laminir.pool.variable : !llvm.ptr
  %text = llvm.call @laminir.c.getenv(%variable) : (!llvm.ptr) -> !llvm.ptr
  %is_set = llvm.icmp "ne" %text, %null : !llvm.ptr
  cf.cond_br %is_set, ^read, ^cores
^read:
  %asked = llvm.call @laminir.c.atoll(%text) : (!llvm.ptr) -> i64
  %is_positive = arith.cmpi sgt, %asked, %zero : i64
  cf.cond_br %is_positive, ^chosen(%asked : i64), ^cores
^cores:
  %cores = call @laminir.core_count() : () -> i64
  cf.br ^chosen(%cores : i64)
^chosen(%count: i64):
  %least = arith.constant 1 : i64
  %most = arith.constant 1024 : i64
  %some = arith.maxsi %count, %least : i64
  %bounded = arith.minsi %some, %most : i64
  return %bounded : i64
}

func.func private @laminir.thread_count() -> i64 {
  %known_at = llvm.mlir.addressof @laminir.pool.thread_count : !llvm.ptr
  %known = call @laminir.read(%known_at) : (!llvm.ptr) -> i64
  cf.switch %known : i64, [default: ^done(%known : i64), 0: ^choose]
^choose:
  %chosen = call @laminir.choose_thread_count() : () -> i64
  call @laminir.set(%known_at, %chosen) : (!llvm.ptr, i64) -> i64
  cf.br ^done(%chosen : i64)
^done(%count: i64):
  return %count : i64
}

// How many chunks to cut a loop into, if it has the work for `worthwhile`. It is 1 inside another parallel loop.
func.func private @laminir.chunk_count(%worthwhile: f64) -> i64 attributes {always_inline} {
  %one = arith.constant 1 : i64
  %two = arith.constant 2.0 : f64
  %is_large = arith.cmpf oge, %worthwhile, %two : f64
  %count = scf.if %is_large -> i64 {
    %several = func.call @laminir.chunk_count_of_large_loop(%worthwhile) : (f64) -> i64
    scf.yield %several : i64
  } else {
    scf.yield %one : i64
  }
  return %count : i64
}

func.func private @laminir.chunk_count_of_large_loop(%worthwhile: f64) -> i64 attributes {no_inline} {
  %one = arith.constant 1 : i64
  %chunks_per_thread = arith.constant $CHUNKS_PER_THREAD : i64
  %threads = call @laminir.thread_count() : () -> i64
  %is_busy_at = llvm.mlir.addressof @laminir.pool.is_busy : !llvm.ptr
  %busy = call @laminir.read(%is_busy_at) : (!llvm.ptr) -> i64
  %is_busy = arith.cmpi eq, %busy, %one : i64
  %is_alone = arith.cmpi eq, %threads, %one : i64
  %is_serial = arith.ori %is_busy, %is_alone : i1
  %most = arith.muli %threads, %chunks_per_thread : i64
  %real_most = arith.sitofp %most : i64 to f64
  %real_count = arith.minimumf %worthwhile, %real_most : f64
  %several = arith.fptosi %real_count : f64 to i64
  %count = arith.select %is_serial, %one, %several : i64
  return %count : i64
}

// Wakes those that wait for a counter which has just changed.
func.func private @laminir.wake(%condition: !llvm.ptr) {
  %lock = llvm.mlir.addressof @laminir.pool.lock : !llvm.ptr
  llvm.call @laminir.c.pthread_mutex_lock(%lock) : (!llvm.ptr) -> i32
  llvm.call @laminir.c.pthread_cond_broadcast(%condition) : (!llvm.ptr) -> i32
  llvm.call @laminir.c.pthread_mutex_unlock(%lock) : (!llvm.ptr) -> i32
  return
}

func.func private @laminir.has_reached(%counter: !llvm.ptr, %wants_zero: i1) -> i1 attributes {always_inline} {
  %zero = arith.constant 0 : i64
  %value = call @laminir.read(%counter) : (!llvm.ptr) -> i64
  %is_zero = arith.cmpi eq, %value, %zero : i64
  %has_reached = arith.cmpi eq, %is_zero, %wants_zero : i1
  return %has_reached : i1
}

// Returns once the counter is zero, or once it is not. It looks for some hundred microseconds before it sleeps.
func.func private @laminir.await(%counter: !llvm.ptr, %wants_zero: i1, %changed: !llvm.ptr) {
  %one = arith.constant 1 : i64
  %patience = arith.constant 1024 : i64
  %lock = llvm.mlir.addressof @laminir.pool.lock : !llvm.ptr
  cf.br ^look(%patience : i64)
^look(%tries: i64):
  %is_there = call @laminir.has_reached(%counter, %wants_zero) : (!llvm.ptr, i1) -> i1
  cf.cond_br %is_there, ^done, ^yield
^yield:
  llvm.call @laminir.c.sched_yield() : () -> i32
  %fewer = arith.subi %tries, %one : i64
  cf.switch %fewer : i64, [default: ^look(%fewer : i64), 0: ^lock]
^lock:
  llvm.call @laminir.c.pthread_mutex_lock(%lock) : (!llvm.ptr) -> i32
  cf.br ^look_again
^look_again:
  %is_there_now = call @laminir.has_reached(%counter, %wants_zero) : (!llvm.ptr, i1) -> i1
  cf.cond_br %is_there_now, ^unlock, ^sleep
^sleep:
  llvm.call @laminir.c.pthread_cond_wait(%changed, %lock) : (!llvm.ptr, !llvm.ptr) -> i32
  cf.br ^look_again
^unlock:
  llvm.call @laminir.c.pthread_mutex_unlock(%lock) : (!llvm.ptr) -> i32
  cf.br ^done
^done:
  return
}

// Claims and runs chunks until there is none. Returns whether the pool goes on.
func.func private @laminir.run_chunks() -> i1 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %unclaimed = llvm.mlir.addressof @laminir.pool.unclaimed : !llvm.ptr
  %unfinished = llvm.mlir.addressof @laminir.pool.unfinished : !llvm.ptr
  cf.br ^look
^look:
  %left = call @laminir.read(%unclaimed) : (!llvm.ptr) -> i64
  %has_chunk = arith.cmpi sgt, %left, %zero : i64
  cf.cond_br %has_chunk, ^claim, ^done
^claim:
  %fewer = arith.subi %left, %one : i64
  %outcome = llvm.cmpxchg %unclaimed, %left, %fewer seq_cst seq_cst : !llvm.ptr, i64
  %is_claimed = llvm.extractvalue %outcome[1] : !llvm.struct<(i64, i1)>
  cf.cond_br %is_claimed, ^run, ^look
^run:
  %loop_at = llvm.mlir.addressof @laminir.pool.loop : !llvm.ptr
  %loop = llvm.load %loop_at : !llvm.ptr -> !llvm.struct<(ptr, ptr, i64)>
  %task = llvm.extractvalue %loop[0] : !llvm.struct<(ptr, ptr, i64)>
  %frame = llvm.extractvalue %loop[1] : !llvm.struct<(ptr, ptr, i64)>
  %count = llvm.extractvalue %loop[2] : !llvm.struct<(ptr, ptr, i64)>
  %chunk = arith.subi %count, %left : i64
  llvm.call %task(%frame, %chunk) : !llvm.ptr, (!llvm.ptr, i64) -> ()
  %were_unfinished = llvm.atomicrmw sub %unfinished, %one seq_cst : !llvm.ptr, i64
  cf.switch %were_unfinished : i64, [default: ^look, 1: ^was_last]
^was_last:
  %is_done = llvm.mlir.addressof @laminir.pool.is_done : !llvm.ptr
  call @laminir.wake(%is_done) : (!llvm.ptr) -> ()
  cf.br ^look
^done:
  %goes_on = arith.cmpi eq, %left, %zero : i64
  return %goes_on : i1
}

llvm.func internal @laminir.work() {
  %false = arith.constant false
  %unclaimed = llvm.mlir.addressof @laminir.pool.unclaimed : !llvm.ptr
  %has_work = llvm.mlir.addressof @laminir.pool.has_work : !llvm.ptr
  cf.br ^again
^again:
  func.call @laminir.await(%unclaimed, %false, %has_work) : (!llvm.ptr, i1, !llvm.ptr) -> ()
  %goes_on = func.call @laminir.run_chunks() : () -> i1
  cf.cond_br %goes_on, ^again, ^end
^end:
  llvm.return
}

// Whether the workers are threads of this process. They are not before the first loop, or after a `fork`.
func.func private @laminir.has_workers() -> i1 {
  %owner_at = llvm.mlir.addressof @laminir.pool.process : !llvm.ptr
  %owner = llvm.load %owner_at : !llvm.ptr -> i32
  %process = llvm.call @laminir.c.getpid() : () -> i32
  %is_owner = arith.cmpi eq, %owner, %process : i32
  return %is_owner : i1
}

func.func private @laminir.reset_pool() {
  %zero = arith.constant 0 : i64
  %null = llvm.mlir.zero : !llvm.ptr
  %owner_at = llvm.mlir.addressof @laminir.pool.process : !llvm.ptr
  %count_at = llvm.mlir.addressof @laminir.pool.worker_count : !llvm.ptr
  %lock = llvm.mlir.addressof @laminir.pool.lock : !llvm.ptr
  %has_work = llvm.mlir.addressof @laminir.pool.has_work : !llvm.ptr
  %is_done = llvm.mlir.addressof @laminir.pool.is_done : !llvm.ptr
  %process = llvm.call @laminir.c.getpid() : () -> i32
  llvm.store %process, %owner_at : i32, !llvm.ptr
  llvm.store %zero, %count_at : i64, !llvm.ptr
  llvm.call @laminir.c.pthread_mutex_init(%lock, %null) : (!llvm.ptr, !llvm.ptr) -> i32
  llvm.call @laminir.c.pthread_cond_init(%has_work, %null) : (!llvm.ptr, !llvm.ptr) -> i32
  llvm.call @laminir.c.pthread_cond_init(%is_done, %null) : (!llvm.ptr, !llvm.ptr) -> i32
  return
}

// Starts the workers that a loop of so many chunks can use, as far as the system allows.
func.func private @laminir.start_workers(%chunks: i64) {
  %one = arith.constant 1 : i64
  %count_at = llvm.mlir.addressof @laminir.pool.worker_count : !llvm.ptr
  %workers = llvm.mlir.addressof @laminir.pool.workers : !llvm.ptr
  %work = llvm.mlir.addressof @laminir.work : !llvm.ptr
  %threads = call @laminir.thread_count() : () -> i64
  %useful = arith.minsi %threads, %chunks : i64
  %has_workers = call @laminir.has_workers() : () -> i1
  cf.cond_br %has_workers, ^count, ^reset
^reset:
  call @laminir.reset_pool() : () -> ()
  cf.br ^count
^count:
  %count = llvm.load %count_at : !llvm.ptr -> i64
  %one_more = arith.addi %count, %one : i64
  %is_short = arith.cmpi slt, %one_more, %useful : i64
  cf.cond_br %is_short, ^start, ^done
^start:
  %thread = llvm.getelementptr %workers[%count] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %has_started = call @laminir.start_thread(%thread, %work) : (!llvm.ptr, !llvm.ptr) -> i1
  cf.cond_br %has_started, ^started, ^done
^started:
  llvm.store %one_more, %count_at : i64, !llvm.ptr
  cf.br ^count
^done:
  return
}

// Runs `task` for each chunk below `count`.
llvm.func internal @laminir.parallel(%task: !llvm.ptr, %frame: !llvm.ptr, %count: i64) attributes {no_inline} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %is_busy = llvm.mlir.addressof @laminir.pool.is_busy : !llvm.ptr
  %was_busy = func.call @laminir.set(%is_busy, %one) : (!llvm.ptr, i64) -> i64
  cf.switch %was_busy : i64, [default: ^alone, 0: ^together]
^alone:
  scf.for %chunk = %zero to %count step %one : i64 {
    llvm.call %task(%frame, %chunk) : !llvm.ptr, (!llvm.ptr, i64) -> ()
  }
  llvm.return
^together:
  %true = arith.constant true
  %loop_at = llvm.mlir.addressof @laminir.pool.loop : !llvm.ptr
  %unclaimed = llvm.mlir.addressof @laminir.pool.unclaimed : !llvm.ptr
  %unfinished = llvm.mlir.addressof @laminir.pool.unfinished : !llvm.ptr
  %has_work = llvm.mlir.addressof @laminir.pool.has_work : !llvm.ptr
  %is_done = llvm.mlir.addressof @laminir.pool.is_done : !llvm.ptr
  func.call @laminir.start_workers(%count) : (i64) -> ()
  %empty = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
  %with_task = llvm.insertvalue %task, %empty[0] : !llvm.struct<(ptr, ptr, i64)>
  %with_frame = llvm.insertvalue %frame, %with_task[1] : !llvm.struct<(ptr, ptr, i64)>
  %loop = llvm.insertvalue %count, %with_frame[2] : !llvm.struct<(ptr, ptr, i64)>
  llvm.store %loop, %loop_at : !llvm.struct<(ptr, ptr, i64)>, !llvm.ptr
  func.call @laminir.set(%unfinished, %count) : (!llvm.ptr, i64) -> i64
  func.call @laminir.set(%unclaimed, %count) : (!llvm.ptr, i64) -> i64
  func.call @laminir.wake(%has_work) : (!llvm.ptr) -> ()
  func.call @laminir.run_chunks() : () -> i1
  func.call @laminir.await(%unfinished, %true, %is_done) : (!llvm.ptr, i1, !llvm.ptr) -> ()
  func.call @laminir.set(%is_busy, %zero) : (!llvm.ptr, i64) -> i64
  llvm.return
}

// Ends the workers. The pool stays busy, so later loops run on one thread. If a loop is running, the process must be
// exiting, as its code could not be unloaded, and the workers are left alone.
llvm.func internal @laminir.stop_pool() {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %end = arith.constant -1 : i64
  %is_busy = llvm.mlir.addressof @laminir.pool.is_busy : !llvm.ptr
  %was_busy = func.call @laminir.set(%is_busy, %one) : (!llvm.ptr, i64) -> i64
  cf.switch %was_busy : i64, [default: ^done, 0: ^idle]
^idle:
  %has_workers = func.call @laminir.has_workers() : () -> i1
  cf.cond_br %has_workers, ^stop, ^done
^stop:
  %unclaimed = llvm.mlir.addressof @laminir.pool.unclaimed : !llvm.ptr
  %has_work = llvm.mlir.addressof @laminir.pool.has_work : !llvm.ptr
  %count_at = llvm.mlir.addressof @laminir.pool.worker_count : !llvm.ptr
  %workers = llvm.mlir.addressof @laminir.pool.workers : !llvm.ptr
  func.call @laminir.set(%unclaimed, %end) : (!llvm.ptr, i64) -> i64
  func.call @laminir.wake(%has_work) : (!llvm.ptr) -> ()
  %count = llvm.load %count_at : !llvm.ptr -> i64
  scf.for %i = %zero to %count step %one : i64 {
    %thread = llvm.getelementptr %workers[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
    func.call @laminir.join(%thread) : (!llvm.ptr) -> ()
  }
  cf.br ^done
^done:
  llvm.return
}
