func.func @log(%x: f64) -> f64 {
  %hundred = arith.constant 100.0 : f64
  %sum = arith.addf %x, %hundred : f64
  return %sum : f64
}

func.func @logarithm(%x: f64) -> f64 {
  %y = math.log %x : f64
  return %y : f64
}

func.func @own_log_of_one() -> f64 {
  %one = arith.constant 1.0 : f64
  %y = call @log(%one) : (f64) -> f64
  return %y : f64
}

func.func private @malloc(%x: i64) -> i64 attributes {no_inline} {
  %twice = arith.addi %x, %x : i64
  return %twice : i64
}

func.func @through_buffer(%x: i64) -> i64 {
  %buffer = memref.alloc() : memref<i64>
  memref.store %x, %buffer[] : memref<i64>
  %loaded = memref.load %buffer[] : memref<i64>
  memref.dealloc %buffer : memref<i64>
  %twice = call @malloc(%loaded) : (i64) -> i64
  return %twice : i64
}

// A processor may have no instruction for this, and then calls the library.
func.func @round(%x: f64) -> f64 {
  %floor = math.floor %x : f64
  %nearest = math.round %floor : f64
  return %nearest : f64
}

func.func @floor(%x: f64) -> f64 {
  %y = call @round(%x) : (f64) -> f64
  return %y : f64
}
