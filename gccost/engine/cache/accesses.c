// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/accesses.h"

#include "engine/cache/hierarchy.h"
#include "engine/translate/ir.h"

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

static FirstLevel cache;
static LineEntry table[MOST_LINE_ENTRIES]; // static, so that its address fits in an instruction
static UInt widest;
static XArray* plans; // Plan
static Word last_leader, n_emitted;
static DedupPoolAlloc* groups;

ALWAYS_INLINE void simulate(Addr address, PackedAccess packed, Event miss)
{
   hierarchy_prefetch(address);
   if (first_level_misses(&cache, address, access_size(packed),
                          hierarchy_time_of(access_instruction(packed))))
      hierarchy_count_miss(access_instruction(packed), miss, address, access_size(packed));
}

static NOINLINE void on_read(Addr address, PackedAccess packed)
{
   simulate(address, packed, EVENT_D1MR);
}

static NOINLINE void on_write(Addr address, PackedAccess packed)
{
   simulate(address, packed, EVENT_D1MW);
}

static void on_masked_read(Addr address, PackedAccess packed)
{
   stack_count_event(access_instruction(packed), EVENT_DR, False);
   on_read(address, packed);
}

static void on_masked_write(Addr address, PackedAccess packed)
{
   stack_count_event(access_instruction(packed), EVENT_DW, False);
   on_write(address, packed);
}

static void on_group(Addr first, const Member* member)
{
   for (; member->size > 0; member++) {
      Addr address = first + member->offset;
      if (address - first_level_entry(&cache, address)->line > cache.shape.line_size - member->size)
         (member->is_write ? on_write : on_read)(address,
                                                 access_pack(member->instruction, member->size));
   }
}

static void find_base(Plan* plan, const IRSB* block)
{
   const IRExpr* atom = ir_base(block, plan->access.address, &plan->offset);
   plan->base = atom->tag == Iex_RdTmp ? atom->Iex.RdTmp.tmp : IRTemp_INVALID;
   if (atom->tag == Iex_Const)
      plan->offset += atom->Iex.Const.con->Ico.U64;
}

static Bool join(Plan* leader, const Plan* plan)
{
   Long line_size = cache.shape.line_size;
   Long offset = plan->offset - leader->offset;
   if (cache.set_mask == 0)
      return False; // a group's two lines must not evict each other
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

void accesses_plan(const IRSB* block, Instruction* instruction, const Access* access)
{
   UShort size = VG_MIN(access->size, widest);
   Plan plan = {*access, .n_members = 1, .high = size,
                .members = {{instruction, 0, size, access->is_write}}};
   find_base(&plan, block);
   if (VG_(sizeXA)(plans) > 0 && !access->guard && join(VG_(indexXA)(plans, last_leader), &plan))
      plan.n_members = 0;
   else
      last_leader = VG_(sizeXA)(plans);
   VG_(addToXA)(plans, &plan);
}

// The offset in the table of the address's entry.
static IRExpr* emit_entry(IRSB* block, IRExpr* address)
{
   IRExpr* shift = IRExpr_Const(IRConst_U8(cache.line_bits - __builtin_ctz(sizeof(LineEntry))));
   return ir_compute(block, Iop_And64, ir_compute(block, Iop_Shr64, address, shift),
                     ir_word(cache.table_mask * sizeof(LineEntry)));
}

// How far an address is past the start of its entry's line.
static IRExpr* emit_distance(IRSB* block, IRExpr* address, IRExpr* entry)
{
   return ir_compute(block, Iop_Sub64, address,
                     ir_load(block, ir_offset(block, entry, (UWord)&table[0].line)));
}

static void emit_time(IRSB* block, IRExpr* entry, IRExpr* time)
{
   ir_store(block, ir_offset(block, entry, (UWord)&table[0].time), time);
}

static IRExpr* emit_exceeds(IRSB* block, IRExpr* distance, UWord most)
{
   IRExpr* fits = ir_compare(block, Iop_CmpLE64U, distance, ir_word(most));
   return ir_assign(block, Ity_I1, IRExpr_Unop(Iop_Not1, fits));
}

// One comparison rules out both another line and an access that runs past this one.
static void emit_single(IRSB* block, const Access* access, const Member* member, IRExpr* time)
{
   IRExpr** arguments =
      mkIRExprVec_2(access->address, ir_word(access_pack(member->instruction, member->size)));
   if (access->guard) {
      ir_call(block, access->guard, access->is_write ? on_masked_write : on_masked_read, arguments);
      return;
   }
   IRExpr* entry = emit_entry(block, access->address);
   IRExpr* distance = emit_distance(block, access->address, entry);
   ir_call(block, emit_exceeds(block, distance, cache.shape.line_size - member->size),
           access->is_write ? on_write : on_read, arguments);
   emit_time(block, entry, time);
}

// A group touches the lines of its first and its last byte, and no other.
static void emit_group(IRSB* block, const Plan* plan, IRExpr* time)
{
   IRExpr* address = plan->access.address;
   IRExpr* low = ir_offset(block, address, (Long)plan->low);
   IRExpr* high = ir_offset(block, address, (Long)plan->high - 1);
   IRExpr *low_entry = emit_entry(block, low), *high_entry = emit_entry(block, high);
   IRExpr* distances = ir_compute(block, Iop_Or64, emit_distance(block, low, low_entry),
                                  emit_distance(block, high, high_entry));
   const Member* members =
      VG_(allocEltDedupPA)(groups, (plan->n_members + 1) * sizeof(Member), plan->members);
   ir_call(block, emit_exceeds(block, distances, cache.shape.line_size - 1), on_group,
           mkIRExprVec_2(address, ir_pointer(members)));
   emit_time(block, low_entry, time);
   emit_time(block, high_entry, time);
}

void accesses_emit_next(IRSB* block, IRExpr* now)
{
   const Plan* plan = VG_(indexXA)(plans, n_emitted++);
   if (plan->n_members == 0)
      return;
   IRExpr* time = ir_offset(block, now, -(UWord)plan->members[0].instruction->n_after);
   if (plan->n_members == 1)
      emit_single(block, &plan->access, plan->members, time);
   else
      emit_group(block, plan, time);
}

void accesses_init(CacheShape shape, UInt widest_access)
{
   first_level_init(&cache, shape, table);
   widest = widest_access;
   plans = NEW_ARRAY(Plan);
   groups = VG_(newDedupPA)(1 << 16, sizeof(UWord), VG_(malloc), "gccost.groups", VG_(free));
}

void accesses_empty_cache(void)
{
   first_level_empty(&cache);
}
