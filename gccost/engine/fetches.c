// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/fetches.h"

#include "engine/hierarchy.h"
#include "engine/ir.h"

static FirstLevel cache;
static LineEntry table[MOST_LINE_ENTRIES];

static void on_absent_line(Instruction* instruction)
{
   if (first_level_misses(&cache, instruction->address, instruction->size, hierarchy_now()))
      hierarchy_count_miss(instruction, EVENT_I1MR, instruction->address, instruction->size);
}

static void emit_line(IRSB* block, Instruction* instruction, Addr line, IRExpr* now)
{
   LineEntry* entry = first_level_entry(&cache, line);
   IRExpr* present = ir_load(block, ir_pointer(&entry->line));
   ir_call(block, ir_compare(block, Iop_CmpNE64, present, ir_word(line)), on_absent_line,
           mkIRExprVec_1(ir_pointer(instruction)));
   ir_store(block, ir_pointer(&entry->time), now);
}

void fetches_emit(IRSB* block, Instruction* instruction, const Instruction* previous, IRExpr* now)
{
   Addr first = first_level_line(&cache, instruction->address);
   Addr last = first_level_line(&cache, instruction->address + instruction->size - 1);
   if (!previous || first != first_level_line(&cache, previous->address + previous->size - 1))
      emit_line(block, instruction, first, now);
   if (last != first)
      emit_line(block, instruction, last, now);
}

void fetches_init(CacheShape shape)
{
   first_level_init(&cache, shape, table);
}

void fetches_empty_cache(void)
{
   first_level_empty(&cache);
}
