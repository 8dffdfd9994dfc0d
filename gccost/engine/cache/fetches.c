// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/fetches.h"

#include "engine/cache/hierarchy.h"
#include "engine/cache/lookup.h"
#include "engine/translate/instrument.h"

static FirstLevel cache;
static Way* hints[MOST_HINTS];

enum { USUAL_WAYS = 8 };

static void on_any_line(Addr address, PackedAccess packed, Long now)
{
   hierarchy_simulate(hierarchy_levels(&cache, ANY_WAYS), EVENT_I1MR, address, access_size(packed),
                      access_instruction(packed), now);
}

static void on_usual_line(Addr address, PackedAccess packed, Long now)
{
   hierarchy_simulate(hierarchy_levels(&cache, USUAL_WAYS), EVENT_I1MR, address, 1,
                      access_instruction(packed), now);
}

// The instruction's first line has just been stamped, and must stay the older.
ALWAYS_INLINE void on_second_line(Addr address, PackedAccess packed, Long now, UInt n_ways)
{
   Levels levels = hierarchy_levels(&cache, n_ways);
   Addr line = first_level_line(&levels.first, address + access_size(packed) - 1);
   __builtin_prefetch(cache_set(&levels.last, address >> levels.last.line_bits));
   __builtin_prefetch(cache_set(&levels.last, line >> levels.last.line_bits));
   if (first_level_line_misses(&levels.first, line, now))
      stack_count_miss(access_instruction(packed), EVENT_I1MR,
                       cache_misses(&levels.last, address, access_size(packed)));
}

static void on_any_second_line(Addr address, PackedAccess packed, Long now)
{
   on_second_line(address, packed, now, ANY_WAYS);
}

static void on_usual_second_line(Addr address, PackedAccess packed, Long now)
{
   on_second_line(address, packed, now, USUAL_WAYS);
}

static Addr last_line(const Instruction* instruction)
{
   return first_level_line(&cache, instruction->address + instruction->size - 1);
}

static SnippetHelper* helper_for(const Instruction* instruction, Addr line)
{
   Bool is_usual = hierarchy_is_usual(&cache, USUAL_WAYS);
   if (line > instruction->address)
      return is_usual ? on_usual_second_line : on_any_second_line;
   return is_usual && line == last_line(instruction) ? on_usual_line : on_any_line;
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
