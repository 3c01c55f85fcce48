karat_library(KaratDriver Compile.cpp Output.cpp Proof.cpp Report.cpp Symbol.cpp
  LINK KaratConversion KaratEmit KaratProof)
