// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/accesses.h"

#include "engine/cache/hierarchy.h"
#include "engine/cache/lookup.h"
#include "engine/cache/miss_helpers.h"
#include "engine/stacks/stack.h"
#include "engine/translate/ir.h"

#include "pub_tool_deduppoolalloc.h"

// A *group* is consecutive accesses that lie within a line's length of each other, from one base.
// Two look-ups do for them all.

// An access to a base plus `offset`. A group is an array of these, with one base.
typedef struct {
   PackedAccess packed;
   Int offset;
   UInt is_last;
} Member;

// One for each access of a run. A group's are consecutive, and its first leads it.
typedef struct {
   Access access;
   IRExpr* base;   // an atom
   UInt n_members; // 0 if an earlier access has this one in its group
   Int low, high;  // the group's bytes, from the base
} Plan;

static const FirstLevel* const cache = &hierarchy_data;
static UInt widest;             // a longer access is simulated as one of this size
static XArray *plans, *members; // Plan and Member, in step
static Word last_leader, n_emitted;
static const Instruction* last_stamper; // whose look-up was emitted last
static DedupPoolAlloc* groups;          // so that translating a block again takes no more

static void on_group(Addr base, UWord first, Long now)
{
   for (const Member* member = (const Member*)first;; member++) {
      Addr address = base + member->offset;
      Way* way = *first_level_hint(cache, address);
      if (address - way->line > cache->shape.line_size - access_size(member->packed))
         miss_helpers.data(address, member->packed, now);
      else
         way->time = now;
      if (member->is_last)
         return;
   }
}

static void on_masked_access(Addr address, PackedAccess packed, Long now)
{
   stack_count_tick(access_instruction(packed), EVENT_DR + access_is_write(packed));
   miss_helpers.data(address, packed, now);
}

// Whether it still fits in an Int, once a size is added.
static Bool is_near(Long offset)
{
   return offset > -(1 << 30) && offset < 1 << 30;
}

static Bool join(Plan* leader, const Plan* plan)
{
   Long line_size = cache->shape.line_size;
   if (cache->set_mask == 0)
      return False; // a group's two lines must not evict each other
   if (leader->access.guard || plan->access.guard || !eqIRAtom(leader->base, plan->base) ||
       plan->low < leader->high - line_size || plan->high > leader->low + line_size)
      return False;
   leader->low = VG_MIN(leader->low, plan->low);
   leader->high = VG_MAX(leader->high, plan->high);
   leader->n_members++;
   ((Member*)array_last(members))->is_last = False;
   return True;
}

// At a fixed distance from a pointer. An array's element is found by adding an index, and says
// nothing of its neighbours.
static Bool reads_field(const IRSB* block, const Plan* plan)
{
   return !plan->access.is_write && plan->access.size <= sizeof(Addr) &&
          ir_definition(block, plan->base)->tag != Iex_Binop;
}

void accesses_begin_run(void)
{
   array_clear(plans);
   array_clear(members);
   n_emitted = 0;
   last_stamper = NULL;
}

void accesses_plan(const IRSB* block, Instruction* instruction, const Access* access)
{
   Long offset;
   IRExpr* base = (IRExpr*)ir_base(block, access->address, &offset);
   if (base->tag == Iex_Const) {
      offset += base->Iex.Const.con->Ico.U64;
      base = ir_word(0);
   }
   if (access->guard || !is_near(offset)) {
      base = access->address;
      offset = 0;
   }
   UShort size = VG_MIN(access->size, widest);
   Plan plan = {*access, base, 1, offset, offset + size};
   if (VG_(sizeXA)(plans) > 0 && join(VG_(indexXA)(plans, last_leader), &plan))
      plan.n_members = 0;
   else
      last_leader = VG_(sizeXA)(plans);
   VG_(addToXA)(plans, &plan);
   PackedAccess packed = access_pack(instruction, size, access->is_write) |
                         (UWord)reads_field(block, &plan) << PACKED_FIELD_SHIFT;
   VG_(addToXA)(members, &(Member){packed, offset, True});
}

static void emit_line(IRSB* block, const Plan* plan, Long offset, UWord size, RareCall call)
{
   Sum address = {SLOT_INPUT, offset};
   if (plan->base->tag == Iex_Const)
      address = (Sum){SLOT_ZERO, plan->base->Iex.Const.con->Ico.U64 + offset};
   lookup_line(cache, address, size, call);
   snippet_emit(block, plan->base);
}

// The input is the address, or 0 if the mask leaves the access out.
static void emit_masked(IRSB* block, const Access* access, PackedAccess packed)
{
   snippet_step(STEP_SET, SLOT_A, (Sum){SLOT_INPUT});
   snippet_leave(STEP_IF_ABOVE, SLOT_A, (Sum){0}, 0, (RareCall){on_masked_access, 0, packed});
   snippet_emit(block,
                ir_assign(block, Ity_I64, IRExpr_ITE(access->guard, access->address, ir_word(0))));
}

void accesses_emit_next(IRSB* block)
{
   const Member* group = VG_(indexXA)(members, n_emitted);
   const Plan* plan = VG_(indexXA)(plans, n_emitted++);
   if (plan->n_members == 0)
      return;
   PackedAccess first = group->packed;
   if (access_instruction(first) != last_stamper)
      lookup_advance_clock(LOOKUP_DATA);
   last_stamper = access_instruction(first);
   if (plan->access.guard) {
      emit_masked(block, &plan->access, first);
   } else if (plan->n_members == 1) {
      emit_line(block, plan, plan->low, access_size(first),
                (RareCall){miss_helpers.data, plan->low, first});
   } else {
      // A group touches the lines of its first and its last byte, and no other.
      RareCall call = {
         on_group, 0, (UWord)VG_(allocEltDedupPA)(groups, plan->n_members * sizeof(Member), group)};
      emit_line(block, plan, plan->low, 1, call);
      emit_line(block, plan, plan->high - 1, 1, call);
   }
}

void accesses_init(UInt widest_access)
{
   widest = widest_access;
   plans = NEW_ARRAY(Plan);
   members = NEW_ARRAY(Member);
   groups = VG_(newDedupPA)(1 << 16, sizeof(UWord), VG_(malloc), "gccost.groups", VG_(free));
}
