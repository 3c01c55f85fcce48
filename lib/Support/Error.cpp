#include "karat/Support/Error.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace karat;

char Failure::ID;

void Failure::log(llvm::raw_ostream &os) const { os << cause; }

std::error_code Failure::convertToErrorCode() const {
  return llvm::inconvertibleErrorCode();
}

std::string karat::oneLine(llvm::StringRef text) {
  const llvm::UTF8 *start = text.bytes_begin();
  bool isUtf8 = llvm::isLegalUTF8String(&start, text.bytes_end());
  std::string line;
  llvm::raw_string_ostream os(line);
  for (unsigned char c : text) {
    if (c < ' ' || c == 0x7f || (c > 0x7f && !isUtf8))
      os << "\\x" << llvm::format_hex_no_prefix(c, 2);
    else
      os << c;
  }
  return line;
}

std::string karat::quote(llvm::StringRef text) {
  constexpr size_t longest = 200;
  return "'" + oneLine(text.take_front(longest)) +
         (text.size() > longest ? "...'" : "'");
}
