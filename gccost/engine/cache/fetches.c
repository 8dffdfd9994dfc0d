// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/fetches.h"

#include "engine/cache/hierarchy.h"
#include "engine/cache/lookup.h"
#include "engine/translate/instrument.h"

static FirstLevel cache;
static Way* hints[MOST_HINTS];

static void on_absent_line(Addr address, PackedAccess packed, Long now)
{
   hierarchy_prefetch_set(address);
   if (first_level_misses(&cache, address, access_size(packed), now))
      hierarchy_count_miss(access_instruction(packed), EVENT_I1MR, address, access_size(packed));
}

// The instruction's first line has just been stamped, and must stay the older.
static void on_absent_second_line(Addr address, PackedAccess packed, Long now)
{
   if (first_level_misses(&cache, address + access_size(packed) - 1, 1, now))
      hierarchy_count_miss(access_instruction(packed), EVENT_I1MR, address, access_size(packed));
}

static Addr last_line(const Instruction* instruction)
{
   return first_level_line(&cache, instruction->address + instruction->size - 1);
}

static void emit_line(IRSB* block, Instruction* instruction, Addr line)
{
   lookup_advance_clock(LOOKUP_FETCH);
   lookup_line(&cache, (Sum){SLOT_ZERO, line}, 1,
               (RareCall){line > instruction->address ? on_absent_second_line : on_absent_line,
                          instruction->address,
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
