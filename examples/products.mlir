// karat compile examples/products.mlir --target avr -o products.S

func.func @mul128(%a: i128, %b: i128) -> i256 {
  %p = karatsuba.mul %a, %b : (i128, i128) -> i256
  return %p : i256
}

// The same in upstream MLIR. A value times itself is compiled as a square.
func.func @sqr128(%a: i128) -> i256 {
  %wide = arith.extui %a : i128 to i256
  %p = arith.muli %wide, %wide : i256
  return %p : i256
}
