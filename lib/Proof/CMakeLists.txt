karat_library(KaratProof
  AArch64/Abi.cpp
  AArch64/Cpu.cpp
  AArch64/Integer.cpp
  AArch64/Vector.cpp
  AVR/Abi.cpp
  AVR/Arithmetic.cpp
  AVR/Cpu.cpp
  Algebra/Blocks.cpp
  Algebra/Dyadic.cpp
  Algebra/Equations.cpp
  Algebra/Extremes.cpp
  Algebra/Polynomial.cpp
  Algebra/Product.cpp
  Algebra/Ranges.cpp
  Algebra/Rewriter.cpp
  Algebra/Slice.cpp
  Algebra/Window.cpp
  Assemble.cpp
  Graph.cpp
  GraphLogic.cpp
  Inputs.cpp
  Machine/Disassembler.cpp
  Machine/Isa.cpp
  Machine/Machine.cpp
  Machine/Memory.cpp
  Machine/Place.cpp
  Machine/Program.cpp
  Prove.cpp
  Refuter.cpp
  Subject.cpp
  LINK KaratSolver KaratSupport)
set_source_files_properties(Assemble.cpp PROPERTIES
  COMPILE_DEFINITIONS KARAT_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
