// a * b + c. The addend joins the product's own sums, so it needs no pass of its own.
func.func @multiply_add(%a: i256, %b: i256, %c: i256) -> i512 {
  %sum = karatsuba.mul %a, %b plus %c : (i256, i256, i256) -> i512
  return %sum : i512
}
