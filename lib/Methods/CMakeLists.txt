karat_library(KaratMethods
  Expand.cpp
  Leaf.cpp
  LeafBuilder.cpp
  Network.cpp
  NodeGraph.cpp
  OperandScanning.cpp
  ProductScanning.cpp
  LINK KaratSupport)
