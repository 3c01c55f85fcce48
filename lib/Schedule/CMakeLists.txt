karat_library(KaratSchedule
  Assign.cpp
  Bind.cpp
  Check.cpp
  Order.cpp
  PairModel.cpp
  PaperOrder.cpp
  PressureOrder.cpp
  SourceOrder.cpp
  SpillModel.cpp
  StepModel.cpp
  Spiller.cpp
  SpillPlaces.cpp
  SpillPointers.cpp
  LINK KaratMethods KaratSolver KaratTarget)
