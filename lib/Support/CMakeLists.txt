karat_library(KaratSupport Error.cpp Files.cpp)
