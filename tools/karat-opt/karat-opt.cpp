// Runs Karat's passes one by one, on MLIR text.

#include "karat/Conversion/Passes.h"
#include "karat/Dialect/Registry.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  karat::registerDialects(registry);
  karat::registerKaratPasses();
  mlir::registerCanonicalizerPass();
  mlir::registerCSEPass();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "Karat's pass driver\n", registry));
}
