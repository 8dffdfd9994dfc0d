// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/held_blocks.h"

#include "engine/stacks/backtrace.h"
#include "ffi/places.h"

#include "pub_tool_hashtable.h"

// A block that a call which is still open has held. Most are soon freed or cross, so they are
// checked only as the call ends, or when there is no room for more.
typedef struct {
   Addr start;
   UInt call;
   const Spot* spot;
} Candidate;

// An entry outlives its block, until another is held at the same address.
typedef struct {
   VgHashNode node;
   UInt call;
   const Place* place;
} Held;

enum { MOST_CANDIDATES = 256, LARGEST_FRAME = 1024 };

static Candidate candidates[MOST_CANDIDATES];
static UInt n_candidates;
static VgHashTable* held;

static Bool is_loose(Addr start, UInt call)
{
   const Block* block = block_at(start);
   return block && !block->owner && !block->is_mapped && block->call == call;
}

// If most are still loose, the later half is not judged.
static void drop_settled(void)
{
   UInt n_left = 0;
   for (UInt i = 0; i < n_candidates; i++)
      if (is_loose(candidates[i].start, candidates[i].call))
         candidates[n_left++] = candidates[i];
   n_candidates = VG_MIN(n_left, MOST_CANDIDATES / 2);
}

static void hold(Addr start, const Edge* edge)
{
   UInt call = stub_call_current().number;
   if (n_candidates == MOST_CANDIDATES)
      drop_settled();
   candidates[n_candidates++] =
      (Candidate){start, call, edge->user_spot ? edge->user_spot : stack_user_spot()};
   stub_listener_wants_end = True;
}

static Bool is_stubs_own(const Edge* edge)
{
   const Function *stub = stub_call_current().stub, *caller = edge->spot->function;
   return stub && stub->binary == caller->binary && edge->outer_role == ROLE_FOREIGN &&
          !caller->is_library && stub_control->tells_of_stubs;
}

void held_blocks_note_allocation(const Edge* edge, Addr start)
{
   if (is_stubs_own(edge))
      hold(start, edge);
}

// A library hands out a block as its result, or by storing it in the stub's frame, as in
// `asprintf(&text, ...)`.
static void after_library(const Edge* edge, const Registers* registers, const void* data)
{
   static ULong blocks_seen;
   if (blocks_seen == blocks_made() || !registers || !is_stubs_own(edge))
      return;
   blocks_seen = blocks_made();
   if (!blocks_are_loose_in_call(stub_call_current()))
      return;
   UInt call = stub_call_current().number;
   if (is_loose(guest_result(registers), call))
      hold(guest_result(registers), edge);
   Addr sp = guest_stack_pointer(registers);
   Addr end = VG_MIN(frame_innermost().sp, sp + LARGEST_FRAME);
   for (Addr at = sp; at < end; at += sizeof(Addr))
      if (is_loose(guest_pointer_at(at), call))
         hold(guest_pointer_at(at), edge);
}

void held_blocks_end_call(const Edge* returned)
{
   UInt n_left = 0, call = stub_call_current().number;
   for (UInt i = 0; i < n_candidates; i++) {
      const Candidate* each = &candidates[i];
      if (each->call != call) {
         candidates[n_left++] = *each;
         continue;
      }
      if (!is_loose(each->start, call))
         continue;
      Held* entry = VG_(HT_lookup)(held, each->start);
      if (!entry) {
         entry = NEW(Held);
         entry->node.key = each->start;
         VG_(HT_add_node)(held, entry);
      }
      if (entry->call != call)
         entry->place = place_in_returned(returned, each->spot);
      entry->call = call;
   }
   n_candidates = n_left;
   stub_listener_wants_end = n_left > 0;
}

void held_blocks_release(Addr pointer)
{
   const Block* block =
      n_candidates > 0 || VG_(HT_count_nodes)(held) > 0 ? block_at(pointer) : NULL;
   if (!block || block->owner)
      return;
   for (UInt i = 0; i < n_candidates; i++)
      if (candidates[i].start == pointer)
         candidates[i].start = 0;
   VG_(free)(VG_(HT_remove)(held, pointer));
}

const Place* held_block_place(const Block* block)
{
   const Held* entry = block->owner ? NULL : VG_(HT_lookup)(held, block->start);
   return entry && entry->call == block->call ? entry->place : NULL;
}

void held_blocks_forget(void)
{
   VG_(HT_destruct)(held, VG_(free));
   held = VG_(HT_construct)("gccost.held");
}

// A hook slows each call, so memcpy, strlen and the like have none.
static Bool may_allocate(const Function* function)
{
   const HChar* name = function->name ? function->name : "";
   while (*name == '_')
      name++;
   if (text_starts_with(name, "caml_"))
      return text_starts_with(name, "caml_stat_") || !function->is_library;
   if (text_starts_with(binary_base_name(function->binary), "libm."))
      return False;
   return !function->is_library || VG_(strstr)(name, "dup") ||
          !(text_starts_with(name, "mem") || text_starts_with(name, "str"));
}

void held_blocks_watch_call(Edge* edge)
{
   // On return this runs after the allocator's hook, which notes posix_memalign's block.
   static const Hook hook = {"block is held", HOOK_IMPORT, NULL, after_library};
   const Function *caller = edge->spot->function, *callee = edge->callee;
   if (edge->outer_role == ROLE_FOREIGN && !caller->is_library && callee->glue == GLUE_NONE &&
       (callee->binary != caller->binary || callee->is_library) && may_allocate(callee) &&
       stub_control && stub_control->tells_of_stubs)
      edge_add_hook(edge, &hook, NULL);
}

void held_blocks_init(void)
{
   held = VG_(HT_construct)("gccost.held");
}
