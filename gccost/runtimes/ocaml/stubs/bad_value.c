// SPDX-License-Identifier: GPL-2.0-or-later
// A stub hands over an even word that is no block: a C integer without Val_int, say, or what
// a `void` function has left in the register. An odd C integer cannot be told from a value.
#include "runtimes/ocaml/stubs/rules.h"

#include "engine/stacks/backtrace.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/stubs/accesses.h"
#include "runtimes/ocaml/stubs/runtime_calls.h"
#include "runtimes/ocaml/stubs/unboxed.h"

enum { RETURNS, STORES, PASSES };

static const Label details[] = {
   [RETURNS] = {"returns", "returns"},
   [STORES] = {"stores", "stores in a field"},
   [PASSES] = {"passes", "passes the runtime"},
   {NULL},
};

static HChar* describe(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("%s a word that is no OCaml value", detail);
}

static Bool is_within_block(UWord word, Provenance provenance)
{
   KnownBlock block = ocaml_block_from(provenance);
   return word % sizeof(UWord) != 0 || (word != block.fields.start && block.tag != CLOSURE_TAG &&
                                        range_contains(block.fields, word));
}

// A block outside the heap is proper if its header is black. The audit finds the pointers to
// malloc's blocks as it follows those, and other anonymous memory may hold anything.
static Bool is_naked(UWord word)
{
   const NSegment* segment = VG_(am_find_nsegment)(word);
   UWord header = guest_pointer_at(word - sizeof(UWord));
   return word == 0 || (segment && segment->kind == SkFileC &&
                        (header & COLOUR_BITS) != COLOUR_BITS && header_tag(header) != INFIX_TAG);
}

// NULL if the even word may be a value.
static const FfiRule* rule_broken_by(UWord word, Provenance provenance)
{
   if (ocaml_region_of(word) != IN_C)
      return is_within_block(word, provenance) ? &bad_value_rule : NULL;
   if (word != 0 && !guest_is_readable(word - 1, 1) && !guest_is_readable(word, 1))
      return &bad_value_rule;
   return is_naked(word) ? &naked_pointer_rule : NULL;
}

static void report(const FfiRule* rule, UInt detail, const struct Place* place)
{
   stub_listener->broken(
      (Violation){rule, rule == &bad_value_rule ? detail : NAKED_ELSEWHERE, place});
}

static void on_result(const Edge* edge, UWord result, Provenance provenance)
{
   const FfiRule* rule = result & 1 ? NULL : rule_broken_by(result, provenance);
   if (rule && ocaml_result_is_used_as_value(edge))
      report(rule, RETURNS, stub_listener->place(edge, NULL));
}

static void on_write(const HeapAccess* access)
{
   if (!access->knows_stored || access->stored & 1 ||
       access->stored_provenance == (running_call()->epoch | access->stored))
      return;
   // A compiler may clear a struct or an array that it is about to fill.
   if (access->stored == 0 && access->accessor != BY_BARRIER)
      return;
   const FfiRule* rule =
      ocaml_stores_field(access) ? rule_broken_by(access->stored, access->stored_provenance) : NULL;
   Call* call = running_call();
   if (rule && access->accessor == BY_BARRIER) {
      report(rule, STORES, stub_listener->place(NULL, NULL));
   } else if (rule && !(call->due & DUE_FIELD) &&
              frame_innermost().edge->callee->binary == call->open.id.stub->binary) {
      call->due |= DUE_FIELD;
      call->bad_field.address = access->address;
      call->bad_field.place = stub_listener->place(NULL, access->instruction);
   }
}

// A stub may use an array of integers as scratch space, or lend it to a library, and then put it
// right before the collector can look.
static void on_due(const Edge* returned, UWord result)
{
   const Call* call = running_call();
   UWord word = guest_pointer_at(call->bad_field.address);
   const FfiRule* rule = word & 1 ? NULL : rule_broken_by(word, 0);
   if (rule)
      report(rule, STORES, call->bad_field.place);
}

// A pointer to C's memory is judged if it is stored.
static void on_runtime_call(const RuntimeCall* call)
{
   for (UInt i = 0; call->api->value_arguments >> i; i++) {
      UWord word = guest_argument(call->registers, i);
      Provenance provenance = argument_provenance(call, i);
      if (call->api->value_arguments >> i & 1 && !(word & 1) && !provenance &&
          running_call()->epoch && rule_broken_by(word, 0) == &bad_value_rule)
         ocaml_report(&bad_value_rule, PASSES, NULL);
   }
}

static void init(void)
{
   ocaml_observe_runtime_calls(API_TAKES_VALUES, on_runtime_call);
   ocaml_observe_results(on_result);
   ocaml_observe_writes(on_write);
   ocaml_observe_due(DUE_FIELD, on_due);
}

const FfiRule bad_value_rule = {"bad-value", details, describe, init};
