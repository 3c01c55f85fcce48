// A scheme in loops. Its products are calls, and its differences subroutines.

#include "Layers/Difference.h"
#include "Layers/Passes.h"
#include "Methods/Schemes/Writer.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

using namespace karat;
using namespace karat::layers;
using namespace llvm;
using schemes::Span;

namespace {
class LoopedWriter : public schemes::Writer {
public:
  LoopedWriter(RoutineBuilder &b, const LayerTask &task, int frameLimbs)
      : b(b), frame(b, task, frameLimbs),
        factors(task.shape.isSquare() ? 1 : 2) {}

  void subtract(const schemes::Differences &step) override;
  void multiply(const schemes::Product &step) override {
    SmallVector<Pointer, 3> arguments = {pointAt(step.to), pointAt(step.x)};
    if (factors == 2)
      arguments.push_back(pointBeside(arguments[1], step.x, step.y));
    b.callNext(arguments);
  }
  void enter(const schemes::Pass &pass) override {
    pointers = {};
    for (const schemes::Action &action : pass.actions)
      for (Span span : {action.span, action.sign})
        if (Pointer &pointer = pointers[span.buffer];
            span.limbs && pointer.parts.empty()) {
          pointer = pointAt(span);
          pointer.position = span.first;
        }
  }

  void forEachSlice(int limbs, ArrayRef<Span> spans, SliceBody body) override;
  void reach(Span span) override {
    b.reach(pointers[span.buffer], span.first, span.limbs);
  }
  void load(ArrayRef<int> variables, Span from) override {
    b.load(variables, pointers[from.buffer], from.first, RoutineBuilder::Stays);
  }
  void store(ArrayRef<int> variables, Span to) override {
    b.store(variables, pointers[to.buffer], to.first);
  }
  int burst() const override { return b.layer.burst; }

  int newVariable() override { return b.newValue(); }
  int constant(uint64_t limb) override { return b.constant(limb); }
  void zero(int variable) override { b.zero(variable); }
  int zeroIn(int scratch) override { return b.zeroIn(scratch); }
  void copy(int to, int from) override {
    from == zeroLimb ? b.zero(to) : b.copy(to, from);
  }
  void flip(int x, int mask) override { b.apply(LimbKind::Xor, x, mask); }
  void scale(int x, int above, int factor) override {
    b.multiply(low, high, x, factor);
    b.startChain(LimbKind::Add);
    b.chain(LimbKind::Add, x, low, above);
    b.chain(LimbKind::Add, above, high, b.zeroIn(low));
  }

  void startChain(LimbKind kind, int mask) override {
    mask == none ? b.startChain(kind) : b.restoreCarry(mask, kind);
  }
  void chain(LimbKind kind, int x, int y) override { b.chain(kind, x, y); }
  void saveCarry(int mask, LimbKind kind) override { b.saveCarry(mask, kind); }

private:
  Pointer pointAt(Span span) {
    return span.buffer == schemes::Frame
               ? frame.at(span.first)
               : frame.argument(Frame::Argument(span.buffer), span.first);
  }
  /// Spares reading the stack, if `known` points into the same buffer.
  Pointer pointBeside(const Pointer &known, Span knownSpan, Span span) {
    if (span.buffer != knownSpan.buffer)
      return pointAt(span);
    Pointer pointer = b.newPointer();
    b.point(pointer, known, span.first - knownSpan.first);
    return pointer;
  }

  RoutineBuilder &b;
  Frame frame;
  const int factors;
  std::array<Pointer, schemes::BufferCount> pointers;
  const int low = b.newValue(), high = b.newValue();
  /// The subroutines' arguments. Each xors its sign into `sign`.
  Pointer to = b.newPointer(), operand = b.newPointer();
  const int sign = b.newValue();
  /// By the length and the distance of what they subtract.
  std::map<std::pair<int, int>, int> subroutines;
};
} // namespace

void LoopedWriter::subtract(const schemes::Differences &step) {
  const int length = step.x[0].limbs;
  int &subroutine = subroutines[{length, step.distance}];
  if (!subroutine)
    subroutine = b.addSubroutine([&] {
      to.position = operand.position = 0;
      b.apply(LimbKind::Xor, sign,
              writeDifference(b, to, operand, length, step.distance));
      b.seek(to, length);
    });
  b.zero(sign);
  // The second difference goes where the first has ended.
  b.point(to, pointAt(step.to[0]));
  for (Span x : ArrayRef(step.x).take_front(factors)) {
    b.point(operand, pointAt(x));
    b.callSubroutine(subroutine);
  }
  if (Pointer place; step.sign.limbs)
    b.store(sign, place = pointAt(step.sign), 0);
}

/// Each pointer starts a turn where the turn first needs it.
void LoopedWriter::forEachSlice(int limbs, ArrayRef<Span> spans,
                                SliceBody body) {
  Streams streams;
  for (Span span : spans)
    if (Pointer *pointer = &pointers[span.buffer]; none_of(
            streams, [&](Stream known) { return known.pointer == pointer; })) {
      if (!b.reachesFar() && limbs >= 2 * b.layer.slice)
        b.seek(*pointer, span.first);
      streams.push_back({pointer});
    }
  b.forEachSlice(limbs, b.layer.slice, streams, body);
}

void layers::writeScheme(RoutineBuilder &b, const LayerTask &task) {
  const schemes::Description description =
      schemes::describe(schemeOf(b.layer.kind), b.layer.callee.a,
                        task.shape.isSquare(), b.target.limbBits());
  LoopedWriter(b, task, description.frameLimbs).write(description);
}
