karat_library(KaratTiming
  CycleModel.cpp
  ListScheduler.cpp
  PairAllocator.cpp
  Reordering.cpp
  SchedulingModel.cpp
  Simulate.cpp
  LINK KaratSolver)
