// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/fetches.h"

#include "engine/cache/hierarchy.h"
#include "engine/translate/ir.h"

static FirstLevel cache;
static LineEntry table[MOST_LINE_ENTRIES];

// Generated code then stamps the line that it asked for, which comes after any other.
static void on_absent_line(Instruction* instruction)
{
   if (first_level_misses(&cache, instruction->address, instruction->size,
                          hierarchy_time_of(instruction) - 1))
      hierarchy_count_miss(instruction, EVENT_I1MR, instruction->address, instruction->size);
}

static Addr last_line(const Instruction* instruction)
{
   return first_level_line(&cache, instruction->address + instruction->size - 1);
}

// How long before the end of the run a line is stamped. The times keep the lines in order, and most
// runs have one line, which needs no arithmetic. A line holds at least one whole instruction, so
// the second line of an instruction can borrow the time of the next.
static Long age_of(Addr line, const Instruction* instruction, const Run* run)
{
   if (line == last_line(&run->instructions[run->n_instructions - 1]))
      return 0;
   return line > instruction->address ? instruction->n_after - 1 : VG_MAX(instruction->n_after, 1);
}

static void emit_line(IRSB* block, Instruction* instruction, Addr line, const Run* run, IRExpr* now)
{
   LineEntry* entry = first_level_entry(&cache, line);
   IRExpr* present = ir_load(block, ir_pointer(&entry->line));
   ir_call(block, ir_compare(block, Iop_CmpNE64, present, ir_word(line)), on_absent_line,
           mkIRExprVec_1(ir_pointer(instruction)));
   ir_store(block, ir_pointer(&entry->time),
            ir_offset(block, now, -age_of(line, instruction, run)));
}

void fetches_emit(IRSB* block, Instruction* instruction, const Instruction* previous,
                  const Run* run, IRExpr* now)
{
   Addr first = first_level_line(&cache, instruction->address);
   if (!previous || first != last_line(previous))
      emit_line(block, instruction, first, run, now);
   if (last_line(instruction) != first)
      emit_line(block, instruction, last_line(instruction), run, now);
}

void fetches_init(CacheShape shape)
{
   first_level_init(&cache, shape, table);
}

void fetches_empty_cache(void)
{
   first_level_empty(&cache);
}
