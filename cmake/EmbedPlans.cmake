# Writes the files PLANS into the C++ source OUTPUT, so that the tools need no data folder.
set(entries "")
foreach(plan IN LISTS PLANS)
  get_filename_component(name ${plan} NAME)
  file(READ ${plan} text)
  string(APPEND entries "      {\"${name}\", R\"plan(${text})plan\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"Shipped.h\"

llvm::ArrayRef<karat::EmbeddedPlan> karat::embeddedPlans() {
  static const std::vector<EmbeddedPlan> plans = {
${entries}  };
  return plans;
}
")
