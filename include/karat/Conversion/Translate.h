// Between the dialects and their flat forms. Readers report at the op; writers
// replace a function's type and body.

#ifndef KARAT_CONVERSION_TRANSLATE_H
#define KARAT_CONVERSION_TRANSLATE_H

#include "karat/Target/Target.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace karat {

using mlir::func::FuncOp;

/// Function attributes.
constexpr llvm::StringLiteral planAttribute = "karat.plan";
constexpr llvm::StringLiteral overlapAttribute = "karat.overlap";

mlir::FailureOr<WideProgram> readWide(FuncOp function, const Target &target);
void writeWide(const WideProgram &program, FuncOp function);

mlir::FailureOr<LimbProgram> readLimbs(FuncOp function, const Target &target);
void writeLimbs(const LimbProgram &program, FuncOp function);

mlir::FailureOr<MachineProgram> readMachine(FuncOp function,
                                            const Target &target);
void writeMachine(const MachineProgram &program, const Target &target,
                  FuncOp function);

mlir::FailureOr<AllocatedProgram> readAllocated(FuncOp function,
                                                const Target &target);
void writeAllocated(const AllocatedProgram &program, const Target &target,
                    FuncOp function);

} // namespace karat

#endif
