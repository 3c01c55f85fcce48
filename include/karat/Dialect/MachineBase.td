// What the machine dialects of all targets are built from.

#ifndef KARAT_MACHINE_BASE
#define KARAT_MACHINE_BASE

include "mlir/IR/OpBase.td"

class Machine_TypeIs<string name, string summary>
    : Type<CPred<"::llvm::isa<::karat::machine::" # name # "Type>($_self)">,
           summary>;
def Reg : AnyTypeOf<[Machine_TypeIs<"Virtual", "a virtual register">,
                     Machine_TypeIs<"Physical", "a physical register">]>;
def Physical : Machine_TypeIs<"Physical", "a physical register">;
def Carry : Machine_TypeIs<"Carry", "the carry flag">;

// Each operand is still in its flag or physical register.
def Machine_Instruction : NativeOpTrait<"Instruction"> {
  let cppNamespace = "::karat::machine";
}

// A carry that is read is the last operand, and one that is written the last
// result. Instructions declare no effects, so nothing reorders them.
class Machine_Op<Dialect dialect, string mnemonic, string meaning, dag inputs,
                 dag outputs, list<Trait> traits = []>
    : Op<dialect, mnemonic, traits # [Machine_Instruction]> {
  let summary = meaning;
  let arguments = inputs;
  let results = outputs;
  let assemblyFormat =
      "operands attr-dict `:` functional-type(operands, results)";
}

#endif
