//! Integers of any width and every floating-point format of MLIR.
