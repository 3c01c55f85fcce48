// RUN: karat-opt %s --karat-set-target='target=aarch64 cpu=cortex-a72 reserve=x9,x10' | FileCheck %s
// RUN: not karat-opt %s --karat-set-target=target=z80 2>&1 | FileCheck %s --check-prefix=BAD

// CHECK: module attributes {karat.cpu = "cortex-a72", karat.reserve = "x9,x10", karat.target = "aarch64"}
// BAD: error: unknown target 'z80'
module {}
