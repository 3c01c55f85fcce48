// Defines the `limb` dialect, of arithmetic on machine words with explicit
// carries, and its page in docs/reference.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributes.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferIntRangeInterface.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Limb_Dialect : Dialect {
  let name = "limb";
  let cppNamespace = "::karat::limb";
  let summary = "Machine words and explicit carries";
  let description = [{
    A limb is an integer of the target's width, and a carry is an `i1`. Any
    order of the ops that respects SSA is valid: selection saves the carries
    that can't wait in the flag. A function takes its results' buffers, then
    its operands', and returns nothing.

    Every op may be inlined. Those that compute on limbs fold, and infer the
    range of their results.
  }];
  let hasConstantMaterializer = 1;
  let useDefaultTypePrinterParser = 1;
}

class Limb_Buffer<string name, string keyword> : TypeDef<Limb_Dialect, name> {
  let mnemonic = keyword;
  let summary = "a pointer to a little-endian " # keyword # " of so many bits";
  let parameters = (ins "unsigned":$bits);
  let assemblyFormat = "`<` $bits `>`";
}
def Limb_Result : Limb_Buffer<"Result", "result">;
def Limb_Operand : Limb_Buffer<"Operand", "operand">;

def Limb_Word : AnyTypeOf<[I8, I32, I64], "a limb">;
def Limb_WordOrBit : AnyTypeOf<[I1, I8, I32, I64], "a limb or a carry">;
defvar Limb_Index = ConfinedAttr<I32Attr, [IntNonNegative]>;

defvar Limb_InfersRanges =
    DeclareOpInterfaceMethods<InferIntRangeInterface, ["inferResultRanges"]>;

class Limb_Op<string mnemonic, list<Trait> traits = []>
    : Op<Limb_Dialect, mnemonic, traits # [Pure, Limb_InfersRanges]> {
  let hasFolder = 1;
}

def Limb_LoadOp : Op<Limb_Dialect, "load", [Pure]> {
  let summary = "An operand's limb, as it was on entry";
  let description = [{
    The allocator decides when it is read, and how often.

    ```mlir
    %x = limb.load %a[3] : <64> -> i8
    ```
  }];
  let arguments = (ins Limb_Operand:$buffer, Limb_Index:$index);
  let results = (outs Limb_Word:$result);
  let assemblyFormat =
      "$buffer `[` $index `]` attr-dict `:` type($buffer) `->` type($result)";
  let hasVerifier = 1;
}

def Limb_StoreOp : Op<Limb_Dialect, "store", [MemoryEffects<[MemWrite]>]> {
  let summary = "Gives a result's limb its value, once";
  let arguments = (ins Limb_Word:$value, Limb_Result:$buffer,
                       Limb_Index:$index);
  let assemblyFormat = [{
    $value `,` $buffer `[` $index `]` attr-dict `:` type($value) `->`
    type($buffer)
  }];
  let hasVerifier = 1;
}

def Limb_ZeroOp : Limb_Op<"zero", [ConstantLike]> {
  let summary = "Zero";
  let results = (outs Limb_WordOrBit:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def Limb_ConstantOp
    : Limb_Op<"constant", [ConstantLike, AllTypesMatch<["value", "result"]>]> {
  let summary = "A constant";
  let arguments = (ins Builtin_IntegerAttr:$value);
  let results = (outs Limb_WordOrBit:$result);
  let assemblyFormat = "attr-dict $value";
}

def Limb_MulOp : Limb_Op<"mul", [SameOperandsAndResultType]> {
  let summary = "The low and the high limb of a product";
  let description = [{
    `halves` asks for products of half limbs, on a target that has them.
  }];
  let arguments = (ins Limb_Word:$lhs, Limb_Word:$rhs, UnitAttr:$halves);
  let results = (outs Limb_Word:$low, Limb_Word:$high);
  let assemblyFormat =
      "(`halves` $halves^)? $lhs `,` $rhs attr-dict `:` type($low)";
}

def Limb_MulAddOp : Limb_Op<"mul_add", [SameOperandsAndResultType]> {
  let summary = "The two limbs of `lhs * rhs + c + d`, which always fits them";
  let description = "Only for a target whose multiplier takes addends.";
  let arguments = (ins Limb_Word:$lhs, Limb_Word:$rhs, Limb_Word:$c,
                       Limb_Word:$d);
  let results = (outs Limb_Word:$low, Limb_Word:$high);
  let assemblyFormat = "operands attr-dict `:` type($low)";
  let hasCanonicalizer = 1;
}

class Limb_SumOp<string mnemonic>
    : Limb_Op<mnemonic, [AttrSizedOperandSegments,
                         AllTypesMatch<["lhs", "rhs", "result"]>,
                         OptionalTypesMatchWith<"the mask is a limb", "result",
                                                "flip", "$_self">]> {
  let arguments = (ins Limb_Word:$lhs, Limb_Word:$rhs, Optional<I1>:$carry,
                       Optional<Limb_Word>:$flip);
  let results = (outs Limb_Word:$result, I1:$carry_out);
  let assemblyFormat = [{
    $lhs `,` $rhs (`carry` $carry^)? (`flip` $flip^)? attr-dict `:`
    type($result)
  }];
  let hasCanonicalizer = 1;
}

def Limb_AddOp : Limb_SumOp<"add"> {
  let summary = "`lhs + rhs + carry`, and the carry out";
  let description = [{
    Subtracts instead if the mask `flip` is set.

    ```mlir
    %s0, %c0 = limb.add %x0, %y0 : i8
    %s1, %c1 = limb.add %x1, %y1 carry %c0 : i8
    ```
  }];
}

def Limb_SubOp : Limb_SumOp<"sub"> {
  let summary = "`lhs - rhs - carry`, and the borrow";
  let description = "Adds instead if the mask `flip` is set.";
}

def Limb_MaskOp : Limb_Op<"mask"> {
  let summary = "All ones if the bit is set, and otherwise zero";
  let arguments = (ins I1:$bit);
  let results = (outs Limb_Word:$result);
  let assemblyFormat = "$bit attr-dict `:` type($result)";
}

def Limb_TestOp : Limb_Op<"test"> {
  let summary = "The bit of a limb that is all ones or all zeros";
  let arguments = (ins Limb_Word:$mask);
  let results = (outs I1:$result);
  let assemblyFormat = "$mask attr-dict `:` type($mask)";
}

class Limb_LogicOp<string mnemonic>
    : Limb_Op<mnemonic, [Commutative, SameOperandsAndResultType]> {
  let summary = "Bitwise " # mnemonic;
  let arguments = (ins Limb_Word:$lhs, Limb_Word:$rhs);
  let results = (outs Limb_Word:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}
def Limb_AndOp : Limb_LogicOp<"and">;
def Limb_OrOp : Limb_LogicOp<"or">;
def Limb_XorOp : Limb_LogicOp<"xor">;

def Limb_HalveOp : Limb_Op<"halve"> {
  let summary = "Shifts a byte right by one bit, through the carry";
  let description = "`carry` enters at the top, and the lowest bit leaves.";
  let arguments = (ins I8:$input, Optional<I1>:$carry);
  let results = (outs I8:$result, I1:$carry_out);
  let assemblyFormat = "$input (`carry` $carry^)? attr-dict";
}

def Limb_FunnelOp : Limb_Op<"funnel", [SameOperandsAndResultType]> {
  let summary = "The low limb of `high:low >> shift`, for limbs wider than a byte";
  let description = "The shift is neither zero nor a whole limb.";
  let arguments = (ins AnyTypeOf<[I32, I64]>:$low, Limb_Word:$high,
                       ConfinedAttr<I32Attr, [IntPositive]>:$shift);
  let results = (outs Limb_Word:$result);
  let assemblyFormat = "$low `,` $high `by` $shift attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Limb_SignOp : Limb_Op<"sign", [SameOperandsAndResultType]> {
  let summary = "The top bit, spread over a limb";
  let description = "`small` promises that the input is in [-2, 1].";
  let arguments = (ins Limb_Word:$input, UnitAttr:$small);
  let results = (outs Limb_Word:$result);
  let assemblyFormat = "(`small` $small^)? $input attr-dict `:` type($result)";
}

def Limb_LanesOp : Op<Limb_Dialect, "lanes"> {
  let summary = "One step of a vector unit, on a target that has lanes";
  let description = [{
    A `vector<2xi64>` is two limbs, or four *words* of 32 bits, the lowest
    first. Below, v, w and z are vectors, x is a limb and n is the amount.

    | kind | operands | result |
    |---|---|---|
    | `set_low` | x | the limbs x and 0 |
    | `set_high` | z, x | z's low limb, and x |
    | `spread` | x | x's low word, four times |
    | `get_low`, `get_high` | v | that limb of v |
    | `evens`, `odds` | v, w | those words of v, and then of w |
    | `swap` | v | its limbs in the other order |
    | `double_words` | v | each word doubled |
    | `trim_words` | z | each word without its top n bits, for n up to 8 |
    | `shift_words`, `shift_limbs` | v | each shifted right by n |
    | `insert_words`, `insert_limbs` | z, v | each of v shifted left by n, above the low n bits of z's |
    | `carry_limbs` | z, v | each of z, plus v's shifted right by n |
    | `multiply_low`, `multiply_high` | v, w | the two products of the words in that limb |
    | `multiply_add_low`, `multiply_add_high` | z, v, w | the same, added to z's limbs |

    The op takes z's register, so it must be z's last use. Vectors are never
    spilled, so at most 24 may be live. It declares no effects, and so no pass
    merges or moves it.

    ```mlir
    %high = limb.lanes "shift_limbs" %v by 29 : (vector<2xi64>) -> vector<2xi64>
    ```
  }];
  defvar LimbOrVector = AnyTypeOf<[I64, FixedVectorOfLengthAndType<[2], [I64]>]>;
  let arguments = (ins StrAttr:$kind, Variadic<LimbOrVector>:$inputs,
                       OptionalAttr<I32Attr>:$amount);
  let results = (outs LimbOrVector:$result);
  let assemblyFormat = [{
    $kind $inputs (`by` $amount^)? attr-dict `:` functional-type(operands, results)
  }];
  let hasVerifier = 1;
}
