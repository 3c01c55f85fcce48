// This is the prover's own statement of what each op means. It shares nothing
// with the passes, and it takes no op's promise (`exact`, `small`, `nuw`) on
// trust.

#include "Specification.h"
#include "Conversion/Elements.h"
#include "FieldMeaning.h"
#include "karat/Dialect/Karatsuba.h"
#include "karat/Support/Error.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace mlir;

using Kind = proof::Specification::Kind;

namespace {
class Reader {
public:
  explicit Reader(unsigned limbBits) : fields(out, origin, limbBits) {}

  FailureOr<proof::Specification> read(FuncOp function);

private:
  /// The steps of an op's results. Empty for an op that is not known.
  using Steps = SmallVector<unsigned, 2>;

  unsigned bits(unsigned x) const { return out.bits(x); }
  unsigned add(Kind kind, unsigned width, ArrayRef<unsigned> operands,
               unsigned amount = 0) {
    return out.append({kind, width, SmallVector<unsigned, 3>(operands), amount,
                       APInt(), origin});
  }
  unsigned apply(Kind kind, ArrayRef<unsigned> operands) {
    return add(kind, bits(operands[0]), operands);
  }
  unsigned constant(const APInt &value) {
    return out.append(
        {Kind::Constant, value.getBitWidth(), {}, 0, value, origin});
  }
  unsigned zero(unsigned width) { return constant(APInt::getZero(width)); }
  unsigned resize(unsigned x, unsigned width, Kind kind = Kind::Resize) {
    return bits(x) == width ? x : add(kind, width, x);
  }
  unsigned field(unsigned x, unsigned first, unsigned width);
  unsigned spread(unsigned bit, unsigned width);
  Steps halves(unsigned whole, unsigned lowBits);
  Steps chain(Kind kind, ArrayRef<unsigned> operands);
  unsigned multiply(unsigned x, unsigned y, ArrayRef<unsigned> addends,
                    unsigned width, Kind widen = Kind::Resize);
  SmallVector<unsigned> digitsOf(unsigned x);
  unsigned folded(unsigned x, unsigned y, unsigned weight, unsigned width);
  unsigned compare(arith::CmpIPredicate predicate, unsigned x, unsigned y);
  unsigned remainder(karatsuba::ReduceOp op, ArrayRef<unsigned> in);
  void assume(Kind kind, ArrayRef<unsigned> operands);
  unsigned residue(proof::Modular::Op op, ArrayRef<unsigned> in);
  Steps readArith(Operation *op, ArrayRef<unsigned> in, unsigned width);
  Steps readKaratsuba(Operation *op, ArrayRef<unsigned> in, unsigned width);
  void noteOrigin(Operation *op);
  LogicalResult readOp(Operation *op);

  proof::Specification out;
  DenseMap<Value, unsigned> steps;
  std::string origin;
  FieldReader fields;
};
} // namespace

unsigned Reader::field(unsigned x, unsigned first, unsigned width) {
  if (first >= bits(x))
    return zero(width);
  return resize(first ? add(Kind::ShiftRight, bits(x), x, first) : x, width);
}

unsigned Reader::spread(unsigned bit, unsigned width) {
  return resize(bit, width, Kind::SignExtend);
}

Reader::Steps Reader::halves(unsigned whole, unsigned lowBits) {
  return {resize(whole, lowBits), field(whole, lowBits, bits(whole) - lowBits)};
}

/// The sum or difference, and the carry or borrow.
Reader::Steps Reader::chain(Kind kind, ArrayRef<unsigned> operands) {
  unsigned width = bits(operands[0]);
  SmallVector<unsigned, 3> wider(operands);
  for (unsigned &operand : MutableArrayRef(wider).take_front(2))
    operand = resize(operand, width + 1);
  return halves(apply(kind, wider), width);
}

unsigned Reader::multiply(unsigned x, unsigned y, ArrayRef<unsigned> addends,
                          unsigned width, Kind widen) {
  unsigned sum =
      apply(Kind::Multiply, {resize(x, width, widen), resize(y, width, widen)});
  for (unsigned addend : addends)
    sum = apply(Kind::Add, {sum, resize(addend, width)});
  return sum;
}

constexpr unsigned digitBits = 29;

/// Cut as code does it, from words of 32 bits, so that the prover finds the
/// same pieces.
SmallVector<unsigned> Reader::digitsOf(unsigned x) {
  constexpr unsigned wordBits = 32;
  SmallVector<unsigned> digits(llvm::divideCeil(bits(x), digitBits),
                               zero(digitBits));
  for (unsigned first = 0; first < bits(x); first += wordBits) {
    unsigned rest = field(field(x, first / 64 * 64, 64), first % 64, wordBits);
    for (unsigned at = first; at < first + wordBits;) {
      const unsigned offset = at % digitBits;
      const unsigned count = std::min(digitBits - offset, bits(rest));
      const unsigned piece = resize(resize(rest, count), digitBits);
      unsigned &digit = digits[at / digitBits];
      digit = apply(Kind::Add,
                    {digit, add(Kind::ShiftLeft, digitBits, piece, offset)});
      at += count;
      if (at < first + wordBits)
        rest = field(rest, count, bits(rest) - count);
    }
  }
  return digits;
}

/// One product of a `karatsuba.pair`.
unsigned Reader::folded(unsigned x, unsigned y, unsigned weight,
                        unsigned width) {
  if (!weight)
    return multiply(x, y, {}, width);
  const SmallVector<unsigned> left = digitsOf(x), right = digitsOf(y);
  unsigned sum = zero(width);
  for (auto [i, first] : llvm::enumerate(left))
    for (auto [j, second] : llvm::enumerate(right)) {
      const APInt times = APInt(width, i + j < left.size() ? 1 : weight)
                          << (i + j) % left.size() * digitBits;
      sum = multiply(multiply(first, second, {}, width), constant(times), sum,
                     width);
    }
  return sum;
}

unsigned Reader::compare(arith::CmpIPredicate predicate, unsigned x,
                         unsigned y) {
  using enum arith::CmpIPredicate;
  auto is = [&](std::initializer_list<arith::CmpIPredicate> some) {
    return llvm::is_contained(some, predicate);
  };
  if (is({slt, sle, sgt, sge})) {
    unsigned top = constant(APInt::getSignMask(bits(x)));
    x = apply(Kind::Xor, {x, top});
    y = apply(Kind::Xor, {y, top});
  }
  if (is({sgt, ugt, sle, ule}))
    std::swap(x, y);
  unsigned holds = add(is({eq, ne}) ? Kind::Differs : Kind::Less, 1, {x, y});
  return is({eq, sle, ule, sge, uge})
             ? apply(Kind::Xor, {holds, constant(APInt(1, 1))})
             : holds;
}

/// Of all the numbers that the op may give, this is the least.
unsigned Reader::remainder(karatsuba::ReduceOp op, ArrayRef<unsigned> in) {
  const APInt modulus = op.getModulus().getValue();
  const unsigned longest = std::max(bits(in[0]), bits(in.back()));
  const unsigned width = std::max(longest + 1, modulus.getActiveBits()) +
                         (op.getMinus() ? modulus.getActiveBits() : 0);
  unsigned whole = resize(in[0], width);
  // A multiple of the modulus keeps a difference from going below zero.
  if (op.getMinus())
    whole = apply(Kind::Add,
                  {whole, constant(modulus.zextOrTrunc(width) << longest)});
  if (in.size() > 1)
    whole = apply(op.getMinus() ? Kind::Subtract : Kind::Add,
                  {whole, resize(in[1], width)});
  return add(Kind::Remainder, width,
             {whole, constant(modulus.zextOrTrunc(width))}, op.getShift());
}

/// What an op demands of the kernel's arguments is a precondition. Of any other
/// value, it is left to the proof.
void Reader::assume(Kind kind, ArrayRef<unsigned> operands) {
  auto isKind = [&](unsigned x, Kind wanted) {
    return out.steps[x].kind == wanted;
  };
  const unsigned subject = operands.front(), bound = operands.back();
  if (!isKind(subject, Kind::Argument) ||
      (!isKind(bound, Kind::Argument) && !isKind(bound, Kind::Constant)) ||
      (operands.size() == 2 && subject == bound))
    return;
  if (llvm::none_of(out.preconditions, [&](unsigned known) {
        return isKind(known, kind) &&
               operands.equals(out.steps[known].operands);
      }))
    out.preconditions.push_back(add(kind, 1, operands));
}

/// `in` has two operands, the modulus, and for a product its inverse.
unsigned Reader::residue(proof::Modular::Op op, ArrayRef<unsigned> in) {
  const unsigned modulus = in[2];
  const bool divides = op == proof::Modular::Op::Mul;
  assume(Kind::Resize, modulus);
  for (unsigned operand : in.take_front(2))
    assume(Kind::Less, {operand, modulus});
  if (divides)
    assume(Kind::Inverts, {in[3], modulus});
  const size_t first = out.steps.size();
  const unsigned result =
      out.appendResidue(op, in[0], in[1], modulus, divides ? bits(modulus) : 0);
  for (proof::Specification::Step &step : llvm::drop_begin(out.steps, first))
    step.origin = origin;
  return result;
}

/// The amount of a shift, if it is a constant below the width.
static std::optional<unsigned> shiftOf(Operation *op) {
  APInt amount;
  if (!matchPattern(op->getOperand(1), m_ConstantInt(&amount)) ||
      amount.uge(amount.getBitWidth()))
    return std::nullopt;
  return amount.getZExtValue();
}

Reader::Steps Reader::readArith(Operation *op, ArrayRef<unsigned> in,
                                unsigned width) {
  using namespace arith;
  auto plain = [&](Kind kind) {
    return [=, this](auto) -> Steps { return {add(kind, width, in)}; };
  };
  auto shift = [&](Kind kind) -> Steps {
    return {add(kind, width, in[0], *shiftOf(op))};
  };
  return TypeSwitch<Operation *, Steps>(op)
      .Case([&](ConstantOp op) -> Steps {
        return {constant(cast<IntegerAttr>(op.getValue()).getValue())};
      })
      .Case<AddIOp>(plain(Kind::Add))
      .Case<SubIOp>(plain(Kind::Subtract))
      .Case<MulIOp>(plain(Kind::Multiply))
      .Case<RemUIOp>(plain(Kind::Remainder))
      .Case<AndIOp>(plain(Kind::And))
      .Case<OrIOp>(plain(Kind::Or))
      .Case<XOrIOp>(plain(Kind::Xor))
      .Case<ExtUIOp, TruncIOp>(plain(Kind::Resize))
      .Case<ExtSIOp>(plain(Kind::SignExtend))
      .Case([&](AddUIExtendedOp) { return chain(Kind::Add, in); })
      .Case<MulUIExtendedOp, MulSIExtendedOp>([&](auto) {
        Kind widen = isa<MulSIExtendedOp>(op) ? Kind::SignExtend : Kind::Resize;
        return halves(multiply(in[0], in[1], {}, 2 * width, widen), width);
      })
      .Case([&](ShLIOp) { return shift(Kind::ShiftLeft); })
      .Case([&](ShRUIOp) { return shift(Kind::ShiftRight); })
      .Case([&](ShRSIOp) -> Steps {
        unsigned kept = field(in[0], *shiftOf(op), width - *shiftOf(op));
        return {resize(kept, width, Kind::SignExtend)};
      })
      .Case([&](CmpIOp op) -> Steps {
        return {compare(op.getPredicate(), in[0], in[1])};
      })
      .Case([&](SelectOp) -> Steps {
        return {apply(Kind::Select, {in[1], in[2], in[0]})};
      })
      .Default(Steps());
}

Reader::Steps Reader::readKaratsuba(Operation *op, ArrayRef<unsigned> in,
                                    unsigned width) {
  using namespace karatsuba;
  auto plain = [&](Kind kind) {
    return [=, this](auto) -> Steps { return {add(kind, width, in)}; };
  };
  return TypeSwitch<Operation *, Steps>(op)
      .Case([&](MulOp) -> Steps {
        return {multiply(in[0], in[1], in.drop_front(2), width)};
      })
      .Case([&](SqrOp) -> Steps {
        return {multiply(in[0], in[0], in.drop_front(), width)};
      })
      .Case([&](PairOp op) -> Steps {
        const size_t each = in.size() / 2;
        const unsigned weight = op.getFold().value_or(0);
        return {folded(in[0], in[each - 1], weight, width),
                folded(in[each], in.back(), weight, width)};
      })
      .Case([&](ReduceOp op) -> Steps {
        return {resize(remainder(op, in), width)};
      })
      .Case<LowProductOp>(plain(Kind::Multiply))
      .Case([&](MontgomeryOp) -> Steps {
        return {residue(proof::Modular::Op::Mul, in)};
      })
      .Case([&](AddModOp) -> Steps {
        return {residue(proof::Modular::Op::Add, in)};
      })
      .Case([&](SubModOp) -> Steps {
        return {residue(proof::Modular::Op::Sub, in)};
      })
      .Case([&](NegatedInverseOp) -> Steps {
        assume(Kind::Resize, in);
        return {apply(Kind::NegatedInverse, in)};
      })
      .Case([&](ZeroOp) -> Steps { return {zero(width)}; })
      .Case([&](ConstantOp op) -> Steps {
        return {constant(op.getValueAttr().getValue())};
      })
      .Case([&](SplitOp op) -> Steps {
        return {field(in[0], op.getOffset(), width)};
      })
      .Case([&](JoinOp) -> Steps {
        unsigned high =
            add(Kind::ShiftLeft, width, resize(in[1], width), bits(in[0]));
        return {apply(Kind::Or, {resize(in[0], width), high})};
      })
      .Case([&](DifferenceOp) -> Steps {
        // With a mask m of all ones, (d ^ m) - m is -d.
        Steps raw = chain(Kind::Subtract, in);
        unsigned mask = spread(raw[1], width);
        return {apply(Kind::Subtract, {apply(Kind::Xor, {raw[0], mask}), mask}),
                raw[1]};
      })
      .Case([&](AccumulateOp op) -> Steps {
        auto run = [&](bool subtracts) {
          return chain(subtracts ? Kind::Subtract : Kind::Add,
                       in.drop_back(bool(op.getFlip())));
        };
        Steps results = run(op.getMinus());
        if (op.getFlip())
          for (auto [usual, other] : llvm::zip(results, run(!op.getMinus())))
            usual = apply(Kind::Select, {other, usual, in.back()});
        return results;
      })
      .Case([&](KeepOp) -> Steps {
        return {apply(Kind::Select, {in[0], zero(width), in[1]})};
      })
      .Case([&](InvertOp) -> Steps {
        return {apply(Kind::Xor, {in[0], spread(in[1], width)})};
      })
      .Case<AndOp>(plain(Kind::And))
      .Case<OrOp>(plain(Kind::Or))
      .Case<XorOp>(plain(Kind::Xor))
      .Case<SelectOp>(plain(Kind::Select))
      .Case<SpreadOp, ExtendOp>(plain(Kind::SignExtend))
      .Default(Steps());
}

static LogicalResult checkTypes(Operation *op, TypeRange types) {
  for (Type type : types)
    if (!FieldReader::isElement(type) &&
        (!type.isSignlessInteger() || type.isInteger(0) ||
         type.getIntOrFloatBitWidth() > proof::maxValueBits))
      return op->emitOpError("needs signless integers of 1 to ")
             << proof::maxValueBits << " bits, not " << type;
  return success();
}

void Reader::noteOrigin(Operation *op) {
  origin = llvm::formatv("'{0}'", op->getName().getStringRef());
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    origin += llvm::formatv(" at {0}:{1}:{2}",
                            oneLine(place.getFilename().getValue()),
                            place.getLine(), place.getColumn());
}

LogicalResult Reader::readOp(Operation *op) {
  if (failed(checkTypes(op, op->getResultTypes())))
    return failure();
  if (isa<arith::ShLIOp, arith::ShRUIOp, arith::ShRSIOp>(op) && !shiftOf(op))
    return op->emitOpError("needs a constant amount below its width");
  noteOrigin(op);
  if (auto assertion = dyn_cast<cf::AssertOp>(op)) {
    out.preconditions.push_back(steps.at(assertion.getArg()));
    return success();
  }
  Steps results;
  auto in = llvm::map_to_vector(op->getOperands(),
                                [&](Value value) { return steps.at(value); });
  if (llvm::any_of(op->getOperandTypes(), FieldReader::isElement) ||
      llvm::any_of(op->getResultTypes(), FieldReader::isElement)) {
    if (std::optional<unsigned> result = fields.read(op, in))
      results = {*result};
  } else if (op->getNumResults()) {
    unsigned width = op->getResult(0).getType().getIntOrFloatBitWidth();
    results = isa_and_present<arith::ArithDialect>(op->getDialect())
                  ? readArith(op, in, width)
                  : readKaratsuba(op, in, width);
  }
  if (results.empty())
    return op->emitOpError("has no meaning to the prover");
  for (auto [result, step] : llvm::zip_equal(op->getResults(), results))
    steps[result] = step;
  return success();
}

FailureOr<proof::Specification> Reader::read(FuncOp function) {
  if (!function.getBody().hasOneBlock())
    return function.emitOpError("needs a body of one block");
  Block &block = function.getBody().front();
  if (failed(checkTypes(function, block.getArgumentTypes())))
    return failure();
  if (!function.getNumResults() ||
      function.getNumResults() + block.getNumArguments() > proof::maxPointers)
    return function.emitOpError("needs a result, and at most ")
           << proof::maxPointers << " results and arguments together";
  for (BlockArgument argument : block.getArguments())
    steps[argument] =
        FieldReader::isElement(argument.getType())
            ? fields.receive(function, argument)
            : out.appendArgument(argument.getType().getIntOrFloatBitWidth());
  for (BlockArgument argument : block.getArguments())
    if (auto below = function.getArgAttrOfType<IntegerAttr>(
            argument.getArgNumber(), belowAttribute);
        below && !FieldReader::isElement(argument.getType())) {
      unsigned x = steps.at(argument);
      if (below.getValue().getActiveBits() <= bits(x))
        out.preconditions.push_back(
            add(Kind::Less, 1,
                {x, constant(below.getValue().zextOrTrunc(bits(x)))}));
    }
  for (Operation &op : block.without_terminator())
    if (failed(readOp(&op)))
      return failure();
  if (!isa<func::ReturnOp>(block.getTerminator()))
    return block.getTerminator()->emitOpError("is not a return");
  noteOrigin(block.getTerminator());
  for (auto [index, result] :
       llvm::enumerate(block.getTerminator()->getOperands()))
    out.results.push_back(
        FieldReader::isElement(result.getType())
            ? fields.deliver(function, index, steps.at(result))
            : steps.at(result));
  for (unsigned index = 0; index < out.results.size(); ++index) {
    if (!function.getResultAttr(index, congruentAttribute))
      continue;
    unsigned step = out.results[index];
    while (out.steps[step].kind == Kind::Resize)
      step = out.steps[step].operands[0];
    if (out.steps[step].kind != Kind::Remainder)
      return function.emitOpError("has a 'karat.congruent' result that is not "
                                  "an 'arith.remui', or one cut short");
    out.congruences.emplace_back(index, out.steps[step].operands[1]);
  }
  return std::move(out);
}

FailureOr<proof::Specification> karat::readSpecification(FuncOp function,
                                                         unsigned limbBits) {
  return Reader(limbBits).read(function);
}
