// SPDX-License-Identifier: GPL-2.0-or-later
// The history against a plain list of every pause.
#include "unit.h"

#include "timeline/history.h"

#include <stdlib.h>

typedef ULong (*LengthOf)(UInt number);

static ULong any_length(UInt number)
{
   return (1 + (ULong)random_below(1 << 20)) << random_below(20);
}

static ULong rising_length(UInt number)
{
   return 1 + number;
}

static ULong falling_length(UInt number)
{
   return 1000000 - number;
}

static ULong same_length(UInt number)
{
   return 1000;
}

static int longest_first(const void* a, const void* b)
{
   return compare_words(*(const ULong*)b, *(const ULong*)a);
}

// The pauses that are left are whole, in order, and spread over the run. Returns their lengths.
static ULong* check_kept(const History* history, const ULong* lengths)
{
   enum { PARTS = 4 };
   Word n_kept = 0, in_part[PARTS] = {0};
   ULong *kept = calloc(VG_(sizeXA)(history->kept), sizeof *kept), next = 0, n_spans = 0;
   FOR_EACH (Pause* const, each, history->kept) {
      const Pause* pause = *each;
      ULong sum = 0;
      for (UInt i = 0; i < pause->n_spans; i++)
         sum += pause->spans[i].length;
      CHECK(pause->number >= next && pause->spans[0].start == pause->number);
      CHECK(pause->length == sum && sum == lengths[pause->number]);
      next = pause->number + 1;
      n_spans += pause->n_spans;
      in_part[pause->number * PARTS / history->n_pauses]++;
      kept[n_kept++] = sum;
   }
   CHECK(n_spans == history->n_spans_kept);
   for (UInt part = 0; part < PARTS; part++)
      CHECK(in_part[part] > (n_kept - LONGEST_PAUSES_KEPT) / PARTS / 2);
   return kept;
}

// `lengths` are sorted. Every one of them is in a bucket whose middle is within 0.4% of it.
static void check_buckets(const History* history, const ULong* lengths)
{
   ULong rank = 0, n_far = 0;
   for (UInt bucket = N_BUCKETS; bucket-- > 0;) {
      for (ULong n = history->buckets[bucket]; n > 0 && rank < history->n_pauses; n--, rank++) {
         ULong error = (ULong)llabs((Long)(history_bucket_length(bucket) - lengths[rank]));
         n_far += 250 * error > lengths[rank];
      }
   }
   CHECK(rank == history->n_pauses && n_far == 0);
}

static void check_run(UInt n_pauses, UInt most_spans, LengthOf length_of)
{
   History* history = malloc(sizeof *history);
   ULong *lengths = calloc(n_pauses, sizeof *lengths), all_spans = 0;
   ULong counts[N_SPAN_KINDS] = {0}, sums[N_SPAN_KINDS] = {0};
   history_init(history);
   for (UInt number = 0; number < n_pauses; number++) {
      Span spans[MAX_SPANS_IN_PAUSE];
      UInt n_spans = 1 + random_below(most_spans);
      for (UInt i = 0; i < n_spans; i++) {
         spans[i] = (Span){random_below(N_SPAN_KINDS), .start = number, length_of(number)};
         lengths[number] += spans[i].length;
         counts[spans[i].kind]++;
         sums[spans[i].kind] += spans[i].length;
      }
      all_spans += n_spans;
      history_add(history, 1, spans, n_spans);
   }
   CHECK(history->n_spans_kept <= MAX_SPANS_KEPT);
   history_thin(history);
   CHECK(history->n_pauses == n_pauses);
   for (UInt kind = 0; kind < N_SPAN_KINDS; kind++)
      CHECK(history->totals[kind].spans == counts[kind] &&
            history->totals[kind].instructions == sums[kind]);

   Word n_kept = VG_(sizeXA)(history->kept);
   CHECK(all_spans > MAX_SPANS_KEPT ? history->n_spans_kept > MAX_SPANS_KEPT / 4
                                    : n_kept == n_pauses);
   ULong* kept = check_kept(history, lengths);
   qsort(kept, n_kept, sizeof *kept, longest_first);
   qsort(lengths, n_pauses, sizeof *lengths, longest_first);
   for (Word i = 0; i < VG_MIN(n_kept, LONGEST_PAUSES_KEPT); i++)
      CHECK(kept[i] == lengths[i]);
   check_buckets(history, lengths);

   history_release(history);
   free(history);
   free(lengths);
   free(kept);
}

void test_history(void)
{
   check_run(MAX_SPANS_KEPT, 1, any_length);
   check_run(MAX_SPANS_KEPT + 1, 1, any_length);
   check_run(100000, 3, any_length);
   check_run(10000, MAX_SPANS_IN_PAUSE, any_length);
   check_run(100000, 1, rising_length);
   check_run(100000, 1, falling_length);
   check_run(100000, 1, same_length);
}
