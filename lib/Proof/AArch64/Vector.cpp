// The Advanced SIMD instructions that products of 32-bit halves are built from.

#include "Vector.h"

using namespace karat::proof;
using namespace karat::proof::a64;
using namespace llvm;

VectorUnit::Lanes VectorUnit::lanes(unsigned reg, unsigned width) {
  Lanes all;
  for (unsigned at = 0; at < 128; at += width)
    all.push_back(graph.slice(x[Vectors + 2 * reg + at / 64], at % 64, width));
  return all;
}

void VectorUnit::fill(unsigned width, unsigned total,
                      function_ref<Value(unsigned)> lane) {
  Value words[2] = {0, 0};
  for (unsigned at = 0; at < total; at += width) {
    Value value = graph.slice(lane(at / width), 0, width);
    words[at / 64] = graph.join(words[at / 64], value, at % 64);
  }
  copy(words, x.begin() + Vectors + 2 * d);
}

/// Fills the half of the destination that Q selects.
void VectorUnit::narrow(unsigned width, unsigned shift) {
  Lanes wide = lanes(n, 2 * width);
  Value *words = &x[Vectors + 2 * d], kept = words[0];
  fill(width, 64,
       [&](unsigned i) { return graph.slice(wide[i], shift, width); });
  if (q)
    words[1] = std::exchange(words[0], kept);
}

Value VectorUnit::combine(unsigned logic, Value a, Value b, Value old) {
  enum { And, Clear, Or, OrNot, Xor, Select, InsertIfSet };
  auto choose = [&](Value mask, Value ifSet, Value ifClear) {
    return graph.bitXor(ifClear,
                        graph.bitAnd(graph.bitXor(ifSet, ifClear), mask));
  };
  if (logic == Clear || logic == OrNot)
    b = graph.complement(b);
  return logic <= Clear         ? graph.bitAnd(a, b)
         : logic <= OrNot       ? graph.bitOr(a, b)
         : logic == Xor         ? graph.bitXor(a, b)
         : logic == Select      ? choose(old, a, b)
         : logic == InsertIfSet ? choose(b, a, old)
                                : choose(b, old, a);
}

bool VectorUnit::runSameWidth() {
  if (!is(0x9f200400, 0x0e200400) && !is(0xdfe00400, 0x5ee00400))
    return false;
  enum { Logic = 3, Add = 16, Test, Mla, Mul };
  enum { Higher = 32 + 6, HigherOrSame, Sub = 32 + 16, Equal, Mls };
  unsigned op = field(11, 5) == Logic ? Logic : u << 5 | field(11, 5);
  if (!is_contained<unsigned>(
          {Logic, Add, Test, Mla, Mul, Higher, HigherOrSame, Sub, Equal, Mls},
          op))
    return false;
  unsigned width = op == Logic ? 64 : size;
  Lanes a = lanes(n, width), b = lanes(m, width), old = lanes(d, width);
  fill(width, total, [&](unsigned i) {
    switch (op) {
    case Logic:
      return combine(u << 2 | field(22, 2), a[i], b[i], old[i]);
    case Add:
      return graph.add(a[i], b[i]).low;
    case Sub:
      return graph.subtract(a[i], b[i]).low;
    case Test:
      return graph.mask(graph.flip(graph.isZero(graph.bitAnd(a[i], b[i]))));
    case Equal:
      return graph.mask(graph.isZero(graph.subtract(a[i], b[i]).low));
    case Higher:
      return graph.mask(graph.subtract(b[i], a[i]).high);
    case HigherOrSame:
      return graph.mask(graph.flip(graph.subtract(a[i], b[i]).high));
    default:
      Value product = graph.multiply(a[i], b[i]).low;
      return op == Mls ? graph.subtract(old[i], product).low
                       : graph.add(op == Mla ? old[i] : 0, product).low;
    }
  });
  return true;
}

bool VectorUnit::runPairwise() {
  bool isOne = is(0xfffffc00, 0x5ef1b800); // addp, of one pair or of many
  if (!isOne && !is(0xbf20fc00, 0x0e20bc00))
    return false;
  Lanes both = lanes(n, size);
  both.truncate(isOne ? 2 : total / size);
  append_range(both, lanes(m, size));
  fill(size, total,
       [&](unsigned i) { return graph.add(both[2 * i], both[2 * i + 1]).low; });
  return true;
}

bool VectorUnit::runWidening() {
  enum { Uaddl, Uaddw, Usubl, Usubw, Umlal = 8, Umlsl = 10, Umull = 12 };
  bool byElement = is(0xbfc03400, 0x2f802000) && field(14, 2) < 3;
  unsigned op = byElement ? Umlal + 2 * field(14, 2) : field(12, 4);
  if (!byElement && (!is(0xbf200c00, 0x2e200000) ||
                     (op > Usubw && op != Umlal && op != Umlsl && op != Umull)))
    return false;
  Lanes a = lanes(n, size), b = lanes(m, size);
  bool isWide = op == Uaddw || op == Usubw;
  Lanes wide = lanes(isWide ? n : d, 2 * size);
  unsigned first = q * 64 / size, element = field(11, 1) << 1 | field(21, 1);
  fill(2 * size, 128, [&](unsigned i) {
    Value left = a[first + i], right = b[byElement ? element : first + i];
    if (op >= Umlal)
      right = graph.multiply(left, right).low;
    if (isWide || op >= Umlal)
      left = op == Umull ? 0 : wide[i];
    return (op & 2 ? graph.subtract(left, right) : graph.add(left, right)).low;
  });
  return true;
}

bool VectorUnit::runOneSource() {
  if (!is(0x9f3e0c00, 0x0e200800))
    return false;
  enum { Rev64 = 0, IsZero = 9, IsNegative = 10, Xtn = 18 };
  enum { Uaddlp = 32 + 2, Not = 32 + 5, Uadalp, Negate = 32 + 11 };
  unsigned op = u << 5 | field(12, 5);
  Lanes a = lanes(n, size);
  if (op == Rev64) {
    fill(size, total, [&](unsigned i) { return a[i ^ (64 / size - 1)]; });
  } else if (op == Not && size == 8) {
    Lanes whole = lanes(n, 64);
    fill(64, total, [&](unsigned i) { return graph.complement(whole[i]); });
  } else if (op == IsZero || op == IsNegative || op == Negate) {
    fill(size, total, [&](unsigned i) {
      return op == Negate   ? graph.subtract(0, a[i]).low
             : op == IsZero ? graph.mask(graph.isZero(a[i]))
                            : graph.mask(graph.bit(a[i], size - 1));
    });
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
  if ((!is(0x9f800400, 0x0f000400) && !is(0xdfc00400, 0x5f400400)) ||
      !field(19, 4))
    return false;
  enum { Sshr = 0, Shl = 10, Shrn = 16, Ushr = 32, Usra = 34 };
  enum { Sri = 40, Sli = 42, Ushll = 52 };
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
      Value kept = op == Sli ? graph.slice(old[i], 0, left) : 0;
      return graph.join(kept, graph.slice(a[i], 0, right), left);
    });
  } else if (op == Sshr) {
    fill(width, total, [&](unsigned i) {
      return graph.shiftRightSigned(graph.shiftLeft(a[i], 64 - width),
                                    64 - width + right);
    });
  } else if (op == Sri) {
    fill(width, total, [&](unsigned i) {
      return graph.bitOr(graph.shiftLeft(graph.shiftRight(old[i], left), left),
                         graph.shiftRight(a[i], right));
    });
  } else if (op == Ushr || op == Usra) {
    fill(width, total, [&](unsigned i) {
      return graph.add(graph.slice(a[i], right, left), op == Usra ? old[i] : 0)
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
  else if (mode < 14 && (mode >= 12 || mode % 2 == 0)) // movi, mvni
    fill(mode / 4 == 2 ? 16 : 32, total, [&](unsigned) {
      unsigned value = mode < 12 ? byte << 4 * (mode % 8)
                                 : ((byte + 1) << 8 * (mode - 11)) - 1;
      return graph.constant(u ? ~value : value);
    });
  else if (u && mode == 7 && isMask_32(~(byte << 24))) // bic, of the top bits
    fill(32, total, [&, old = lanes(d, 32)](unsigned i) {
      return graph.slice(old[i], 0, 32 - popcount(byte));
    });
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

/// fmov, among the vector registers or between them and the general ones.
bool VectorUnit::runFloatingMove() {
  unsigned width = field(22, 2) ? 64 : 32;
  Value *words = &x[Vectors + 2 * d], source = x[Vectors + 2 * n];
  if (is(0xffbffc00, 0x1e204000)) {
    fill(width, width, [&](unsigned) { return source; });
    return true;
  }
  bool isUpper = is(0xfffefc00, 0x9eae0000);
  if (!isUpper && !is(0xfffefc00, 0x9e660000) && !is(0xfffefc00, 0x1e260000))
    return false;
  Value general = n == Sp ? 0 : x[n];
  if (field(16, 1) && isUpper)
    words[1] = general;
  else if (field(16, 1))
    fill(width, width, [&](unsigned) { return general; });
  else if (d != Sp)
    x[d] = graph.lowBits(x[Vectors + 2 * n + isUpper], width);
  return true;
}

bool VectorUnit::runCopy() {
  Value general = n == Sp ? 0 : x[n];
  auto toGeneral = [&](Value value) {
    graph.seal(value);
    if (d != Sp)
      x[d] = value;
  };
  enum { DupLane = 0, DupGeneral = 1, Insert = 3, Umov = 7 };
  unsigned op = field(11, 4), scale = countr_zero(field(16, 5));
  if ((!is(0x9fe08400, 0x0e000400) && !is(0xffe0fc00, 0x5e000400)) || scale > 3)
    return false;
  unsigned width = 8 << scale, index = field(16, 5) >> (scale + 1);
  Lanes a = lanes(n, width);
  if (u || op == Insert)
    fill(width, 128, [&, old = lanes(d, width)](unsigned i) {
      return i != index ? old[i] : u ? a[op >> scale] : general;
    });
  else if (op == Umov)
    toGeneral(a[index]);
  else if (op <= DupGeneral)
    fill(width, isScalar ? width : total,
         [&](unsigned) { return op == DupLane ? a[index] : general; });
  else
    return false;
  return true;
}

bool VectorUnit::run() {
  return runSameWidth() || runWidening() || runOneSource() || runShift() ||
         runConstant() || runPermute() || runCopy() || runPairwise() ||
         runFloatingMove();
}
