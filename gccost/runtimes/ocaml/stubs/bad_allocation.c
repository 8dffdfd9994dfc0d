// SPDX-License-Identifier: GPL-2.0-or-later
// caml_alloc_small is asked for a size that the minor heap does not take. Or the collector could
// come upon a field that it or caml_alloc_shr has left unset, as it does in caml_modify.
#include "runtimes/ocaml/stubs/rules.h"

#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/stubs/accesses.h"
#include "runtimes/ocaml/stubs/local_roots.h"
#include "runtimes/ocaml/stubs/runtime_calls.h"

enum { BAD_SIZE, UNFILLED, MODIFIED };

static const Label details[] = {
   [BAD_SIZE] = {"size", "asks caml_alloc_small for a size outside 1 to 256 words"},
   [UNFILLED] = {"unfilled", "leaves fields of a new block unset when the collector could run"},
   [MODIFIED] = {"modified", "uses Store_field on an unset field of a block from caml_alloc_shr"},
   {NULL},
};

static void check_size(const RuntimeCall* call)
{
   if (guest_argument(call->registers, 0) - 1 >= MAX_YOUNG_WORDS)
      ocaml_report(&bad_allocation_rule, BAD_SIZE, NULL);
}

// Of a larger block, the first fields stand for the rest.
static void on_allocated(const RuntimeCall* allocation)
{
   Call* call = running_call();
   KnownBlock block = ocaml_block_from(guest_result(shadows_of(allocation->registers)));
   UWord size = VG_MIN((block.fields.end - block.fields.start) / sizeof(UWord), MAX_YOUNG_WORDS);
   if (size == 0 || block.tag >= NO_SCAN_TAG)
      return;
   call->due |= DUE_UNFILLED;
   call->unfilled.fields = (Range){block.fields.start, block.fields.start + size * sizeof(UWord)};
   call->unfilled.allocation = allocation->edge;
   for (UInt i = 0; i < COUNT_OF(call->unfilled.unwritten); i++, size -= VG_MIN(size, 64))
      call->unfilled.unwritten[i] = size >= 64 ? ~0ULL : (1ULL << size) - 1;
}

static void on_write(const HeapAccess* access)
{
   Call* call = running_call();
   if (!(call->due & DUE_UNFILLED))
      return;
   Range fields = call->unfilled.fields;
   ULong* unwritten = call->unfilled.unwritten;
   Addr end = VG_MIN(access->address + access->size, fields.end);
   for (Addr at = VG_MAX(VG_ROUNDDN(access->address, sizeof(UWord)), fields.start); at < end;
        at += sizeof(UWord)) {
      UWord index = (at - fields.start) / sizeof(UWord);
      if (access->reads_first && access->region == IN_MAJOR_HEAP &&
          unwritten[index / 64] >> index % 64 & 1)
         stub_listener->broken(
            (Violation){&bad_allocation_rule, MODIFIED, stub_listener->place(NULL, NULL),
                        stub_listener->place_of_call(call->unfilled.allocation)});
      unwritten[index / 64] &= ~(1ULL << index % 64);
   }
   if ((unwritten[0] | unwritten[1] | unwritten[2] | unwritten[3]) == 0)
      call->due &= ~DUE_UNFILLED;
}

// A block that the stub has dropped, as on its way to raising, is never scanned.
static void on_due(const Edge* returned, UWord result)
{
   const Call* call = running_call();
   Addr block = call->unfilled.fields.start;
   if (header_tag(guest_pointer_at(block - sizeof(UWord))) < NO_SCAN_TAG &&
       (returned ? result == block : ocaml_is_in_local_root(block)))
      stub_listener->broken((Violation){&bad_allocation_rule, UNFILLED,
                                        stub_listener->place(returned, NULL),
                                        stub_listener->place_of_call(call->unfilled.allocation)});
}

static void init(void)
{
   ocaml_observe_runtime_calls(API_IS_FOR_SMALL, check_size);
   ocaml_observe_runtime_returns(API_LEAVES_UNFILLED, on_allocated);
   ocaml_observe_writes(on_write);
   ocaml_observe_due(DUE_UNFILLED, on_due);
}

const FfiRule bad_allocation_rule = {"bad-allocation", details, ocaml_describe_by_detail, init,
                                     .other_place = "The block was allocated"};
