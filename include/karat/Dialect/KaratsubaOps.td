// Defines the `karatsuba` dialect, of arithmetic on whole unsigned integers,
// and its page in docs/reference.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributes.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferIntRangeInterface.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Karatsuba_Dialect : Dialect {
  let name = "karatsuba";
  let cppNamespace = "::karat::karatsuba";
  let summary = "Products of whole unsigned integers, and their parts";
  let description = [{
    Values are signless integers of any width, read as unsigned. An `i1` is a
    carry or a sign. The dialect knows no limbs: a kernel starts as one `mul`
    or `sqr`, and `--karat-expand` rewrites that as smaller products and sums.

    Every op may be inlined. All but `pair` fold, and infer their ranges.
  }];
  let hasConstantMaterializer = 1;
  let useDefaultAttributePrinterParser = 1;
}

def Karatsuba_PlanAttr : AttrDef<Karatsuba_Dialect, "Plan"> {
  let mnemonic = "plan";
  let summary = "The search's choices for one function";
  let description = [{
    A function's `karat.plan`. It has the keys of a plan's file, with a
    dictionary for each JSON object and `unit` for `null`. The pass that reads
    the plan checks the keys.

    ```mlir
    #plan = #karatsuba.plan<{buffers = [2, 1, 1], format = "karat-plan", ...}>
    ```
  }];
  let parameters = (ins "::mlir::DictionaryAttr":$fields);
  let hasCustomAssemblyFormat = 1;
  let genMnemonicAlias = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    static PlanAttr fromJson(::mlir::MLIRContext *context,
                             const ::llvm::json::Object &fields);
    ::llvm::json::Value toJson() const;
  }];
}

class Karatsuba_Op<string mnemonic, list<Trait> traits = []>
    : Op<Karatsuba_Dialect, mnemonic, traits # [Pure,
         DeclareOpInterfaceMethods<InferIntRangeInterface,
                                   ["inferResultRanges"]>]> {
  let hasFolder = 1;
}

defvar Wide = AnySignlessInteger;

def Karatsuba_MulOp : Karatsuba_Op<"mul"> {
  let summary = "The full product, plus up to two addends";
  let description = [{
    Gives `lhs * rhs + addends` exactly, so the result must be wide enough for
    any operands. Two addends no wider than the operands need no extra bit.
    `leaf` names the method that multiplies it out limb by limb, or holds a
    summation network.

    ```mlir
    %p = karatsuba.mul %a, %b : (i256, i256) -> i512
    %q = karatsuba.mul %a, %b plus %c : (i256, i256, i256) -> i512
    ```
  }];
  let arguments = (ins Wide:$lhs, Wide:$rhs, Variadic<Wide>:$addends,
                       OptionalAttr<StrAttr>:$leaf);
  let results = (outs Wide:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs (`plus` $addends^)? attr-dict `:`
    functional-type(operands, results)
  }];
  let hasVerifier = 1;
  let hasCanonicalizer = 1;
}

def Karatsuba_SqrOp : Karatsuba_Op<"sqr"> {
  let summary = "The full square, plus up to two addends";
  let description = [{
    Like `mul` with both operands `input`.

    ```mlir
    %p = karatsuba.sqr %a : (i256) -> i512
    ```
  }];
  let arguments = (ins Wide:$input, Variadic<Wide>:$addends,
                       OptionalAttr<StrAttr>:$leaf);
  let results = (outs Wide:$result);
  let assemblyFormat = [{
    $input (`plus` $addends^)? attr-dict `:` functional-type(operands, results)
  }];
  let hasVerifier = 1;
  let hasCanonicalizer = 1;
}

def Karatsuba_PairOp
    : Op<Karatsuba_Dialect, "pair",
         [Pure, SameTypeOperands, AllTypesMatch<["first", "second"]>]> {
  let summary = "Two products at once, each in a lane of the vector unit";
  let description = [{
    Four factors give `a * b` and `c * d`, and two give their squares. They have
    3 to 8 limbs of 64 bits, and the target must have lanes.

    With `fold`, the factors have at most 4 limbs, and the results one more. Each
    factor is read as a polynomial of D digits in t = 2^29. A result is the
    product modulo t^D - `fold`, evaluated at t.

    ```mlir
    %p, %q = karatsuba.pair %a, %b, %c, %d : (i256, i256, i256, i256) -> (i512, i512)
    %s, %t = karatsuba.pair %a, %c fold 1216 : (i256, i256) -> (i320, i320)
    ```
  }];
  let arguments = (ins Variadic<Wide>:$factors,
      OptionalAttr<ConfinedAttr<I32Attr, [IntPositive]>>:$fold);
  let results = (outs Wide:$first, Wide:$second);
  let assemblyFormat = [{
    $factors (`fold` $fold^)? attr-dict `:` functional-type(operands, results)
  }];
  let hasVerifier = 1;
}

def Karatsuba_ZeroOp : Karatsuba_Op<"zero", [ConstantLike]> {
  let summary = "Zero";
  let results = (outs Wide:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def Karatsuba_ConstantOp
    : Karatsuba_Op<"constant", [ConstantLike,
                                AllTypesMatch<["value", "result"]>]> {
  let summary = "A constant";
  let description = [{
    Each op that uses it builds it again from immediates. A `kept` one is built
    once, and may stay in registers. One from a `table` is loaded from read-only
    data, on the targets that have tables, and is otherwise kept.

    ```mlir
    %k = karatsuba.constant 38 : i8
    %m = karatsuba.constant kept 977 : i64
    ```
  }];
  let arguments = (ins Builtin_IntegerAttr:$value, UnitAttr:$kept,
                       UnitAttr:$table);
  let results = (outs Wide:$result);
  let assemblyFormat = "(`kept` $kept^)? (`table` $table^)? attr-dict $value";
  let builders = [OpBuilder<(ins "::mlir::Type":$type,
                                 "::mlir::IntegerAttr":$value), [{
    build($_builder, $_state, type, value, false, false);
  }]>, OpBuilder<(ins "::mlir::IntegerAttr":$value), [{
    build($_builder, $_state, value.getType(), value);
  }]>];
}

def Karatsuba_ReduceOp : Karatsuba_Op<"reduce"> {
  let summary = "A small number that is congruent to a sum or difference";
  let description = [{
    Gives a number from 0 to `limit` that is congruent, modulo `modulus`, to
    `(lhs + rhs) / 2^shift`, or with `minus` to `(lhs - rhs) / 2^shift`. The
    limit is at least `modulus - 1`, which makes the result the remainder. With
    a larger one, which of the numbers it gives is the compiler's choice.
    `bounds` promises that the operands are no larger. A `shift` needs an odd
    modulus, and must be a whole number of the target's limbs.

    The search chooses how this is done, and `--karat-expand` writes it out.

    ```mlir
    %r = karatsuba.reduce %t {modulus = 251 : i9, limit = 250 : i9,
                              bounds = [62500 : i17]} : (i16) -> i8
    ```
  }];
  let arguments = (ins Wide:$lhs, Optional<Wide>:$rhs, UnitAttr:$minus,
      Builtin_IntegerAttr:$modulus, Builtin_IntegerAttr:$limit,
      TypedArrayAttrBase<Builtin_IntegerAttr, "integers">:$bounds,
      DefaultValuedAttr<ConfinedAttr<I32Attr, [IntNonNegative,
                                               IntMaxValue<4096>]>, "0">:$shift);
  let results = (outs Wide:$result);
  let assemblyFormat = [{
    (`minus` $minus^)? $lhs (`,` $rhs^)? attr-dict `:`
    functional-type(operands, results)
  }];
  let hasVerifier = 1;
}

// These stay whole until a plan is chosen, so that they can have loops.
class Karatsuba_CompoundOp<string mnemonic>
    : Karatsuba_Op<mnemonic, [SameOperandsAndResultType]> {
  let results = (outs Wide:$result);
  let assemblyFormat = "operands attr-dict `:` type($result)";
}

def Karatsuba_LowProductOp : Karatsuba_CompoundOp<"low_product"> {
  let summary = "The low half of a product";
  let description = [{
    Gives `lhs * rhs` mod 2^width, for a width of whole limbs. A wide
    `arith.muli` is raised to it.

    ```mlir
    %p = karatsuba.low_product %a, %b : i2048
    ```
  }];
  let arguments = (ins Wide:$lhs, Wide:$rhs);
}

def Karatsuba_MontgomeryOp : Karatsuba_CompoundOp<"montgomery"> {
  let summary = "Montgomery's product, by a modulus that comes at run time";
  let description = [{
    Gives `lhs * rhs / R` mod `modulus`, where R is 2^width and the width is
    whole limbs. The modulus must be odd, `inverse` must be `-1 / modulus` mod
    R, and both factors must be below the modulus. Where these are a kernel's
    arguments, that is its caller's duty, and the proof assumes it. If `lhs` is
    `rhs`, it is a square.

    ```mlir
    %r = karatsuba.montgomery %a, %b, %m, %n : i2048
    ```
  }];
  let arguments = (ins Wide:$lhs, Wide:$rhs, Wide:$modulus, Wide:$inverse);
}

def Karatsuba_NegatedInverseOp : Karatsuba_CompoundOp<"negated_inverse"> {
  let summary = "The `inverse` that `montgomery` takes";
  let description = [{
    Gives `-1 / modulus` mod 2^width, for an odd modulus of whole limbs.

    ```mlir
    %n = karatsuba.negated_inverse %m : i2048
    ```
  }];
  let arguments = (ins Wide:$modulus);
}

class Karatsuba_ModularSumOp<string mnemonic, string noun, string sign>
    : Karatsuba_CompoundOp<mnemonic> {
  let summary = "A " # noun # ", by a modulus that comes at run time";
  let description = "Gives `lhs " # sign # " rhs` mod `modulus`. Its " #
                    "operands must be as those of `montgomery`.";
  let arguments = (ins Wide:$lhs, Wide:$rhs, Wide:$modulus);
}
def Karatsuba_AddModOp : Karatsuba_ModularSumOp<"add_mod", "sum", "+">;
def Karatsuba_SubModOp : Karatsuba_ModularSumOp<"sub_mod", "difference", "-">;

def Karatsuba_SplitOp : Karatsuba_Op<"split"> {
  let summary = "A range of bits";
  let description = [{
    Gives `(input >> offset) mod 2^width`, with zeros above the input's top.
    `exact` promises that no bit above the range is set.

    ```mlir
    %high = karatsuba.split %a from 128 : i256 -> i128
    ```
  }];
  let arguments = (ins Wide:$input,
                       ConfinedAttr<I32Attr, [IntNonNegative,
                                              IntMaxValue<65536>]>:$offset,
                       UnitAttr:$exact);
  let results = (outs Wide:$result);
  let assemblyFormat = [{
    $input `from` $offset (`exact` $exact^)? attr-dict `:` type($input) `->`
    type($result)
  }];
  let hasCanonicalizer = 1;
}

def Karatsuba_JoinOp : Karatsuba_Op<"join"> {
  let summary = "Two integers side by side";
  let description = [{
    Gives `low + high * 2^width(low)`, as wide as both together.

    ```mlir
    %a = karatsuba.join %low, %high : (i128, i128) -> i256
    ```
  }];
  let arguments = (ins Wide:$low, Wide:$high);
  let results = (outs Wide:$result);
  let assemblyFormat =
      "$low `,` $high attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
  let hasCanonicalizer = 1;
}

def Karatsuba_DifferenceOp
    : Karatsuba_Op<"difference", [AllTypesMatch<["lhs", "rhs", "result"]>]> {
  let summary = "The absolute difference and its sign";
  let description = [{
    Gives `|lhs - rhs|`, and whether `lhs < rhs`.

    ```mlir
    %d, %negative = karatsuba.difference %low, %high : i128
    ```
  }];
  let arguments = (ins Wide:$lhs, Wide:$rhs);
  let results = (outs Wide:$result, I1:$sign);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}

def Karatsuba_AccumulateOp
    : Karatsuba_Op<"accumulate", [AllTypesMatch<["lhs", "rhs", "result"]>,
                                  AttrSizedOperandSegments]> {
  let summary = "One carry chain";
  let description = [{
    Gives `lhs + rhs + carry` mod 2^width and the carry out, or with `minus`,
    `lhs - rhs - carry` and the borrow. A set `flip` bit turns one into the
    other; it becomes a balanced branch, on the targets that have them.

    ```mlir
    %s, %c = karatsuba.accumulate %x, %y : i128
    %t, %b = karatsuba.accumulate minus %x, %y carry %c : i128
    ```
  }];
  let arguments = (ins Wide:$lhs, Wide:$rhs, Optional<I1>:$carry,
                       Optional<I1>:$flip, UnitAttr:$minus);
  let results = (outs Wide:$result, I1:$carry_out);
  let assemblyFormat = [{
    (`minus` $minus^)? $lhs `,` $rhs (`carry` $carry^)? (`flip` $flip^)?
    attr-dict `:` type($result)
  }];
}

class Karatsuba_MaskOp<string mnemonic>
    : Karatsuba_Op<mnemonic, [AllTypesMatch<["input", "result"]>]> {
  let arguments = (ins Wide:$input, I1:$bit);
  let results = (outs Wide:$result);
  let assemblyFormat = "$input `if` $bit attr-dict `:` type($result)";
}

def Karatsuba_KeepOp : Karatsuba_MaskOp<"keep"> {
  let summary = "The input if the bit is set, and otherwise zero";
}

def Karatsuba_InvertOp : Karatsuba_MaskOp<"invert"> {
  let summary = "The input's complement if the bit is set, else the input";
  let hasCanonicalizer = 1;
}

class Karatsuba_LogicOp<string mnemonic>
    : Karatsuba_Op<mnemonic, [Commutative, SameOperandsAndResultType]> {
  let summary = "Bitwise " # mnemonic;
  let arguments = (ins Wide:$lhs, Wide:$rhs);
  let results = (outs Wide:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}
def Karatsuba_AndOp : Karatsuba_LogicOp<"and">;
def Karatsuba_OrOp : Karatsuba_LogicOp<"or">;
def Karatsuba_XorOp : Karatsuba_LogicOp<"xor">;

def Karatsuba_SelectOp
    : Karatsuba_Op<"select", [AllTypesMatch<["lhs", "rhs", "result"]>]> {
  let summary = "`lhs` if the bit is set, and otherwise `rhs`, with no branch";
  let arguments = (ins Wide:$lhs, Wide:$rhs, I1:$bit);
  let results = (outs Wide:$result);
  let assemblyFormat = "$lhs `if` $bit `else` $rhs attr-dict `:` type($result)";
  let hasCanonicalizer = 1;
}

def Karatsuba_SpreadOp : Karatsuba_Op<"spread"> {
  let summary = "All ones if the bit is set, and otherwise zero";
  let arguments = (ins I1:$bit);
  let results = (outs Wide:$result);
  let assemblyFormat = "$bit attr-dict `:` type($result)";
}

def Karatsuba_ExtendOp : Karatsuba_Op<"extend"> {
  let summary = "Sign extension";
  let description = [{
    Copies the input's top bit upward. `small` promises that the input is in
    [-2, 1], where one shift finds its sign.
  }];
  let arguments = (ins Wide:$input, UnitAttr:$small);
  let results = (outs Wide:$result);
  let assemblyFormat = [{
    (`small` $small^)? $input attr-dict `:` type($input) `->` type($result)
  }];
  let hasVerifier = 1;
}
