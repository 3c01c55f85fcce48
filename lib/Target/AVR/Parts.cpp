// The parts of the families avr4, avr5, avr51 and avr6 that LLVM knows, with
// the memory sizes that avr-libc's headers give them.

#include "AVR.h"

#include "llvm/ADT/StringExtras.h"

using namespace karat::avr;

namespace {
struct PartsOfOneSize {
  int flashKiB, ramBytes;
  llvm::StringRef names;
};
} // namespace

static constexpr PartsOfOneSize parts[] = {
    {4, 512, "atmega48 atmega48a atmega48p atmega48pa atmega48pb"},
    {8, 256, "at90pwm81"},
    {8, 512,
     "at90pwm1 at90pwm2 at90pwm2b at90pwm3 at90pwm3b ata5795 ata6285 "
     "ata6286 ata6289 atmega8515 atmega8535 atmega8hva"},
    {8, 1024,
     "atmega8 atmega88 atmega88a atmega88p atmega88pa atmega88pb atmega8a"},
    {16, 512, "ata5790 atmega16hva"},
    {16, 1024,
     "at90pwm161 at90pwm216 at90pwm316 atmega16 atmega161 atmega162 "
     "atmega163 atmega164a atmega164p atmega164pa atmega165 atmega165a "
     "atmega165p atmega165pa atmega168 atmega168a atmega168p atmega168pa "
     "atmega168pb "
     "atmega169 atmega169a atmega169p atmega169pa atmega16a atmega16hva2 "
     "atmega16hvb atmega16hvbrevb atmega16m1"},
    {16, 1280, "atmega16u4"},
    {32, 2048,
     "at90can32 atmega32 atmega323 atmega324a atmega324p atmega324pa "
     "atmega324pb "
     "atmega325 atmega3250 atmega3250a atmega3250p atmega3250pa atmega325a "
     "atmega325p atmega325pa atmega328 atmega328p atmega328pb atmega329 "
     "atmega3290 "
     "atmega3290a atmega3290p atmega3290pa atmega329a atmega329p "
     "atmega329pa atmega32a atmega32c1 atmega32hvb atmega32hvbrevb "
     "atmega32m1"},
    {32, 2560, "atmega32u4 atmega32u6"},
    {32, 4000, "at94k"},
    {40, 2048, "atmega406"},
    {64, 4096,
     "at90can64 at90scr100 at90usb646 at90usb647 atmega64 atmega644 "
     "atmega644a atmega644p atmega644pa atmega645 atmega6450 atmega6450a "
     "atmega6450p atmega645a atmega645p atmega649 atmega6490 atmega6490a "
     "atmega6490p atmega649a atmega649p atmega64a atmega64c1 atmega64hve "
     "atmega64m1"},
    {64, 8192, "atmega640 atmega644rfr2 atmega64rfr2"},
    {128, 4096, "at90can128 atmega128 atmega128a"},
    {128, 8192, "at90usb1286 at90usb1287 atmega1280 atmega1281"},
    {128, 16384,
     "atmega1284 atmega1284p atmega1284rfr2 atmega128rfa1 atmega128rfr2"},
    {256, 8192, "atmega2560 atmega2561"},
    {256, 32768, "atmega2564rfr2 atmega256rfr2"},
};

std::optional<Part> karat::avr::findPart(llvm::StringRef name) {
  for (const PartsOfOneSize &size : parts)
    if (llvm::is_contained(llvm::split(size.names, ' '), name))
      return Part{size.flashKiB * 1024, size.ramBytes};
  return std::nullopt;
}
