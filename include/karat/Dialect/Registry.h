// All the dialects that Karat reads or writes.

#ifndef KARAT_DIALECT_REGISTRY_H
#define KARAT_DIALECT_REGISTRY_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace karat {

void registerDialects(mlir::DialectRegistry &registry);

} // namespace karat

#endif
