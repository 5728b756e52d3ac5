#include "analysis/readings.h"

#include <string.h>

#define SAME_STATISTIC NULL, NULL

/* clang-format off */
const reading READINGS[] = {
    {"A", CLAIM_BETTER, {"iso-zhu", "srec-zhu"}, "error gap, Iso − SREC", error_gap_excess},
    {"A", CLAIM_FOLLOWS, {"sgd-200", "iso-zhu", "srec-zhu"},
     "distance from SGD's error gap, Iso − SREC", error_gap_distance},
    {"A", CLAIM_ALIKE, {"sgd-200", "iso-zhu", "srec-zhu"}, SAME_STATISTIC},
    {"A", CLAIM_SIZE, {"sgd-200", "iso-zhu", "srec-zhu"},
     "their mean error gap, second half", mean_error_gap},
    {"B", CLAIM_BETTER, {"iso", "srec-floor"}, SAME_STATISTIC},
    {"B", CLAIM_FOLLOWS, {"sgd", "iso", "srec-floor"}, SAME_STATISTIC},
    {"B", CLAIM_ALIKE, {"sgd", "iso", "srec-floor"}, SAME_STATISTIC},
    {"B", CLAIM_SIZE, {"sgd", "iso", "srec-floor"}, SAME_STATISTIC},
    {"B", CLAIM_BETTER_1X, {"iso-1x", "srec-floor-1x"}, SAME_STATISTIC},
    {"B", CLAIM_BETTER_5X, {"iso-5x", "srec-floor-5x"}, SAME_STATISTIC},
    {"B", CLAIM_ALIKE_1X, {"iso-1x", "srec-floor-1x"}, SAME_STATISTIC},
    {"B", CLAIM_ALIKE_5X, {"iso-5x", "srec-floor-5x"}, SAME_STATISTIC},
    {"C", CLAIM_DIFFERS, {"iso-h-over-d", "ec"}, SAME_STATISTIC},
    {"D", CLAIM_BETTER_1X, {"iso-zhu-1x", "srec-zhu-1x"}, SAME_STATISTIC},
    {"D", CLAIM_BETTER_5X, {"iso-zhu-5x", "srec-zhu-5x"}, SAME_STATISTIC},
    {"D", CLAIM_ALIKE_1X, {"iso-zhu-1x", "srec-zhu-1x"}, SAME_STATISTIC},
    {"D", CLAIM_ALIKE_5X, {"iso-zhu-5x", "srec-zhu-5x"}, SAME_STATISTIC},
    {0}};
/* clang-format on */

claim reading_claim(const reading *other) {
  claim subject = CLAIMS[other->place];
  memcpy(subject.runs, other->runs, sizeof subject.runs);
  if (other->measure) {
    subject.statistic = other->statistic;
    subject.measure = other->measure;
  }
  return subject;
}
