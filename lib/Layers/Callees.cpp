// Which routines a layer calls.

#include "Layers/Layers.h"
#include "Methods/Schemes/Schemes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace karat;
using namespace llvm;

SmallVector<layers::Callee, 4> layers::calleesOf(const Layer &layer,
                                                 const LayerTask &task) {
  const Shape &shape = task.shape, &callee = layer.callee;
  const Callee product{{callee}};
  if (!callee.a)
    return {};
  switch (layer.kind) {
  case Layer::Karatsuba:
    return {product, product, product};
  case Layer::ThreeWay:
  case Layer::Toom3:
  case Layer::TwoLevel:
    return map_to_vector<4>(schemes::productsOf(schemeOf(layer.kind), shape),
                            [](Shape own) { return Callee{{own}}; });
  case Layer::Blocks:
    return {{{callee}, shape.a * shape.second() / (callee.a * callee.b)}};
  case Layer::LowHalves: {
    const int rest = shape.a - callee.a;
    const Callee cross{LayerTask::of(LayerTask::AddLowProduct, {rest, rest})};
    if (!rest)
      return {product};
    return {product, cross, cross};
  }
  case Layer::MontgomeryHalves: {
    const Shape half{shape.a / 2, shape.a / 2};
    return {product,
            {LayerTask::of(LayerTask::LowProduct, half), 2},
            {{half}, 2},
            {{half}, 2}};
  }
  default:
    return {product};
  }
}

Shape layers::unrolledShapeOf(ArrayRef<Layer> layers) {
  for (const Layer &layer : reverse(layers))
    if (layer.callee.a || layer.kind == Layer::Rows)
      return layer.callee;
  return {};
}
