// SPDX-License-Identifier: GPL-2.0-or-later
// To promote the young pair (a, b), oldify_one allocates a copy, stores `a` in it, and overwrites
// the pair's header with 0 and its first field with the copy's address. The copy's other fields are
// rubbish until oldify_mopup fills them. So the true fields are the copy's first, and the rest of
// the original's.
#include "runtimes/ocaml/heap/promotion.h"

#include "base/per_thread.h"
#include "engine/stacks/backtrace.h"
#include "engine/stacks/edge.h"
#include "engine/stacks/thread.h"
#include "heap/walker.h"
#include "runtimes/ocaml/abi/state.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/origin.h"

static Range* young_blocks; // by thread: those of its domain, until all are promoted

Bool ocaml_is_promoting(ThreadId tid)
{
   return young_blocks[tid].end != 0;
}

static XArray* is_copier; // Bool, by function id

Bool ocaml_copies_blocks(const Function* function)
{
   return *ARRAY_SLOT(Bool, is_copier, function->id);
}

// OCaml 5's oldify_one is static, so it is known by its call of the allocator, which comes before
// it overwrites anything. The compiler may have left a small wrapper between the two.
static void notice_copier(const Edge* edge)
{
   enum { LARGEST_WRAPPER = 256 };
   if (!ocaml_runtime_function_is(edge->callee, ocaml_abi.is_5 ? "caml_shared_try_alloc"
                                                               : "caml_alloc_shr_for_minor_gc"))
      return;
   const Function* caller = edge->spot->function;
   if (caller->linked.end - caller->linked.start <= LARGEST_WRAPPER)
      caller = frame_innermost().edge->spot->function;
   *ARRAY_SLOT(Bool, is_copier, caller->id) = True;
}

static Bool is_moving_blocks;

static void notice_moving(ThreadId tid, const Segment* segment, Bool is_top)
{
   FOR_EACH_FRAME (frame, segment) {
      if (!role_is_phase(frame.edge->role))
         return;
      is_moving_blocks |= frame.edge->role == ROLE_MINOR || frame.edge->role == ROLE_COMPACT;
   }
}

Bool ocaml_is_moving_blocks(void)
{
   is_moving_blocks = False;
   threads_visit_segments(notice_moving);
   return is_moving_blocks;
}

// The header of the copy, or 0 if `block` is not the header of a block that has one.
static UWord header_of_copy(const UWord* block, Range young)
{
   UWord header;
   Bool is_copied = block[0] == 0 && value_is_in_heap(block[1]) &&
                    !range_contains(young, block[1]) && value_header(block[1], &header) &&
                    header_words(header) - 1 < MAX_YOUNG_WORDS &&
                    header_words_with_header(header) * sizeof(UWord) <= young.end - (Addr)block &&
                    guest_is_readable(block[1], sizeof(UWord));
   return is_copied ? header : 0;
}

static void visit_copied(Range young, void (*visit)(Addr fields, Addr copy, UWord header),
                         void (*visit_unknown)(Range))
{
   // With several domains, OCaml 5 first claims a block with a header that has no size. From there
   // on, headers can only be told by their looks.
   Bool knows_headers = True;
   for (Addr at = young.start; at + 2 * sizeof(UWord) <= young.end;) {
      const UWord* block = (const UWord*)at;
      UWord copied = header_of_copy(block, young), size = header_words(copied ? copied : *block);
      if (copied) {
         visit((Addr)&block[1], block[1], copied);
      } else if (knows_headers && size - 1 >= MAX_YOUNG_WORDS) {
         knows_headers = False;
         if (visit_unknown)
            visit_unknown((Range){at, VG_MIN(young.end, (Addr)&block[1 + MAX_YOUNG_WORDS])});
      }
      at += (copied || knows_headers ? size + 1 : 1) * sizeof(UWord);
   }
}

static void (*visit_maybe_values)(Range);

static Bool is_copied_at_once(UWord header)
{
   return header_tag(header) >= NO_SCAN_TAG ||
          (ocaml_abi.is_5 && header_tag(header) == CONTINUATION_TAG);
}

static void mark_copy(Addr fields, Addr copy, UWord header)
{
   if (!is_copied_at_once(header))
      marks_set(&walker.marks, copy - sizeof(UWord));
}

static void visit_fields(Addr fields, Addr copy, UWord header)
{
   UWord size = is_copied_at_once(header) ? 1 : header_words(header);
   // One at a time, so that no pointer is sought across two integers.
   for (Addr at = fields; at < fields + size * sizeof(UWord); at += sizeof(UWord))
      visit_maybe_values((Range){at, at + sizeof(UWord)});
   if (!is_copied_at_once(header))
      visit_maybe_values((Range){copy, copy + sizeof(UWord)});
}

void ocaml_visit_promoted(void (*visit)(Range maybe_values))
{
   visit_maybe_values = visit;
   for (UInt pass = 0; pass < 2; pass++)
      FOR_EACH_THREAD (tid) {
         Range young = young_blocks[tid];
         if (young.start % sizeof(UWord) == 0 && young.start < young.end &&
             guest_is_readable(young.start, young.end - young.start))
            visit_copied(young, pass == 0 ? mark_copy : visit_fields, pass == 0 ? NULL : visit);
      }
}

static void on_begin(const Edge* edge, const Registers* registers, const void* data)
{
   Addr state = ocaml_state_of(thread_running());
   young_blocks[thread_running()] =
      (Range){guest_pointer_at(state + STATE_YOUNG_PTR), ocaml_minor_heap(state).end};
}

static void on_end(const Edge* edge, const Registers* registers, const void* data)
{
   young_blocks[thread_running()] = (Range){0};
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook minor = {"young blocks", HOOK_STATE, on_begin, on_end};
   static const Hook promoted = {"young blocks", HOOK_STATE, on_end, NULL};
   if (edge_enters_phase(edge, ROLE_MINOR))
      edge_add_hook(edge, &minor, NULL);
   else if (ocaml_runtime_function_is(edge->callee, ocaml_abi.version->promotion_ends))
      edge_add_hook(edge, &promoted, NULL);
   else if (role_is_phase(edge->outer_role))
      notice_copier(edge);
}

void ocaml_promotion_init(void)
{
   young_blocks = NEW_PER_THREAD(Range);
   is_copier = NEW_ARRAY(Bool);
   edges_observe(STAGE_READ, on_edge);
}
