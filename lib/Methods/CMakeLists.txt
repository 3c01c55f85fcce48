karat_library(KaratMethods
  ArbitraryDegree.cpp
  Chained.cpp
  Expand.cpp
  Leaf.cpp
  LeafBuilder.cpp
  Network.cpp
  NodeGraph.cpp
  OperandScanning.cpp
  ProductScanning.cpp
  SplitChains.cpp
  LINK KaratSupport)
