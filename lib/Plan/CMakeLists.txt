karat_library(KaratPlan Parse.cpp Print.cpp Replay.cpp LINK KaratLowering KaratSchedule)
