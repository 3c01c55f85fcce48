// Pairs loads and stores, and adds the AAPCS64 frame: the caller's registers
// lowest, then the spills. Each pair of registers is saved just before it is
// needed and restored just after, so that the multiplier need not wait for it.

#include "AArch64.h"
#include "Program/Parameters.h"
#include "Target/Accesses.h"
#include "karat/Program/Routine.h"
#include "karat/Target/Core.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace karat;
using namespace karat::a64;
using namespace llvm;

/// In limbs: the reach of ldp and stp, of a push, and of one addition to SP.
constexpr int pairReach = 63, pushReach = 30, stackStep = 510;
/// The smallest guard below a stack, in limbs: a page of 4 KiB.
constexpr int guardPage = 512;

static int baseOf(const MachineInst &access) { return access.uses().back(); }

bool a64::joinAccesses(MachineInst &first, const MachineInst &second) {
  bool loads = first.opcode == opcode::Load;
  if ((!loads && first.opcode != opcode::Store) || first.mode == oneByte ||
      second.opcode != first.opcode || baseOf(first) != baseOf(second) ||
      std::abs(first.imm - second.imm) != 1 ||
      std::min(first.imm, second.imm) > pairReach ||
      (loads &&
       (first.def[0] == second.def[0] || first.def[0] == baseOf(second))))
    return false;
  const MachineInst &low = first.imm < second.imm ? first : second;
  const MachineInst &high = first.imm < second.imm ? second : first;
  uint32_t origin = first.advice;
  first = loads ? MachineInst(LoadPair, {low.def[0], high.def[0]},
                              {baseOf(low)}, low.imm)
                : MachineInst(StorePair, {},
                              {low.use[0], high.use[0], baseOf(low)}, low.imm);
  first.advice = origin;
  return true;
}

/// The registers that a Borrow names, or `operands` for any other instruction.
static SmallVector<int, 4> borrowedOr(ArrayRef<int> operands,
                                      const MachineInst &inst) {
  SmallVector<int, 4> regs(operands);
  for (RegisterSet rest = inst.opcode == opcode::Borrow ? inst.imm : 0; rest;
       rest &= rest - 1)
    regs.push_back(countr_zero(rest));
  return regs;
}

RegisterSet AArch64Target::savedFor(RegisterSet changed) const {
  constexpr int firstSaved = 19;
  for (int reg = firstSaved; hasWindowsFrames && reg < FramePointer; reg += 2)
    if (RegisterSet pair = RegisterSet(3) << reg; changed & pair)
      changed |= pair;
  return changed;
}

namespace {
class Layout {
public:
  Layout(const AllocatedProgram &program, const Target &target,
         RegisterSet callSaved)
      : keepsAbi(callSaved != 0) {
    for (const MachineInst &inst : program.insts)
      for (int reg : borrowedOr(inst.defs(), inst))
        if (callSaved & registerBit(reg)) {
          callSaved &= ~registerBit(reg);
          saved.push_back(reg);
        }
    if (const auto &own = static_cast<const AArch64Target &>(target);
        own.hasWindowsFrames && keepsAbi) {
      saved = listRegisters(own.savedFor(registersIn(saved)));
      savesAtOnce = true;
    }
    pairs = int(saved.size() + 1) / 2;
    frameLimbs = 2 * pairs + int(alignTo(program.frame.fixed, 2));
    body.reserve(program.insts.size() + 1);
    if (const Signature &signature = program.signature;
        !signature.table.empty()) {
      int pointer = target.argumentRegister(passedBuffers(signature));
      body = {{SetPointer, {pointer}, {}},
              {AddImmediate, {pointer}, {pointer}}};
      for (MachineInst &half : body)
        half.mode = ownTable;
    }
    std::vector<MachineInst> storage;
    for (MachineInst inst : fitAccesses(program, target, storage)) {
      if ((inst.opcode == opcode::Load && inst.numUses == 0) ||
          (inst.opcode == opcode::Store && inst.numUses == 1)) {
        inst.use[inst.numUses++] = StackPointer;
        inst.imm += 2 * pairs;
      }
      if (body.empty() || !joinAccesses(body.back(), inst))
        body.push_back(inst);
    }
  }

  std::vector<MachineInst> run() {
    auto borrows = [](const MachineInst &inst) {
      return inst.opcode == opcode::Borrow;
    };
    if (!frameLimbs) {
      erase_if(body, borrows);
      return std::move(body);
    }
    SmallVector<Span, 8> spans = findSpans();
    out.reserve(body.size() + 2 * spans.size() + 2);
    for (int time = 0; time < int(body.size()); ++time) {
      for (auto [pair, span] : enumerate(spans))
        if (span.first == time)
          transfer(int(pair), /*restores=*/false);
      if (!borrows(body[time]))
        out.push_back(body[time]);
      for (int pair = int(spans.size()) - 1; pair >= 0; --pair)
        if (spans[pair].last == time)
          transfer(pair, /*restores=*/true);
    }
    return std::move(out);
  }

private:
  struct Span {
    int first = INT_MAX, last = none;

    void cover(Span other) {
      first = std::min(first, other.first);
      last = std::max(last, other.last);
    }
  };

  /// When each pair is in use. The first pair's span is also the frame's.
  SmallVector<Span, 8> findSpans() const {
    std::array<Span, StackPointer + 1> byRegister;
    for (int time = 0; time < int(body.size()); ++time)
      for (ArrayRef<int> regs : {body[time].defs(), body[time].uses()})
        for (int reg : borrowedOr(regs, body[time]))
          byRegister[reg].cover({time, time});
    SmallVector<Span, 8> spans(std::max(pairs, 1));
    spans[0] = byRegister[StackPointer];
    for (auto [index, reg] : enumerate(saved)) {
      spans[index / 2].cover(byRegister[reg]);
      spans[0].cover(byRegister[reg]);
    }
    if (savesAtOnce)
      fill(spans, Span{0, int(body.size()) - 1});
    return spans;
  }

  /// A frame that could span the guard page is touched after each step down.
  void moveStack(int limbs) {
    bool probes = keepsAbi && -limbs > guardPage;
    for (int step = 0; limbs; limbs -= step) {
      step = std::clamp(limbs, -stackStep, stackStep);
      out.push_back({MoveStack, {}, {StackPointer}, step});
      if (probes)
        out.push_back({opcode::Store, {}, {ZeroRegister, StackPointer}});
    }
  }

  void transfer(int pair, bool restores) {
    bool moves = pair == 0, pushes = moves && pairs && frameLimbs <= pushReach;
    if (moves && !pushes && !restores)
      moveStack(-frameLimbs);
    if (pairs) {
      ArrayRef<int> regs = ArrayRef(saved).drop_front(2 * pair).take_front(2);
      constexpr uint8_t opcodes[2][2][2] = {
          {{opcode::Store, StorePair}, {opcode::Push, PushPair}},
          {{opcode::Load, LoadPair}, {opcode::Pop, PopPair}}};
      MachineInst &inst = out.emplace_back();
      inst.opcode = opcodes[restores][pushes][regs.size() - 1];
      inst.mode = callersRegisters;
      inst.imm = !pushes ? 2 * pair : restores ? frameLimbs : -frameLimbs;
      for (int reg : regs)
        (restores ? inst.def[inst.numDefs++] : inst.use[inst.numUses++]) = reg;
      inst.use[inst.numUses++] = StackPointer;
    }
    if (moves && !pushes && restores)
      moveStack(frameLimbs);
  }

  /// False for the body alone, whose cycles leave out saves and probes.
  const bool keepsAbi;
  bool savesAtOnce = false;
  SmallVector<int, 12> saved;
  int pairs = 0, frameLimbs = 0;
  std::vector<MachineInst> body, out;
};
} // namespace

std::vector<MachineInst> a64::layOut(const AllocatedProgram &program,
                                     const Target &target,
                                     RegisterSet callSaved) {
  return Layout(program, target, callSaved).run();
}

Indexing a64::indexingOf(const MachineInst &access) {
  switch (access.opcode) {
  case opcode::Push:
  case PushPair:
    return Indexing::Before;
  case opcode::Pop:
  case PopPair:
  case LoadStep:
  case LoadPairStep:
  case StoreStep:
  case StorePairStep:
    return Indexing::After;
  default:
    return Indexing::Offset;
  }
}

/// Results are in the order of LLVM's instruction, which its latencies follow.
TimedInst a64::timedForm(const MachineInst &inst, const Target &target) {
  TimedInst timed;
  // `adrp` takes an adder, where a move may take nothing.
  const bool isPage = inst.opcode == SetPointer && inst.mode == ownTable;
  timed.kind = isPage ? AddImmediate : inst.opcode;
  timed.origin = inst.advice;
  auto *def = timed.defs.begin(), *use = timed.uses.begin();
  const bool movesBase = indexingOf(inst) != Indexing::Offset;
  if (movesBase || inst.opcode == MoveStack)
    *def++ = baseOf(inst);
  copy(inst.defs(), def);
  for (int reg : inst.uses())
    if (reg != ZeroRegister)
      *use++ = reg;
  if (isLanes(inst.opcode)) {
    const VectorUse vectors = target.vectorsOf(inst);
    for (int reg : vectors.inputs)
      *use++ = TimedInst::firstVector + reg;
    if (vectors.result != none)
      *def = TimedInst::firstVector + vectors.result;
  }
  if (inst.opcode == Cneg || inst.opcode == Cinv)
    *use++ = timed.uses[0];
  if (inst.opcode < LoadPair && target.info(inst).has(ReadsCarry))
    *use = TimedInst::flags;
  if (inst.opcode < LoadPair && target.info(inst).has(WritesCarry))
    timed.defs[1] = TimedInst::flags;

  if (movesBase || inst.opcode == opcode::Load || inst.opcode == LoadPair ||
      inst.opcode == opcode::Store || inst.opcode == StorePair) {
    timed.access = inst.numDefs ? TimedInst::Loads : TimedInst::Stores;
    constexpr int longestBuffer = 2 * maxOperandBits / 64;
    timed.limbs = inst.numDefs + inst.numUses - 1;
    timed.address = std::min(baseOf(inst), maxBuffers) * longestBuffer +
                    (movesBase              ? 0
                     : inst.mode == oneByte ? inst.imm / limbBytes
                                            : inst.imm);
  }
  return timed;
}

void AArch64Target::trace(const AllocatedProgram &program, bool withSaves,
                          Trace &out) const {
  static_assert(StackPointer == TimedInst::stackPointer);
  out.insts.clear();
  out.setup.clear();
  int buffers = passedBuffers(program.signature);
  bool keepsPointers = true;
  for (const MachineInst &inst :
       layOut(program, *this, withSaves ? registers.callSaved : 0)) {
    out.insts.push_back(timedForm(inst, *this));
    for (int def : inst.defs())
      keepsPointers &= def >= buffers;
  }
  for (int reg = 0; reg < buffers && !keepsPointers; ++reg)
    out.setup.push_back(timedForm({SetPointer, {reg}, {}}, *this));
}
