// What layers are written against: arithmetic on virtual registers, pointers
// that know where they point, a stack, and loops over limbs. The target selects
// the instructions, and the builder hides how it addresses memory.

#ifndef KARAT_LIB_LAYERS_ROUTINEBUILDER_H
#define KARAT_LIB_LAYERS_ROUTINEBUILDER_H

#include "Layers/Layers.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace karat::layers {

/// Virtual registers.
using Values = llvm::SmallVector<int, 16>;

struct Pointer {
  /// Its virtual registers, the lowest first.
  llvm::SmallVector<int, 2> parts;
  /// The limb of its buffer that it points at, at this point of the routine.
  int position = 0;
};

/// Something that lies on the stack.
struct StackPlace {
  int depth = 0;
};

/// A pointer, and how many limbs it moves on for each limb that a loop covers.
struct Stream {
  Pointer *pointer;
  int pace = 1;
};
using Streams = llvm::SmallVector<Stream, 3>;

/// Works on `count` limbs, from the limb `first` on.
using LimbsBody = llvm::function_ref<void(int first, int count)>;

class RoutineBuilder {
public:
  RoutineBuilder(const Target &target, const Layer &layer);

  /// Absent if an access was out of reach.
  std::optional<MachineProgram> finish();

  int newValue() { return program.newValue(); }
  Values newValues(int count);
  Pointer newPointer();

  // Calls.

  llvm::SmallVector<Pointer, 3> receivePointers(int count);
  /// The result's pointer, and then those of the operands.
  llvm::SmallVector<Pointer, 3> receiveArguments(Shape shape);
  /// Calls the next of those that `calleesOf` lists, which overwrites every
  /// register. A square takes only the first two arguments.
  void callNext(llvm::ArrayRef<Pointer> arguments);
  /// Returns its number. It must leave the stack alone.
  int addSubroutine(llvm::function_ref<void()> body);
  void callSubroutine(int number);

  // Pointers. Those that move one may overwrite the carry.

  /// Whether a displacement reaches all of any buffer. If so, one pointer
  /// serves all parts of a buffer, and moving it keeps the carry.
  bool reachesFar() const { return target.addressing.windows.empty(); }
  /// `to` points `offset` limbs into `from`'s buffer, which is its own start.
  void point(Pointer &to, const Pointer &from, int offset = 0);
  void seek(Pointer &pointer, int limb);
  /// Seeks unless these limbs are in reach.
  void reach(Pointer &pointer, int limb, int count);

  /// Whether these limbs are the last that are wanted from so low an address.
  /// If so, a pointer that is at them steps past them where that costs nothing.
  enum Passing : bool { Stays, Passes };
  /// The limbs from `first` on.
  void load(llvm::ArrayRef<int> values, Pointer &pointer, int first,
            Passing passing = Passes);
  void store(llvm::ArrayRef<int> values, Pointer &pointer, int first);

  // The stack. What is left on it is released at the end.

  /// At most once, before anything else is on the stack.
  StackPlace reserve(int limbs);
  StackPlace push(llvm::ArrayRef<int> values);
  /// Undoes the last `push`.
  void pop(llvm::ArrayRef<int> values);
  /// The same for only the first values of that push. The rest stay.
  void popFirst(llvm::ArrayRef<int> values, StackPlace place);
  /// Reads what one `push` wrote, and leaves it there.
  void peek(llvm::ArrayRef<int> values, StackPlace place);
  void pointAtStack(Pointer &to, StackPlace place, int offset = 0);

  // Arithmetic.

  void zero(int value);
  /// A new virtual register that holds it.
  int constant(uint64_t limb);
  /// A zero to add. It is made in `scratch` if the target needs a register.
  int zeroIn(int scratch);
  int zeroToStore();
  void copy(int to, int from);
  /// One instruction if the allocator can give each pair aligned registers.
  void copyPair(llvm::ArrayRef<int> to, llvm::ArrayRef<int> from);
  void multiply(int low, int high, int x, int y);
  /// (high, low) = x * y + low + high, on a target that has that.
  void multiplyAdd(int low, int high, int x, int y);
  /// x = x op y, without a carry in.
  void apply(LimbKind kind, int x, int y);
  /// Starts a chain of additions or subtractions, which may run through loops.
  void startChain(LimbKind kind);
  /// result = x op y, with the chain's carry or borrow.
  void chain(LimbKind kind, int result, int x, int y);
  void chain(LimbKind kind, int x, int y) { chain(kind, x, x, y); }
  void saveCarry(int mask, LimbKind chain);
  void restoreCarry(int mask, LimbKind chain);

  // Loops.

  /// With `parksCounter`, the count waits on the stack while `body` runs.
  void loop(int turns, bool parksCounter, llvm::function_ref<void()> body);
  /// Covers `limbs` limbs: whole slices in a loop, and then what is left. The
  /// loop keeps the carry if the body passes the limbs of each stream.
  void forEachSlice(int limbs, int slice, llvm::ArrayRef<Stream> streams,
                    LimbsBody body);
  /// The same, in slices of the layer's `unroll`, each cut into bursts.
  void forEachBurst(int limbs, llvm::ArrayRef<Stream> streams, LimbsBody body);
  /// Cuts these limbs into bursts, without a loop.
  void inBursts(int first, int count, LimbsBody body) const;
  /// Writes `value` to `limbs` limbs, from `first` on.
  void fill(Pointer &to, int first, int limbs, int value, int unroll);

  const Target &target;
  const Layer &layer;
  /// So many loops of `forEachSlice` park their counters, from the outermost.
  int parkedLoops = 0;

private:
  void emit(uint8_t opcode, llvm::ArrayRef<int> defs, llvm::ArrayRef<int> uses,
            int imm = 0);
  void select(const LimbOp &op, CarryUse use);
  // Flagless.cpp: where the target has no carry flag, `carry` stands for it.
  void selectWithoutFlag(LimbOp op, CarryUse use);
  void carryThroughTurn(llvm::function_ref<void()> body);
  void dropUnusedArithmetic();
  void access(MachineInst inst, Pointer &pointer, int limb, Passing passing);
  void addressStack(Pointer &to, StackPlace place, int offset);

  MachineProgram program;
  std::vector<std::vector<MachineInst>> subroutines;
  /// The largest displacement.
  const int longestReach;
  /// In limbs. Where the target can't push, the routine has a fixed frame as
  /// large as the deepest stack, and fills it from the lowest address up.
  int depth = 0, deepest = 0;
  /// A chain that has started, and has no instruction yet.
  std::optional<LimbKind> freshChain;
  bool isInReach = true;
  int carry = zeroLimb;
  /// The virtual registers that all products share for their steps.
  Values productSteps;
};

/// As `MachineInst`'s constructor, for lists whose lengths vary.
MachineInst makeInst(uint8_t opcode, llvm::ArrayRef<int> defs,
                     llvm::ArrayRef<int> uses, int imm);

/// The methods, a file each.
void writeKaratsuba(RoutineBuilder &builder, const LayerTask &task);
void writeRows(RoutineBuilder &builder, const LayerTask &task);
void writeBlocks(RoutineBuilder &builder, const LayerTask &task);
void writePadding(RoutineBuilder &builder, const LayerTask &task);
void writeScheme(RoutineBuilder &builder, const LayerTask &task);

} // namespace karat::layers

#endif
