karat_library(KaratEmit MachineIR.cpp LINK KaratTarget)
