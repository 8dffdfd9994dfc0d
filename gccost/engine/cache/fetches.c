// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/fetches.h"

#include "engine/cache/hierarchy.h"
#include "engine/cache/lookup.h"
#include "engine/cache/miss_helpers.h"

static const FirstLevel* const cache = &hierarchy_instructions;

static Addr last_line(const Instruction* instruction)
{
   return first_level_line(cache, instruction->address + instruction->size - 1);
}

static SnippetHelper* helper_for(const Instruction* instruction, Addr line)
{
   return line > instruction->address      ? miss_helpers.fetch_from_second_line
          : line == last_line(instruction) ? miss_helpers.fetch_in_line
                                           : miss_helpers.fetch_from_first_line;
}

static void emit_line(IRSB* block, Instruction* instruction, Addr line)
{
   lookup_advance_clock(LOOKUP_FETCH);
   lookup_line(cache, (Sum){SLOT_ZERO, line}, 1,
               (RareCall){helper_for(instruction, line), instruction->address,
                          access_pack(instruction, instruction->size, False)});
   snippet_emit(block, NULL);
}

void fetches_emit(IRSB* block, Instruction* instruction, const Instruction* previous)
{
   Addr first = first_level_line(cache, instruction->address);
   if (!previous || first != last_line(previous))
      emit_line(block, instruction, first);
   if (last_line(instruction) != first)
      emit_line(block, instruction, last_line(instruction));
}
