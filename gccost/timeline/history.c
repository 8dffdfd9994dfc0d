// SPDX-License-Identifier: GPL-2.0-or-later
#include "timeline/history.h"

// So the longest pauses alone leave room for others.
STATIC_ASSERT(LONGEST_PAUSES_KEPT < MAX_SPANS_KEPT / MAX_SPANS_IN_PAUSE / 2);

void history_init(History* history)
{
   VG_(memset)(history, 0, sizeof *history);
   history->kept = NEW_ARRAY(Pause*);
   history->stride = 1;
}

void history_release(History* history)
{
   FOR_EACH (Pause*, pause, history->kept)
      VG_(free)(*pause);
   VG_(deleteXA)(history->kept);
}

static UInt bucket_of(ULong length)
{
   UInt shift = VG_MAX(63 - __builtin_clzll(length | 1) - BUCKET_BITS, 0);
   return (shift << BUCKET_BITS) + (UInt)(length >> shift);
}

ULong history_bucket_length(UInt bucket)
{
   UInt shift = VG_MAX(bucket >> BUCKET_BITS, 1) - 1;
   return ((ULong)(bucket - (shift << BUCKET_BITS)) << shift) + (1ULL << shift >> 1);
}

static Int longest_first(const void* a, const void* b)
{
   return compare_words((*(Pause* const*)b)->length, (*(Pause* const*)a)->length);
}

static Int earliest_first(const void* a, const void* b)
{
   return compare_words((*(Pause* const*)a)->number, (*(Pause* const*)b)->number);
}

// Numbers are scrambled, so that a stride cannot keep in step with a cycle of collections.
static Bool is_sampled(const History* history, ULong number)
{
   return number * 0x9e3779b97f4a7c15UL <= ~0UL / history->stride;
}

void history_thin(History* history)
{
   if (history->stride == 1)
      return;
   Pause** pauses = array_begin(history->kept);
   Word n_pauses = VG_(sizeXA)(history->kept), n_left = LONGEST_PAUSES_KEPT;
   VG_(ssort)(pauses, n_pauses, sizeof *pauses, longest_first);
   history->long_length = pauses[n_left - 1]->length;
   for (Word i = n_left; i < n_pauses; i++) {
      if (is_sampled(history, pauses[i]->number)) {
         pauses[n_left++] = pauses[i];
      } else {
         history->n_spans_kept -= pauses[i]->n_spans;
         VG_(free)(pauses[i]);
      }
   }
   VG_(ssort)(pauses, n_left, sizeof *pauses, earliest_first);
   VG_(dropTailXA)(history->kept, n_pauses - n_left);
}

void history_add(History* history, ThreadId thread, const Span* spans, UInt n_spans)
{
   Pause header = {history->n_pauses++, 0, thread, n_spans};
   for (UInt i = 0; i < n_spans; i++) {
      header.length += spans[i].length;
      history->totals[spans[i].kind].spans++;
      history->totals[spans[i].kind].instructions += spans[i].length;
   }
   history->buckets[bucket_of(header.length)]++;
   if (header.length <= history->long_length && !is_sampled(history, header.number))
      return;

   Pause* pause = VG_(malloc)("gccost.pause", sizeof header + n_spans * sizeof(Span));
   *pause = header;
   VG_(memcpy)(pause->spans, spans, n_spans * sizeof(Span));
   VG_(addToXA)(history->kept, &pause);
   history->n_spans_kept += n_spans;
   if (history->n_spans_kept <= MAX_SPANS_KEPT)
      return;
   // If pauses keep getting longer, dropping the former longest makes room enough.
   for (history_thin(history); history->n_spans_kept > MAX_SPANS_KEPT / 4 * 3;
        history_thin(history))
      history->stride *= 2;
}
