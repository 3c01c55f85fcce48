find_program(LLVM_TABLEGEN_EXE llvm-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set(LLVM_TARGET_DEFINITIONS Flags.td)
set(LLVM_TABLEGEN_TARGET ${LLVM_TABLEGEN_EXE})
tablegen(LLVM Flags.inc -gen-opt-parser-defs EXTRA_INCLUDES ${LLVM_INCLUDE_DIRS})

add_executable(karat Arguments.cpp Generate.cpp karat.cpp Progress.cpp Verify.cpp
  ${TABLEGEN_OUTPUT})
target_include_directories(karat SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(karat PRIVATE KARAT_VERSION="${PROJECT_VERSION}")
target_link_libraries(karat PRIVATE KaratDriver)
