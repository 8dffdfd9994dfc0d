// SPDX-License-Identifier: GPL-2.0-or-later
// A stub assigns a block to a field or to a generational root directly, so that the collector does
// not hear of it. That is allowed only in a young block that the latest allocation has made.
#include "runtimes/ocaml/stubs/rules.h"

#include "heap/roots.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/stubs/accesses.h"
#include "runtimes/ocaml/stubs/cells.h"
#include "runtimes/ocaml/stubs/runtime_calls.h"

enum { OLD_BLOCK, EARLIER_BLOCK, GENERATIONAL_ROOT };

static const Label details[] = {
   [OLD_BLOCK] = {"old-block", "a field of a block in the major heap"},
   [EARLIER_BLOCK] = {"earlier-block", "a field of a block that could have been promoted"},
   [GENERATIONAL_ROOT] = {"generational-root", "a generational root"},
   {NULL},
};

static HChar* describe(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("assigns directly to %s", detail);
}

static UInt detail_for(Addr field)
{
   return ocaml_region_of(field) == IN_MINOR_HEAP ? EARLIER_BLOCK : OLD_BLOCK;
}

// What memcpy has stored is read afterwards, from the first run of fields that it wrote.
static void on_copy(const HeapAccess* access)
{
   Call* call = running_call();
   KnownBlock block = ocaml_block_from(access->provenance);
   Range fields = {access->address, VG_MIN(access->address + access->size, block.fields.end)};
   Range* run = &call->copied.fields;
   if (block.tag >= CLOSURE_TAG || !range_contains(block.fields, fields.start))
      return;
   if (!(call->due & DUE_COPY)) {
      call->due |= DUE_COPY;
      call->copied.place = stub_listener->place(NULL, access->instruction);
      *run = fields;
   } else if (fields.start <= run->end && run->start <= fields.end) {
      *run = (Range){VG_MIN(run->start, fields.start), VG_MAX(run->end, fields.end)};
   }
}

static void on_copy_due(const Edge* returned, UWord result)
{
   const Call* call = running_call();
   Range run = call->copied.fields;
   for (Addr at = VG_ROUNDUP(run.start, sizeof(UWord)); at + sizeof(UWord) <= run.end;
        at += sizeof(UWord)) {
      if (value_is_in_heap(guest_pointer_at(at))) {
         stub_listener->broken(
            (Violation){&missing_barrier_rule, detail_for(at), call->copied.place});
         return;
      }
   }
}

static void on_write(const HeapAccess* access)
{
   if (access->accessor != BY_STUB || access->region == IN_STATIC_DATA ||
       (access->region == IN_MINOR_HEAP &&
        provenance_block(access->provenance) < running_call()->fresh_end))
      return;
   if (!access->knows_stored && access->size >= sizeof(UWord))
      on_copy(access);
   else if (value_is_in_heap(access->stored) && ocaml_stores_field(access) &&
            guest_pointer_at(access->address) != access->stored)
      ocaml_report(&missing_barrier_rule, detail_for(access->address), access->instruction);
}

// The stub may yet register the root again, or remove it.
static void on_keeping(Addr cell, UWord word, Provenance provenance, const Instruction* instruction)
{
   const Root* root = roots_find(cell);
   if (!root || root->is_plain)
      return;
   Call* call = running_call();
   call->due |= DUE_ROOT;
   call->assigned_root.address = cell;
   call->assigned_root.place = stub_listener->place(NULL, instruction);
}

static void on_root_call(const RuntimeCall* call)
{
   if (guest_argument(call->registers, 0) == running_call()->assigned_root.address)
      running_call()->due &= ~DUE_ROOT;
}

static void on_due(const Edge* returned, UWord result)
{
   const Call* call = running_call();
   if (value_is_in_heap(guest_pointer_at(call->assigned_root.address)))
      stub_listener->broken(
         (Violation){&missing_barrier_rule, GENERATIONAL_ROOT, call->assigned_root.place});
}

static void init(void)
{
   ocaml_observe_writes(on_write);
   ocaml_observe_keeping(on_keeping);
   ocaml_observe_runtime_calls(API_ADDS_PLAIN_ROOT | API_ADDS_GENERATIONAL_ROOT | API_REMOVES_ROOT,
                               on_root_call);
   ocaml_observe_due(DUE_ROOT, on_due);
   ocaml_observe_due(DUE_COPY, on_copy_due);
}

const FfiRule missing_barrier_rule = {"missing-barrier", details, describe, init};
