// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/fetches.h"

#include "engine/cache/hierarchy.h"
#include "engine/cache/lookup.h"
#include "engine/translate/instrument.h"

static FirstLevel cache;
static Way* hints[MOST_HINTS];

static void on_absent_line(Addr address, PackedAccess packed, Long now)
{
   hierarchy_simulate(&cache, &hierarchy_last_level, EVENT_I1MR, address, access_size(packed),
                      access_instruction(packed), now);
}

static void on_absent_usual_line(Addr address, PackedAccess packed, Long now)
{
   hierarchy_simulate_usual(&cache, 8, EVENT_I1MR, address, access_instruction(packed), now);
}

// The instruction's first line has just been stamped, and must stay the older.
static void on_absent_second_line(Addr address, PackedAccess packed, Long now)
{
   if (first_level_line_misses(&cache, first_level_line(&cache, address + access_size(packed) - 1),
                               now))
      stack_count_miss(access_instruction(packed), EVENT_I1MR,
                       cache_misses(&hierarchy_last_level, address, access_size(packed)));
}

static SnippetHelper* helper_for(const Instruction* instruction, Addr line)
{
   if (line > instruction->address)
      return on_absent_second_line;
   return hierarchy_is_usual(&cache, 8) &&
                !hierarchy_spans_usual_lines(instruction->address, instruction->size)
             ? on_absent_usual_line
             : on_absent_line;
}

static Addr last_line(const Instruction* instruction)
{
   return first_level_line(&cache, instruction->address + instruction->size - 1);
}

static void emit_line(IRSB* block, Instruction* instruction, Addr line)
{
   lookup_advance_clock(LOOKUP_FETCH);
   lookup_line(&cache, (Sum){SLOT_ZERO, line}, 1,
               (RareCall){helper_for(instruction, line), instruction->address,
                          access_pack(instruction, instruction->size, False)});
   snippet_emit(block, NULL);
}

void fetches_emit(IRSB* block, Instruction* instruction, const Instruction* previous)
{
   Addr first = first_level_line(&cache, instruction->address);
   if (!previous || first != last_line(previous))
      emit_line(block, instruction, first);
   if (last_line(instruction) != first)
      emit_line(block, instruction, last_line(instruction));
}

void fetches_init(CacheShape shape)
{
   lookup_init_cache(&cache, shape, hints);
}

void fetches_empty_cache(void)
{
   first_level_empty(&cache);
}
