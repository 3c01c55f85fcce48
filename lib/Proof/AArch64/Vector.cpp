// The Advanced SIMD instructions that products of 32-bit halves are built from.

#include "Vector.h"

using namespace karat::proof;
using namespace karat::proof::a64;
using namespace llvm;

VectorUnit::Lanes VectorUnit::lanes(unsigned reg, unsigned width) {
  Lanes all;
  for (unsigned at = 0; at < 128; at += width)
    all.push_back(graph.field(x[Vectors + 2 * reg + at / 64], at % 64, width));
  return all;
}

void VectorUnit::fill(unsigned width, unsigned total,
                      function_ref<Value(unsigned)> lane) {
  Value words[2] = {0, 0};
  for (unsigned at = 0; at < total; at += width) {
    Value value = graph.lowBits(lane(at / width), width);
    words[at / 64] =
        graph.bitOr(words[at / 64], graph.shiftLeft(value, at % 64));
  }
  copy(words, x.begin() + Vectors + 2 * d);
}

/// Fills the half of the destination that Q selects.
void VectorUnit::narrow(unsigned width, unsigned shift) {
  Lanes wide = lanes(n, 2 * width);
  Value *words = &x[Vectors + 2 * d], kept = words[0];
  fill(width, 64, [&](unsigned i) { return graph.shiftRight(wide[i], shift); });
  if (q)
    words[1] = std::exchange(words[0], kept);
}

bool VectorUnit::runSameWidth() {
  if (!is(0x9f200400, 0x0e200400))
    return false;
  enum { Logic = 3, AddOrSubtract = 16, Multiply = 19 };
  enum { And, Clear, Or, Xor = 4 };
  unsigned op = field(11, 5), logic = u << 2 | field(22, 2);
  if (op == Logic ? logic > Xor || logic == 3
                  : op != AddOrSubtract && (op != Multiply || u))
    return false;
  unsigned width = op == Logic ? 64 : size;
  Lanes a = lanes(n, width), b = lanes(m, width);
  fill(width, total, [&](unsigned i) {
    if (op == Multiply)
      return graph.multiply(a[i], b[i]).low;
    if (op == AddOrSubtract)
      return (u ? graph.subtract(a[i], b[i]) : graph.add(a[i], b[i])).low;
    return logic == And     ? graph.bitAnd(a[i], b[i])
           : logic == Clear ? graph.bitAnd(a[i], graph.complement(b[i]))
           : logic == Or    ? graph.bitOr(a[i], b[i])
                            : graph.bitXor(a[i], b[i]);
  });
  return true;
}

bool VectorUnit::runWidening() {
  enum { Uaddl = 0, Uaddw = 1, Umlal = 8, Umull = 12 };
  bool byElement = is(0xbfc07400, 0x2f802000);
  unsigned op = !byElement ? field(12, 4) : field(15, 1) ? Umull : Umlal;
  if (!byElement && (!is(0xbf200c00, 0x2e200000) ||
                     (op > Uaddw && op != Umlal && op != Umull)))
    return false;
  Lanes a = lanes(n, size), b = lanes(m, size);
  Lanes wide = lanes(op == Uaddw ? n : d, 2 * size);
  unsigned first = q * 64 / size, element = field(11, 1) << 1 | field(21, 1);
  fill(2 * size, 128, [&](unsigned i) {
    Value left = a[first + i], right = b[byElement ? element : first + i];
    if (op <= Uaddw)
      return graph.add(op == Uaddw ? wide[i] : left, right).low;
    Value product = graph.multiply(left, right).low;
    return op == Umlal ? graph.add(wide[i], product).low : product;
  });
  return true;
}

bool VectorUnit::runOneSource() {
  if (!is(0x9f3e0c00, 0x0e200800))
    return false;
  enum { Rev64 = 0, Xtn = 18, Uaddlp = 32 + 2, Uadalp = 32 + 6 };
  unsigned op = u << 5 | field(12, 5);
  Lanes a = lanes(n, size);
  if (op == Rev64) {
    fill(size, total, [&](unsigned i) { return a[i ^ (64 / size - 1)]; });
  } else if (op == Xtn) {
    narrow(size, 0);
  } else if (op == Uaddlp || op == Uadalp) {
    Lanes old = lanes(d, 2 * size);
    fill(2 * size, total, [&](unsigned i) {
      Value pair = graph.add(a[2 * i], a[2 * i + 1]).low;
      return op == Uadalp ? graph.add(old[i], pair).low : pair;
    });
  } else {
    return false;
  }
  return true;
}

bool VectorUnit::runShift() {
  if (!is(0x9f800400, 0x0f000400) || !field(19, 4))
    return false;
  enum { Shl = 10, Shrn = 16, Ushr = 32, Usra = 34, Sli = 42, Ushll = 52 };
  unsigned op = u << 5 | field(11, 5), width = bit_floor(field(16, 7));
  unsigned left = field(16, 7) - width, right = width - left;
  Lanes a = lanes(n, width), old = lanes(d, width);
  if (op == Shrn) {
    narrow(width, right);
  } else if (op == Ushll) {
    fill(2 * width, 128, [&](unsigned i) {
      return graph.shiftLeft(a[q * 64 / width + i], left);
    });
  } else if (op == Shl || op == Sli) {
    fill(width, total, [&](unsigned i) {
      Value moved = graph.shiftLeft(graph.lowBits(a[i], right), left);
      return op == Sli ? graph.bitOr(moved, graph.lowBits(old[i], left))
                       : moved;
    });
  } else if (op == Ushr || op == Usra) {
    fill(width, total, [&](unsigned i) {
      return graph.add(graph.shiftRight(a[i], right), op == Usra ? old[i] : 0)
          .low;
    });
  } else {
    return false;
  }
  return true;
}

bool VectorUnit::runConstant() {
  if (!is(0x9ff80c00, 0x0f000400))
    return false;
  unsigned byte = field(16, 3) << 5 | field(5, 5), mode = field(12, 4);
  if (mode == 14)
    fill(8, total, [&](unsigned i) {
      return graph.constant(u ? 255 * (byte >> i % 8 & 1) : byte);
    });
  else if (!u && !(mode & 9))
    fill(32, total, [&](unsigned) { return graph.constant(byte << 4 * mode); });
  else
    return false;
  return true;
}

bool VectorUnit::runPermute() {
  bool extracts = is(0xbfe08400, 0x2e000000);
  if (!extracts && !is(0xbf208c00, 0x0e000800))
    return false;
  enum { Uzp = 1, Trn, Zip };
  unsigned width = !extracts ? size : field(11, 3) ? 8 : 64;
  unsigned count = total / width, second = field(14, 1), op = field(12, 2);
  Lanes both = lanes(n, width);
  both.truncate(count);
  append_range(both, lanes(m, width));
  fill(width, total, [&](unsigned i) {
    if (extracts)
      return both[i + field(11, 4) * 8 / width];
    if (op == Uzp)
      return both[2 * i + second];
    return both[i % 2 * count +
                (op == Trn ? i / 2 * 2 + second : i / 2 + second * count / 2)];
  });
  return true;
}

bool VectorUnit::runCopy() {
  Value general = n == Sp ? 0 : x[n];
  auto toGeneral = [&](Value value) {
    if (d != Sp)
      x[d] = value;
  };
  if (is(0xfffefc00, 0x9e660000)) { // fmov
    if (field(16, 1))
      fill(64, 64, [&](unsigned) { return general; });
    else
      toGeneral(x[Vectors + 2 * n]);
    return true;
  }
  enum { DupLane = 0, DupGeneral = 1, Insert = 3, Umov = 7 };
  unsigned op = field(11, 4), scale = countr_zero(field(16, 5));
  if (!is(0x9fe08400, 0x0e000400) || scale > 3)
    return false;
  unsigned width = 8 << scale, index = field(16, 5) >> (scale + 1);
  Lanes a = lanes(n, width), old = lanes(d, width);
  if (u || op == Insert)
    fill(width, 128, [&](unsigned i) {
      return i != index ? old[i] : u ? a[op >> scale] : general;
    });
  else if (op == Umov)
    toGeneral(a[index]);
  else if (op <= DupGeneral)
    fill(width, total,
         [&](unsigned) { return op == DupLane ? a[index] : general; });
  else
    return false;
  return true;
}

bool VectorUnit::run() {
  return runSameWidth() || runWidening() || runOneSource() || runShift() ||
         runConstant() || runPermute() || runCopy();
}
