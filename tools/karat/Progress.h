// The search's progress line, and Ctrl-C.

#ifndef TOOLS_KARAT_PROGRESS_H
#define TOOLS_KARAT_PROGRESS_H

#include "karat/Search/Options.h"

namespace karat {

/// While it lives, the first Ctrl-C ends the search with its best kernel, and
/// the second ends Karat.
class SearchConsole {
public:
  explicit SearchConsole(SearchOptions &options);
  ~SearchConsole();

private:
  bool lineIsShown = false;
};

} // namespace karat

#endif
