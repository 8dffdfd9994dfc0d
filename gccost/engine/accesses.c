// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/accesses.h"

#include "engine/core.h"
#include "engine/hierarchy.h"
#include "engine/ir.h"

#include "pub_tool_deduppoolalloc.h"

enum { LARGEST_GROUP = 16 };

// A group is an array of these that ends with one of size 0.
typedef struct {
   Instruction* instruction;
   Int offset; // from the group's first access
   UShort size, is_write;
} Member;

typedef struct {
   Access access;
   IRTemp base; // the address is base + offset, or just offset for IRTemp_INVALID
   Long offset;
   UInt n_members; // 0 if an earlier access has this one in its group
   Int low, high;  // the group's bytes
   Member members[LARGEST_GROUP + 1];
} Plan;

static Cache cache;
static UWord front_mask;
static UInt widest;
static XArray* plans; // Plan
static Word n_emitted;
static DedupPoolAlloc* groups;

// The start of each set's most recent line. Entries are a line apart, so that one mask turns an
// address into an offset, and static, so that their own address fits in an instruction.
static UChar fronts[MAX_L1_WAY_SIZE] __attribute__((aligned(64)));

ALWAYS_INLINE Addr* front_of(Addr address)
{
   return (Addr*)&fronts[address & front_mask];
}

static NOINLINE void count_read_miss(Instruction* instruction, Addr address, UWord size)
{
   hierarchy_count_miss(instruction, EVENT_D1MR, address, size);
}

static NOINLINE void count_write_miss(Instruction* instruction, Addr address, UWord size)
{
   hierarchy_count_miss(instruction, EVENT_D1MW, address, size);
}

ALWAYS_INLINE void simulate(Instruction* instruction, Addr address, UWord size, Bool is_write)
{
   Addr last = address + size - 1, line_mask = -(Addr)cache.shape.line_size;
   hierarchy_prefetch(address);
   *front_of(address) = address & line_mask;
   *front_of(last) = last & line_mask;
   if (cache_misses(&cache, address, size))
      (is_write ? count_write_miss : count_read_miss)(instruction, address, size);
}

// An argument is set up even when its call is skipped, so the size travels above the pointer.
enum { SIZE_SHIFT = 48 };

ALWAYS_INLINE Instruction* instruction_of(UWord packed)
{
   return (Instruction*)(packed & ((1UL << SIZE_SHIFT) - 1));
}

static void on_read(Addr address, UWord packed)
{
   simulate(instruction_of(packed), address, packed >> SIZE_SHIFT, False);
}

static void on_write(Addr address, UWord packed)
{
   simulate(instruction_of(packed), address, packed >> SIZE_SHIFT, True);
}

static void on_masked_read(Addr address, UWord packed)
{
   stack_count_event(instruction_of(packed), EVENT_DR, False);
   on_read(address, packed);
}

static void on_masked_write(Addr address, UWord packed)
{
   stack_count_event(instruction_of(packed), EVENT_DW, False);
   on_write(address, packed);
}

static void on_group(Addr first, const Member* member)
{
   for (; member->size > 0; member++) {
      Addr address = first + member->offset;
      if (address - *front_of(address) > cache.shape.line_size - member->size)
         simulate(member->instruction, address, member->size, member->is_write);
   }
}

static void find_base(Plan* plan, const IRSB* block)
{
   const IRExpr* atom = plan->access.address;
   for (;;) {
      const IRExpr* value = ir_definition(block, atom);
      Bool adds = value->tag == Iex_Binop && value->Iex.Binop.op == Iop_Add64;
      Bool subtracts = value->tag == Iex_Binop && value->Iex.Binop.op == Iop_Sub64;
      if (!(adds || subtracts) || value->Iex.Binop.arg2->tag != Iex_Const)
         break;
      ULong amount = value->Iex.Binop.arg2->Iex.Const.con->Ico.U64;
      plan->offset += adds ? amount : -amount;
      atom = value->Iex.Binop.arg1;
   }
   plan->base = atom->tag == Iex_RdTmp ? atom->Iex.RdTmp.tmp : IRTemp_INVALID;
   if (atom->tag == Iex_Const)
      plan->offset += atom->Iex.Const.con->Ico.U64;
}

static Bool join(Plan* leader, const Plan* plan)
{
   Long line_size = cache.shape.line_size;
   Long offset = plan->offset - leader->offset;
   if (leader->base != plan->base || leader->access.guard || leader->n_members == LARGEST_GROUP ||
       offset < leader->high - line_size || offset > leader->low + line_size - plan->high)
      return False;
   leader->low = VG_MIN(leader->low, offset);
   leader->high = VG_MAX(leader->high, offset + plan->high);
   leader->members[leader->n_members] = plan->members[0];
   leader->members[leader->n_members++].offset = (Int)offset;
   return True;
}

void accesses_begin_run(void)
{
   array_clear(plans);
   n_emitted = 0;
}

// An access moves ahead of too few others for them to have evicted its line.
void accesses_plan(const IRSB* block, Instruction* instruction, const Access* access)
{
   UShort size = VG_MIN(access->size, widest);
   Plan plan = {*access, .n_members = 1, .high = size,
                .members = {{instruction, 0, size, access->is_write}}};
   find_base(&plan, block);
   UInt passed = 0;
   for (Word i = VG_(sizeXA)(plans) - 1; i >= 0 && !access->guard && passed < cache.shape.ways;
        i--) {
      Plan* earlier = VG_(indexXA)(plans, i);
      if (earlier->n_members > 0 && join(earlier, &plan)) {
         plan.n_members = 0;
         break;
      }
      passed += earlier->n_members > 0;
   }
   VG_(addToXA)(plans, &plan);
}

// How far an address is past the start of its set's most recent line.
static IRExpr* emit_distance(IRSB* block, IRExpr* address)
{
   IRExpr* set = ir_compute(block, Iop_And64, address, ir_word(front_mask));
   return ir_compute(block, Iop_Sub64, address,
                     ir_load(block, ir_offset(block, set, (UWord)fronts)));
}

static IRExpr* emit_exceeds(IRSB* block, IRExpr* distance, UWord most)
{
   IRExpr* fits = ir_compare(block, Iop_CmpLE64U, distance, ir_word(most));
   return ir_assign(block, Ity_I1, IRExpr_Unop(Iop_Not1, fits));
}

// One comparison rules out both another line and an access that runs past this one.
static void emit_single(IRSB* block, const Access* access, const Member* member)
{
   IRExpr* packed = ir_word((UWord)member->instruction | (UWord)member->size << SIZE_SHIFT);
   IRExpr** arguments = mkIRExprVec_2(access->address, packed);
   if (access->guard)
      ir_call(block, access->guard, access->is_write ? on_masked_write : on_masked_read, arguments);
   else
      ir_call(block,
              emit_exceeds(block, emit_distance(block, access->address),
                           cache.shape.line_size - member->size),
              access->is_write ? on_write : on_read, arguments);
}

// A group touches the lines of its first and its last byte, and no other.
static void emit_group(IRSB* block, const Plan* plan)
{
   IRExpr* address = plan->access.address;
   IRExpr* low = emit_distance(block, ir_offset(block, address, (Long)plan->low));
   IRExpr* high = emit_distance(block, ir_offset(block, address, (Long)plan->high - 1));
   const Member* members =
      VG_(allocEltDedupPA)(groups, (plan->n_members + 1) * sizeof(Member), plan->members);
   ir_call(block,
           emit_exceeds(block, ir_compute(block, Iop_Or64, low, high), cache.shape.line_size - 1),
           on_group, mkIRExprVec_2(address, ir_pointer(members)));
}

void accesses_emit_next(IRSB* block)
{
   const Plan* plan = VG_(indexXA)(plans, n_emitted++);
   if (plan->n_members == 1)
      emit_single(block, &plan->access, plan->members);
   else if (plan->n_members > 1)
      emit_group(block, plan);
}

void accesses_init(CacheShape shape, UInt widest_access)
{
   cache_init(&cache, shape, core_map_zeroed(cache_storage_size(shape)));
   front_mask = cache.set_mask << cache.line_bits;
   widest = widest_access;
   plans = NEW_ARRAY(Plan);
   groups = VG_(newDedupPA)(1 << 16, sizeof(UWord), VG_(malloc), "gccost.groups", VG_(free));
}

void accesses_empty_cache(void)
{
   VG_(memset)(cache.tags, 0, cache_storage_size(cache.shape));
   VG_(memset)(fronts, 0, front_mask + sizeof(Addr));
}
