karat_library(KaratLowering Select.cpp ToLimbs.cpp LINK KaratMethods KaratTarget)
