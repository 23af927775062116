// RUN: laminir-opt %s --allow-unregistered-dialect --verify-diagnostics

// expected-error @below {{the alias '!node' is not defined above}}
!node = !my.pointer<!node>
