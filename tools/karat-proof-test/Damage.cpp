#include "Checks.h"

#include "karat/Support/Random.h"
#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace karat::proof;
using namespace llvm;

static std::string damage(std::string bytes, Random &random) {
  if (random.oneIn(10))
    return bytes.substr(0, random.below(bytes.size()));
  do {
    size_t at = random.below(bytes.size());
    uint8_t old = bytes[at];
    int choices[] = {
        0,       0xff,    random.below(256),         random.below(8),
        old + 1, old - 1, old ^ 1 << random.below(8)};
    size_t length = random.oneIn(8) ? 4 : 1;
    std::fill_n(&bytes[at], std::min(length, bytes.size() - at),
                char(choices[random.below(std::size(choices))]));
  } while (random.oneIn(2));
  return bytes;
}

int karat::proof::checkDamagedObjects(const Job &job) {
  Random random(job.seed);
  unsigned rejected = 0, verdicts[3] = {};
  for (unsigned i = 0; i < job.count; ++i) {
    Expected<Outcome> outcome = prove(damage(job.object, random), job.claim);
    std::string answer;
    if (outcome) {
      ++verdicts[int(outcome->verdict)];
      if (outcome->verdict == Verdict::Proved)
        continue;
      answer = outcome->describe();
    } else {
      ++rejected;
      answer = toString(outcome.takeError());
    }
    if (answer.empty() || StringRef(answer).contains('\n')) {
      errs() << "case " << i << " has no one-line answer: " << answer << "\n";
      return 1;
    }
  }
  outs() << formatv("{0} rejected, {1} proved, {2} refuted, {3} not proved\n",
                    rejected, verdicts[0], verdicts[1], verdicts[2]);
  return 0;
}
