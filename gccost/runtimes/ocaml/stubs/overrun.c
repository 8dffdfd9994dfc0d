// SPDX-License-Identifier: GPL-2.0-or-later
// A stub writes past the end of the block that its pointer came from, and so over the next one's
// header. A string ends sooner, since the rest of its last word gives its length.
#include "runtimes/ocaml/stubs/rules.h"

#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/stubs/accesses.h"
#include "runtimes/ocaml/stubs/runtime_calls.h"

enum { PAST_BLOCK, PAST_STRING };

static const Label details[] = {
   [PAST_BLOCK] = {"block", "a block"},
   [PAST_STRING] = {"string", "a string"},
   {NULL},
};

static HChar* describe(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("writes past the end of %s", detail);
}

// A string's last byte says how many come between its terminating 0 and that.
static Addr end_of_text(Addr end_of_block)
{
   UChar spare = *(const UChar*)(end_of_block - 1);
   return end_of_block - 1 - VG_MIN(spare, sizeof(UWord) - 1);
}

static void on_write(const HeapAccess* access)
{
   KnownBlock block = ocaml_block_from(access->provenance);
   Addr end = access->address + access->size;
   if (block.fields.start == block.fields.end || end + sizeof(UWord) <= block.fields.end ||
       access->address < block.fields.start)
      return;
   Call* call = running_call();
   if (end > block.fields.end) {
      call->due &= ~DUE_PADDING;
      ocaml_report(&overrun_rule, PAST_BLOCK, access->instruction);
   } else if (block.tag == STRING_TAG && !(call->due & DUE_PADDING) &&
              guest_is_readable(block.fields.end - sizeof(UWord), sizeof(UWord)) &&
              end > end_of_text(block.fields.end)) {
      call->due |= DUE_PADDING;
      call->padded.address = block.fields.end;
      call->padded.place = stub_listener->place(NULL, access->instruction);
   }
}

// To copy the terminating 0 too is harmless, and so is to write the padding afresh.
static void on_due(const Edge* returned, UWord result)
{
   const Call* call = running_call();
   Addr end = call->padded.address;
   if (guest_is_readable(end - sizeof(UWord), sizeof(UWord)) &&
       (*(const UChar*)(end - 1) >= sizeof(UWord) || *(const UChar*)end_of_text(end) != 0))
      stub_listener->broken((Violation){&overrun_rule, PAST_STRING, call->padded.place});
}

static void init(void)
{
   ocaml_observe_writes(on_write);
   ocaml_observe_due(DUE_PADDING, on_due);
}

const FfiRule overrun_rule = {"overrun", details, describe, init};
