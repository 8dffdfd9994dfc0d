// SPDX-License-Identifier: GPL-2.0-or-later
// Nearly every access is to the most recent line of its set, and changes nothing. Generated code
// tests for that inline, and calls the model only otherwise.
#include "engine/hierarchy.h"

#include "engine/core.h"
#include "engine/ir.h"
#include "engine/stack.h"

#include "pub_tool_machine.h"

static Cache caches[N_CACHES];
static UInt smallest_line;

// The start of each L1 set's most recent line. Entries are a line apart, so that one mask turns an
// address into an offset, and static, so that their own address fits in an instruction.
static UChar fronts[CACHE_LL][MAX_L1_WAY_SIZE] __attribute__((aligned(64)));

ALWAYS_INLINE UWord front_mask(CacheLevel level)
{
   return caches[level].set_mask << caches[level].line_bits;
}

ALWAYS_INLINE Addr line_start(CacheLevel level, Addr address)
{
   return address & -(Addr)caches[level].shape.line_size;
}

ALWAYS_INLINE Addr* front_of(CacheLevel level, Addr address)
{
   return (Addr*)&fronts[level][address & front_mask(level)];
}

static NOINLINE void on_l1_miss(Instruction* instruction, Event miss, Addr address, UWord size)
{
   Bool misses_ll = cache_misses(&caches[CACHE_LL], address, size);
   stack_count_event(instruction, miss);
   if (misses_ll)
      stack_count_event(instruction, miss + L1_TO_LL_MISS);
}

ALWAYS_INLINE void simulate(CacheLevel level, Event miss, Instruction* instruction, Addr address,
                            UWord size)
{
   Addr last = address + size - 1;
   *front_of(level, address) = line_start(level, address);
   *front_of(level, last) = line_start(level, last);
   if (cache_misses(&caches[level], address, size))
      on_l1_miss(instruction, miss, address, size);
}

static void on_fetch(Instruction* instruction)
{
   simulate(CACHE_I1, EVENT_I1MR, instruction, instruction->address, instruction->size);
}

// An argument is set up even when its call is skipped, so the size travels above the pointer.
enum { SIZE_SHIFT = 48 };

ALWAYS_INLINE Instruction* instruction_of(UWord packed)
{
   return (Instruction*)(packed & ((1UL << SIZE_SHIFT) - 1));
}

static void on_read(Addr address, UWord packed)
{
   simulate(CACHE_D1, EVENT_D1MR, instruction_of(packed), address, packed >> SIZE_SHIFT);
}

static void on_write(Addr address, UWord packed)
{
   simulate(CACHE_D1, EVENT_D1MW, instruction_of(packed), address, packed >> SIZE_SHIFT);
}

static void on_masked_read(Addr address, UWord packed)
{
   stack_count_event(instruction_of(packed), EVENT_DR);
   on_read(address, packed);
}

static void on_masked_write(Addr address, UWord packed)
{
   stack_count_event(instruction_of(packed), EVENT_DW);
   on_write(address, packed);
}

static void emit_line_check(IRSB* block, Instruction* instruction, Addr line)
{
   IRExpr* front = ir_load(block, ir_pointer(front_of(CACHE_I1, line)));
   ir_call(block, ir_compare(block, Iop_CmpNE64, front, ir_word(line)), on_fetch,
           mkIRExprVec_1(ir_pointer(instruction)));
}

void hierarchy_emit_fetch(IRSB* block, Instruction* instruction, const Instruction* previous)
{
   Addr first = line_start(CACHE_I1, instruction->address);
   Addr last = line_start(CACHE_I1, instruction->address + instruction->size - 1);
   if (!previous || first != line_start(CACHE_I1, previous->address + previous->size - 1))
      emit_line_check(block, instruction, first);
   if (last != first)
      emit_line_check(block, instruction, last);
}

void hierarchy_emit_access(IRSB* block, Instruction* instruction, const Access* access)
{
   UWord size = VG_MIN(access->size, smallest_line);
   IRExpr** arguments =
      mkIRExprVec_2(access->address, ir_word((UWord)instruction | size << SIZE_SHIFT));
   if (access->guard) {
      ir_call(block, access->guard, access->is_write ? on_masked_write : on_masked_read, arguments);
      return;
   }
   // One comparison rules out both another line and an access that runs past this one.
   IRExpr* set = ir_compute(block, Iop_And64, access->address, ir_word(front_mask(CACHE_D1)));
   IRExpr* front = ir_load(block, ir_offset(block, set, (UWord)fronts[CACHE_D1]));
   IRExpr* offset = ir_compute(block, Iop_Sub64, access->address, front);
   IRExpr* fits =
      ir_compare(block, Iop_CmpLE64U, offset, ir_word(caches[CACHE_D1].shape.line_size - size));
   ir_call(block, ir_assign(block, Ity_I1, IRExpr_Unop(Iop_Not1, fits)),
           access->is_write ? on_write : on_read, arguments);
}

static CacheShape host_shape(CacheLevel level)
{
   static const VexCacheKind kinds[N_CACHES] = {INSN_CACHE, DATA_CACHE, UNIFIED_CACHE};
   static const CacheShape usual[N_CACHES] = {{65536, 2, 64}, {65536, 2, 64}, {262144, 8, 64}};
   VexArchInfo host;
   VG_(machine_get_VexArchInfo)(NULL, &host);
   const VexCacheInfo* info = &host.hwcache_info;
   for (UInt i = 0; i < info->num_caches; i++) {
      const VexCache* cache = &info->caches[i];
      CacheShape shape =
         cache_shape_rounded((CacheShape){cache->sizeB, cache->assoc, cache->line_sizeB});
      if (cache->kind == kinds[level] &&
          cache->level == (level == CACHE_LL ? info->num_levels : 1) && !cache_shape_problem(shape))
         return shape;
   }
   return usual[level];
}

void hierarchy_init(const CacheShape wanted[N_CACHES])
{
   smallest_line = ~0U;
   for (CacheLevel level = 0; level < N_CACHES; level++) {
      CacheShape shape = wanted[level].size ? wanted[level] : host_shape(level);
      tl_assert(level == CACHE_LL || shape.size / shape.ways <= MAX_L1_WAY_SIZE);
      cache_init(&caches[level], shape, core_map_zeroed(cache_storage_size(shape)));
      smallest_line = VG_MIN(smallest_line, shape.line_size);
   }
}

void hierarchy_empty(void)
{
   for (CacheLevel level = 0; level < N_CACHES; level++) {
      VG_(memset)(caches[level].lines, 0, cache_storage_size(caches[level].shape));
      if (level != CACHE_LL)
         VG_(memset)(fronts[level], 0, front_mask(level) + sizeof(Addr));
   }
}

const HChar* hierarchy_name(CacheLevel level)
{
   static const HChar* const names[N_CACHES] = {"I1", "D1", "LL"};
   return names[level];
}

CacheShape hierarchy_shape(CacheLevel level)
{
   return caches[level].shape;
}
