// Hands a finished kernel to the prover.

#ifndef KARAT_LIB_DRIVER_PROOF_H
#define KARAT_LIB_DRIVER_PROOF_H

#include "karat/Driver/Compile.h"

namespace karat {

/// Fails if the prover has no claim for what `source` computes.
llvm::Error checkProvable(const WideProgram &source);

/// Proves the kernel's object code against `source`, and marks it as proved.
llvm::Error proveKernel(const WideProgram &source, const Target &target,
                        Kernel &kernel);

} // namespace karat

#endif
