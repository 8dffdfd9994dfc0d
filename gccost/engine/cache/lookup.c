// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/lookup.h"

// Times, counted from the start of the run: the clock's, the latest that it may reach, and that of
// each kind's last stamp.
static Int now, latest, last_stamps[N_LOOKUP_KINDS];

void lookup_begin_run(UInt n_instructions)
{
   now = 0;
   latest = (Int)n_instructions - 1;
   for (LookupKind kind = 0; kind < N_LOOKUP_KINDS; kind++)
      last_stamps[kind] = -1;
}

void lookup_advance_clock(LookupKind kind)
{
   if (last_stamps[kind] == now && now < latest) {
      snippet_step(STEP_SET, SLOT_CLOCK, (Sum){SLOT_CLOCK, 1});
      now++;
   }
   last_stamps[kind] = now;
}

// One comparison rules out both another line and an access that runs past this one.
void lookup_line(const FirstLevel* cache, Sum address, UWord size, RareCall call)
{
   const Sum line = {SLOT_B, offsetof(Way, line)}, time = {SLOT_B, offsetof(Way, time)};
   Addr known_line = first_level_line(cache, address.offset);
   if (address.base == SLOT_ZERO &&
       known_line == first_level_line(cache, address.offset + size - 1)) {
      snippet_step(STEP_LOAD, SLOT_B, sum_of_pointer(first_level_hint(cache, known_line)));
      snippet_leave(STEP_IF_DIFFERS, SLOT_ZERO, line, known_line, call);
   } else {
      snippet_step(STEP_SET, SLOT_A, address);
      snippet_bits(SLOT_B, SLOT_A, cache->line_bits - __builtin_ctz(sizeof(Way*)),
                   cache->hint_mask * sizeof(Way*));
      snippet_step(STEP_LOAD, SLOT_B, (Sum){SLOT_B, (Long)cache->hints});
      snippet_step(STEP_SUBTRACT, SLOT_A, line);
      snippet_leave(STEP_IF_ABOVE, SLOT_A, (Sum){0}, cache->shape.line_size - size, call);
   }
   snippet_step(STEP_STORE, SLOT_CLOCK, time);
}
