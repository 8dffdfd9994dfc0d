// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/fetches.h"

#include "engine/core.h"
#include "engine/hierarchy.h"
#include "engine/ir.h"

// Lines that are this many apart share an entry, and with it their time.
enum { N_ENTRIES = 1 << 18 };

typedef struct {
   Addr present; // the start of a line that is in the cache, or 0
   ULong time;
} Entry;

static CacheShape shape;
static UInt line_bits;
static UWord set_mask;
static Entry* entries;
static Addr* lines; // `ways` starts for each set, in no order

ALWAYS_INLINE Addr line_start(Addr address)
{
   return address >> line_bits << line_bits;
}

// An empty way has line 0, whose time stays 0.
ALWAYS_INLINE Entry* entry_of(Addr line)
{
   return &entries[line ? 1 + (line >> line_bits) % N_ENTRIES : 0];
}

ALWAYS_INLINE Bool line_misses(Addr line)
{
   if (entry_of(line)->present == line)
      return False;
   Addr *set = &lines[(line >> line_bits & set_mask) * shape.ways], *oldest = set;
   ULong oldest_time = ~0ULL;
   Bool is_present = False;
   for (Addr* way = set; way != set + shape.ways; way++) {
      ULong time = entry_of(*way)->time;
      is_present |= *way == line;
      oldest = time < oldest_time ? way : oldest;
      oldest_time = VG_MIN(time, oldest_time);
   }
   if (!is_present) {
      entry_of(*oldest)->present = 0;
      *oldest = line;
   }
   entry_of(line)->present = line;
   return !is_present;
}

static void on_absent_line(Instruction* instruction)
{
   Addr first = line_start(instruction->address),
        last = line_start(instruction->address + instruction->size - 1);
   Bool misses = line_misses(first);
   if (last != first)
      misses |= line_misses(last);
   if (misses)
      hierarchy_count_miss(instruction, EVENT_I1MR, instruction->address, instruction->size);
}

void fetches_emit_times(IRSB* block, const Run* run, IRExpr* now)
{
   Addr stamped = 0;
   for (UInt i = 0; i < run->n_instructions; i++) {
      const Instruction* instruction = &run->instructions[i];
      for (Addr line = line_start(instruction->address);
           line < instruction->address + instruction->size; line += shape.line_size) {
         if (line != stamped)
            ir_store(block, ir_pointer(&entry_of(line)->time), now);
         stamped = line;
      }
   }
}

static void emit_line_check(IRSB* block, Instruction* instruction, Addr line)
{
   IRExpr* present = ir_load(block, ir_pointer(&entry_of(line)->present));
   ir_call(block, ir_compare(block, Iop_CmpNE64, present, ir_word(line)), on_absent_line,
           mkIRExprVec_1(ir_pointer(instruction)));
}

void fetches_emit_check(IRSB* block, Instruction* instruction, const Instruction* previous)
{
   Addr first = line_start(instruction->address);
   Addr last = line_start(instruction->address + instruction->size - 1);
   if (!previous || first != line_start(previous->address + previous->size - 1))
      emit_line_check(block, instruction, first);
   if (last != first)
      emit_line_check(block, instruction, last);
}

void fetches_init(CacheShape new_shape)
{
   shape = new_shape;
   line_bits = __builtin_ctz(shape.line_size);
   set_mask = shape.size / shape.line_size / shape.ways - 1;
   entries = core_map_zeroed((1 + N_ENTRIES) * sizeof(Entry));
   lines = core_map_zeroed(shape.size / shape.line_size * sizeof(Addr));
}

void fetches_empty_cache(void)
{
   for (Addr* way = lines; way != lines + shape.size / shape.line_size; way++) {
      entry_of(*way)->present = 0;
      *way = 0;
   }
}
