karat_library(KaratTarget
  AArch64/AArch64.cpp
  AArch64/Cores.cpp
  AArch64/Layout.cpp
  AArch64/Lower.cpp
  AVR/AVR.cpp
  AVR/Lower.cpp
  AVR/Parts.cpp
  Target.cpp
  LINK KaratTiming)
