// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/stale_addresses.h"

#include "engine/stacks/thread.h"
#include "heap/roots.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/heap/private_roots.h"
#include "runtimes/ocaml/heap/stack_roots.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/stubs/calls.h"

#include "pub_tool_machine.h"

// Suspects are sought this near to the frames of this many of the innermost calls.
enum { SEARCHED_BYTES = 1024, SEARCHED_CALLS = 4 };
enum { DEEPEST_STUB = 1 << 16 };

static Bool has_collected_in_call(void)
{
   return ocaml_minors_done != running_call()->minors_before;
}

// caml_c_call saves young_ptr in Caml_state, but a [@@noalloc] stub is called without it. Then the
// one that was in the register is newer, and so lower.
static Addr young_ptr(void)
{
   Addr saved = *(const Addr*)(running_domain->state + STATE_YOUNG_PTR);
   return running_call()->young_ptr && !has_collected_in_call()
             ? VG_MIN(saved, running_call()->young_ptr)
             : saved;
}

Bool ocaml_address_is_unallocated(Addr start, SizeT size)
{
   return range_contains(running_domain->minor_heap, start) && ocaml_minors_done > 0 &&
          start + size <= young_ptr();
}

static Bool is_young_header(UWord header)
{
   return header_words(header) - 1 < MAX_YOUNG_WORDS && !(header & COLOUR_BITS);
}

// With its header. Empty for anything but a young block.
static Range young_block(UWord value)
{
   UWord header;
   Bool is_block = range_contains(running_domain->minor_heap, value) &&
                   value_header(value, &header) && is_young_header(header);
   return is_block ? (Range){value - sizeof(UWord), value + header_words(header) * sizeof(UWord)}
                   : (Range){0};
}

static Bool overlap(Range a, Range b)
{
   return a.start < b.end && b.start < a.end;
}

static Bool touches_suspect(Range range)
{
   for (UInt i = 0; i < running_call()->n_suspects; i++)
      if (overlap(running_call()->suspects[i], range))
         return True;
   return False;
}

// The stub may use this value, so nothing can be said of an old address within its block.
static void acquit(UWord value)
{
   Range block = young_block(value);
   Call* call = running_call();
   for (UInt i = call->n_suspects; block.end && i-- > 0;)
      if (overlap(call->suspects[i], block))
         call->suspects[i] = call->suspects[--call->n_suspects];
}

static void acquit_all(Range values)
{
   for (Addr at = VG_ROUNDUP(values.start, sizeof(UWord)); at + sizeof(UWord) <= values.end;
        at += sizeof(UWord))
      acquit(guest_pointer_at(at));
}

static void acquit_registered(Root* root, void* context)
{
   if (root->stub)
      acquit(guest_pointer_at(root->node.key));
}

static void acquit_roots(void)
{
   Range frames = {VG_ROUNDDN(VG_(get_SP)(thread_running()) - RED_ZONE, sizeof(UWord)),
                   running_call()->open.sp};
   if (frames.end - frames.start > DEEPEST_STUB ||
       !guest_is_readable(frames.start, frames.end - frames.start)) {
      running_call()->n_suspects = 0;
      return;
   }
   ocaml_visit_local_roots(frames, acquit_all);
   roots_visit(acquit_registered, NULL);
}

void ocaml_stale_note_read(Addr address, SizeT size)
{
   acquit_all((Range){address, address + size});
}

static Bool is_guilty(Addr address)
{
   Range byte = {address, address + 1};
   if (!touches_suspect(byte) || young_ptr() != running_call()->young_ptr_at_result ||
       overlap(young_block(running_call()->result), byte))
      return False;
   acquit_roots();
   return touches_suspect(byte);
}

static Bool starts_suspect(Addr address)
{
   for (UInt i = 0; i < running_call()->n_suspects; i++)
      if (running_call()->suspects[i].start == address)
         return True;
   return False;
}

// glibc's strlen and its kin read 32 bytes at a time, at aligned addresses, and so read parts of
// the blocks around their argument. Such a read, which has `slack`, may touch a suspect innocently.
// The exception is the first, which is at the argument itself: unaligned, and at a block's first
// field.
Bool ocaml_address_is_stale(Addr address, SizeT size, SizeT slack)
{
   return ocaml_address_is_unallocated(address, size + slack) ||
          (running_call()->n_suspects > 0 &&
           (slack == 0 || (address % size != 0 && starts_suspect(address))) && is_guilty(address));
}

// An unboxed integer may happen to equal an address in the minor heap. So in the unallocated part,
// the word counts only if what lies before it is a header, or the 0 that promotion leaves there.
Bool ocaml_value_is_stale(UWord value)
{
   UWord header;
   if (value % sizeof(UWord) != 0 || !range_contains(running_domain->minor_heap, value))
      return False;
   if (!ocaml_address_is_unallocated(value, sizeof(UWord)))
      return is_guilty(value);
   return value_header(value, &header) &&
          (header == 0 ? value_is_in_heap(guest_pointer_at(value))
                       : is_young_header(header) || touches_suspect((Range){value, value + 1}));
}

// memcpy into a fresh string may store eight bytes that look like a stale value. The tag is known
// only for the newest block. Any other can have been given one only after a collection.
Bool ocaml_may_be_field(Addr address)
{
   UWord header = guest_pointer_at(young_ptr());
   Bool is_in_newest = address - young_ptr() <= header_words(header) * sizeof(UWord);
   return is_in_newest ? header_tag(header) < NO_SCAN_TAG : has_collected_in_call();
}

static void suspect(Call* call, UWord value)
{
   Range block = young_block(value);
   Bool is_new = block.end && call->n_suspects < CALL_SUSPECTS;
   for (UInt i = 0; is_new && i < call->n_suspects; i++)
      is_new = call->suspects[i].start != value;
   if (is_new)
      call->suspects[call->n_suspects++] = (Range){value, block.end};
}

static void before_minor_collection(const Edge* edge, const Registers* registers, const void* data)
{
   if (ocaml_has_private_roots())
      return;
   OpenCall* open = stub_calls.innermost;
   for (UInt n = 0; n < SEARCHED_CALLS && open != stub_calls.running->bottom;
        n++, open = stub_call_beyond(open, -1)) {
      Call* call = (Call*)open;
      if (!call->open.id.stub)
         continue;
      for (UInt i = 0; i < N_CALLEE_SAVED_REGISTERS; i++)
         suspect(call, guest_callee_saved(registers, i));
      for (Addr at = call->open.sp;
           at > VG_MAX(call->open.sp - SEARCHED_BYTES, guest_stack_pointer(registers));
           at -= sizeof(UWord))
         suspect(call, guest_pointer_at(at));
      call->result = call->young_ptr_at_result = 0;
   }
}

// A stub that allocates inline, with Alloc_small, comes by blocks that are no call's result.
static void before_runtime_call(const Edge* edge, const Registers* registers, const void* data)
{
   if (running_call()->n_suspects > 0 && young_ptr() != running_call()->young_ptr_at_result)
      running_call()->n_suspects = 0;
}

static void after_inline_allocation(const Edge* edge, const Registers* registers, const void* data)
{
   running_call()->n_suspects = 0;
}

// `v = caml_alloc_tuple(2)` needs no root until the next allocation, so the latest result is proper
// even if it lies where a suspect did. The result before it now counts only if it has a root.
static void after_runtime_call(const Edge* edge, const Registers* registers, const void* data)
{
   enum { EXCEPTION_BIT = 2 };
   Call* call = running_call();
   if (call->n_suspects == 0 || !registers)
      return;
   UWord result = guest_result(registers) & ~(UWord)EXCEPTION_BIT;
   if (young_ptr() == call->young_ptr_at_result) {
      if (edge->role != ROLE_BARRIER && result != call->result)
         acquit(result);
      return;
   }
   if (touches_suspect(young_block(call->result)))
      acquit_roots();
   call->result = result;
   call->young_ptr_at_result = young_ptr();
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook minor = {"note suspects", HOOK_STATE, before_minor_collection, NULL};
   static const Hook runtime = {"acquit result", HOOK_STATE, before_runtime_call,
                                after_runtime_call};
   static const Hook refill = {"acquit result", HOOK_STATE, NULL, after_inline_allocation};
   if (edge->role != edge->outer_role && edge->role == ROLE_MINOR)
      edge_add_hook(edge, &minor, NULL);
   if (ocaml_is_called_by_stub(edge) && ocaml_is_in_runtime(edge->callee))
      edge_add_hook(edge,
                    ocaml_runtime_function_is(edge->callee, "caml_alloc_small_dispatch") ? &refill
                                                                                         : &runtime,
                    NULL);
}

void ocaml_stale_addresses_init(void)
{
   edges_observe(STAGE_READ, on_edge);
}
