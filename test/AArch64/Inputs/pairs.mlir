// P stands for the prime, and FORM for the form.
!fe = !field.element<P>
func.func @kernel(%a: !fe, %b: !fe, %c: !fe, %d: !fe) -> (!fe, !fe) attributes {field.form = "FORM"} {
  %ab = field.mul %a, %b : !fe
  %cd = field.mul %c, %d : !fe
  %sum = field.add %ab, %cd : !fe
  %difference = field.sub %ab, %cd : !fe
  %first = field.mul %sum, %sum : !fe
  %second = field.mul %difference, %difference : !fe
  return %first, %second : !fe, !fe
}
