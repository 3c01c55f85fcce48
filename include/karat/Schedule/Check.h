// Validates an allocation by running it on symbols. It shares nothing with the
// allocator but the target's description.

#ifndef KARAT_SCHEDULE_CHECK_H
#define KARAT_SCHEDULE_CHECK_H

#include "karat/Target/Target.h"

namespace karat {

/// Succeeds if `allocated` writes the same expressions to the results as
/// `source`, within its buffers and its frame, and keeps the target's rules.
llvm::Error checkAllocation(const MachineProgram &source,
                            const AllocatedProgram &allocated,
                            const Target &target);

} // namespace karat

#endif
