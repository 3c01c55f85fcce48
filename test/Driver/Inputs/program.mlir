func.func @kernel(%a: i128, %b: i128, %c: i128) -> (i256, i128, i1, i256) {
  %p = karatsuba.mul %a, %b plus %c : (i128, i128, i128) -> i256
  %d, %negative = karatsuba.difference %a, %c : i128
  %s = karatsuba.sqr %d : (i128) -> i256
  return %p, %d, %negative, %s : i256, i128, i1, i256
}
