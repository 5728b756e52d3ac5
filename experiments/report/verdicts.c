#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/readings.h"
#include "report/markdown.h"
#include "report/sections.h"

static bool same_origin(const run_origin *a, const run_origin *b) {
  return strcmp(a->version, b->version) == 0 && strcmp(a->backend, b->backend) == 0 &&
         strcmp(a->network, b->network) == 0 && strcmp(a->compiler, b->compiler) == 0 &&
         strcmp(a->processor, b->processor) == 0;
}

static void write_origin(const results *found, FILE *page) {
  const run_origin *first = &found->first->origin;
  size_t others = 0;
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    for (size_t i = 0; i < runs->count; i++) {
      others += !same_origin(first, &runs->records[i].origin);
    }
  }
  char text[512];
  snprintf(text, sizeof text, "They come from aniso %s (%s back end, %s network, compiler %s)%s%s",
           first->version, first->backend, first->network, first->compiler,
           *first->processor ? " on " : "", first->processor);
  markdown_text(page, text);
  if (others) fprintf(page, ", apart from %zu whose run.json says otherwise", others);
  fputs(".\n", page);
}

static void write_count(const tally *counts, const char *what, FILE *page) {
  fprintf(page, "%.0f", counts->least);
  if (counts->most > counts->least) fprintf(page, " to %.0f", counts->most);
  fputs(what, page);
}

static void write_data(const results *found, FILE *page) {
  const data_identity *data = &found->first->data;
  tally training = {0}, test = {0};
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    if (runs->count == 0) continue;
    tally_add(&training, (double)runs->settings->train_examples);
    tally_add(&test, (double)runs->settings->test_examples);
  }
  fputs("They use ", page);
  write_count(&training, " training and ", page);
  write_count(&test, " test images of ", page);
  if (data->checksum == FASHION_MNIST_CHECKSUM) {
    fputs("Fashion-MNIST (Xiao, Rasul and Vollgraf, Zalando Research).\n", page);
    return;
  }
  fputs(*data->folder ? "the data in the folder " : "the data", page);
  markdown_text(page, data->folder);
  fprintf(page, " (checksum %" PRIu32 "), which is **not the paper's data set**.\n",
          data->checksum);
}

void section_status(const results *found, FILE *page) {
  bool complete = found->ended == found->plan->count;
  fprintf(page, "%s%zu of the %zu runs of the preset ", complete ? "" : "**Provisional.** ",
          found->ended, found->plan->count);
  markdown_text(page, found->plan->name);
  fputs(" have ended, and each table gives the seeds behind its numbers.\n", page);
  write_origin(found, page);
  write_data(found, page);
}

static void verdict_cells(const claim *subject, const results *found, FILE *page) {
  tally values = claim_measure(subject, found);
  markdown_cell(page, "%s", subject->statistic);
  markdown_estimate_cell(page, values);
  markdown_cell(page, "%zu | **%s**", values.count, claim_verdict(subject, found, &values));
}

void section_claims(const results *found, FILE *page) {
  markdown_header(page, "Claim|Paper|Statistic|Ours|Seeds|Verdict");
  for (const claim *subject = CLAIMS; subject->statement; subject++) {
    markdown_cell(page, "%s | %s", subject->statement, subject->paper);
    verdict_cells(subject, found, page);
    markdown_end_row(page);
  }
}

void section_readings(const results *found, FILE *page) {
  markdown_header(page, "Reading|Claim|Statistic|Ours|Seeds|Verdict|As first read");
  for (const reading *other = READINGS; other->letter; other++) {
    const claim subject = reading_claim(other), *first = &CLAIMS[other->place];
    tally values = claim_measure(first, found);
    markdown_cell(page, "%s | %s", other->letter, subject.statement);
    verdict_cells(&subject, found, page);
    markdown_cell(page, "%s", claim_verdict(first, found, &values));
    markdown_end_row(page);
  }
}

static void spread_row(const claim *subject, const results *found, FILE *page) {
  if (!(subject->traits & CLAIM_SPREAD)) return;
  tally whole = claim_values(subject, found), excess = claim_measure(subject, found);
  if (whole.count == 0) return;
  for (size_t r = 0; subject->runs[r]; r++) fprintf(page, r ? ", %s" : "| %s", subject->runs[r]);
  fputc(' ', page);
  markdown_estimate_cell(page, whole);
  markdown_cell(page, "%.3f | %s | %s", claim_own_spread(subject, found),
                claim_verdict(subject, found, &whole), claim_verdict(subject, found, &excess));
  markdown_end_row(page);
}

void section_spreads(const results *found, FILE *page) {
  markdown_header(page, "Runs|Spread|Own spread|By the whole spread|By the excess");
  for (const claim *subject = CLAIMS; subject->statement; subject++) {
    spread_row(subject, found, page);
  }
  for (const reading *other = READINGS; other->letter; other++) {
    claim subject = reading_claim(other);
    spread_row(&subject, found, page);
  }
}

static void range_cell(FILE *page, range allowed) {
  if (isinf(allowed.high)) {
    markdown_cell(page, "above %g", allowed.low);
  } else if (isinf(allowed.low)) {
    markdown_cell(page, "below %g", allowed.high);
  } else {
    markdown_cell(page, "%g to %g", allowed.low, allowed.high);
  }
}

void section_rules(const results *found, FILE *page) {
  (void)found;
  markdown_header(page, "Claim|Reproduced: the whole interval is|Partly: the mean is");
  for (const claim *subject = CLAIMS; subject->statement; subject++) {
    markdown_cell(page, "%s%s", subject->statement,
                  subject->traits & CLAIM_EITHER_SIGN ? " (either sign)" : "");
    range_cell(page, subject->strict);
    range_cell(page, subject->loose);
    markdown_end_row(page);
  }
}
