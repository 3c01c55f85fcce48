// The layerings that start with a scheme.

#include "LayerSearch.h"
#include "Methods/Schemes/Schemes.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

static Shape withLength(Shape shape, int limbs) {
  return {limbs, shape.isSquare() ? 0 : limbs};
}

/// Toom's values are a limb longer than its parts. Rows make their products
/// from the parts' own, so that all calls end in one unrolled product.
void LayerSearch::addScheme(Front &front, Scheme scheme, Shape shape) {
  const Layer::Kind kind = layers::kindOf(scheme);
  const Shape part = withLength(shape, schemes::partLimbs(scheme, shape));
  if (scheme != Scheme::Toom3)
    return addLayer(front, kind, {shape}, part, regular(part));
  const Shape value = withLength(shape, part.a + 1);
  Front values;
  addLayer(values, Layer::Rows, {value}, part, regular(part));
  addLayer(front, kind, {shape}, part, values);
}

/// Shorter parts never repay a scheme's loops.
void LayerSearch::addLikelySchemes(Front &front, Shape shape) {
  constexpr int shortestPart = 4, shortestPartOfToom = 24;
  for (Scheme scheme : {Scheme::ThreeWay, Scheme::Toom3, Scheme::TwoLevel}) {
    const int k = schemes::partLimbs(scheme, shape);
    if (shape.shorter() == k * schemes::partsOf(scheme) &&
        k >= (scheme == Scheme::Toom3 ? shortestPartOfToom : shortestPart))
      addScheme(front, scheme, shape);
  }
}

LayerSearch::Front LayerSearch::ofNamedScheme(Scheme scheme,
                                              const LayerTask &task) {
  const Shape whole =
      withLength(task.shape, schemes::partsOf(scheme) *
                                 schemes::partLimbs(scheme, task.shape));
  Front exact, padded;
  addScheme(exact, scheme, whole);
  if (whole == task.shape && !task.needsPadding())
    return exact;
  addLayer(padded, Layer::Padding, task, whole, exact);
  return padded;
}
