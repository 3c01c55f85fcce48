// A scheme has a search of its own, which is run only where quick estimates say
// that it may beat the other methods.

#ifndef KARAT_LIB_SEARCH_LIKELYSCHEME_H
#define KARAT_LIB_SEARCH_LIKELYSCHEME_H

#include "Request.h"

namespace karat {

/// Absent unless the request is for a product alone, and leaves its method and
/// its solvers to the search.
std::optional<Scheme> likelyScheme(const Request &request);

} // namespace karat

#endif
