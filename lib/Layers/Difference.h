// The absolute difference of two parts of a buffer, which Karatsuba's layer and
// those of the schemes share.

#ifndef KARAT_LIB_LAYERS_DIFFERENCE_H
#define KARAT_LIB_LAYERS_DIFFERENCE_H

#include "Layers/RoutineBuilder.h"

namespace karat::layers {

/// The part of a buffer from some limb on. It has a pointer of its own only if
/// the buffer's would not reach it.
class UpperPart {
public:
  UpperPart(RoutineBuilder &b, Pointer &whole, int offset)
      : pointer(b.reachesFar() ? whole : own),
        start(b.reachesFar() ? offset : 0) {
    if (b.reachesFar())
      return;
    own = b.newPointer();
    b.point(own, whole, offset);
  }

  /// The streams of a loop that walks this part beside `others`.
  Streams beside(Streams others) {
    if (&pointer == &own)
      others.push_back({&own});
    return others;
  }

private:
  Pointer own;

public:
  Pointer &pointer;
  /// The part's first limb, as `pointer` counts them.
  const int start;
};

/// Writes |x - y| through `to`, where x is the first `length` limbs of
/// `operand` and y lies `distance` limbs after x. Returns the mask of the sign.
int writeDifference(RoutineBuilder &b, Pointer &to, Pointer &operand,
                    int length, int distance);

} // namespace karat::layers

#endif
