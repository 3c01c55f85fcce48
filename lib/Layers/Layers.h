// The methods that make a product in loops and calls, for every target. Each
// writes a routine on virtual registers (Program/Control.h), which the back end
// then allocates. docs/size.md describes them.

#ifndef KARAT_LIB_LAYERS_LAYERS_H
#define KARAT_LIB_LAYERS_LAYERS_H

#include "karat/Methods/Layer.h"
#include "karat/Methods/Tree.h"
#include "karat/Target/Target.h"

namespace karat::layers {

/// Absent unless the target can have routines, and the program is one full
/// product of its arguments, or one compound op on them.
std::optional<LayerTask> taskOf(const WideProgram &program,
                                const Target &target, bool overlap);

inline Layer::Kind kindOf(Scheme scheme) {
  return Layer::Kind(Layer::ThreeWay + int(scheme));
}
inline bool isScheme(Layer::Kind kind) { return kind >= Layer::ThreeWay; }
inline Scheme schemeOf(Layer::Kind kind) {
  return Scheme(kind - Layer::ThreeWay);
}

struct Callee {
  LayerTask task;
  /// How often the call runs in one run of its routine.
  int runs = 1;
};

/// One for each call in the layer's code, in their order.
llvm::SmallVector<Callee, 4> calleesOf(const Layer &layer,
                                       const LayerTask &task);

/// The unrolled product that these layers call in the end. Empty for none.
Shape unrolledShapeOf(llvm::ArrayRef<Layer> layers);

/// The program of such a product.
WideProgram unrolledProgram(std::string name, Shape shape,
                            const Target &target);

/// Absent if the layer doesn't suit the task, or a pointer's reach.
std::optional<MachineProgram>
writeRoutine(const Layer &layer, const LayerTask &task, const Target &target);

} // namespace karat::layers

#endif
