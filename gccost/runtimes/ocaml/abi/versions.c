// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/versions.h"

#include "pub_tool_seqmatch.h"

Abi ocaml_abi;

Bool ocaml_name_matches(const HChar* name, const HChar* const* patterns)
{
   while (*patterns && !VG_(string_match)(*patterns, name))
      patterns++;
   return *patterns != NULL;
}

Addr ocaml_variable(const HChar* name)
{
   return binary_address_of(ocaml_abi.runtime, name);
}

const OcamlVersion* ocaml_version_named(const HChar* label)
{
   for (const OcamlVersion* row = ocaml_versions; label && row->label; row++) {
      const HChar* rest = label + VG_(strlen)(row->label);
      if (text_starts_with(label, row->label) && (*rest == '\0' || text_equals(rest, "+")))
         return row;
   }
   return NULL;
}

const OcamlVersion* ocaml_newest_version(void)
{
   const OcamlVersion* row = ocaml_versions;
   while (row[1].label)
      row++;
   return row;
}

void ocaml_abi_init(const Binary* runtime, const OcamlVersion* version)
{
   ocaml_abi = (Abi){runtime, version, version && version->is_5};
   ocaml_abi.is_native = ocaml_variable("caml_start_program") || ocaml_variable("caml_call_gc");
   ocaml_abi.has_collector_of_4 = ocaml_variable("caml_gc_dispatch") != 0;
}

Range ocaml_minor_heap(Addr state)
{
   return (Range){guest_pointer_at(state + ocaml_abi.version->state.young_start),
                  guest_pointer_at(state + ocaml_abi.version->state.young_end)};
}

UWord ocaml4_heap_words(Addr state)
{
   return guest_pointer_at(state + ocaml_abi.version->state.stat_heap_wsz);
}

Addr ocaml_saved_registers(Addr state)
{
   return guest_pointer_at(state + ocaml_abi.version->state.gc_regs);
}

Range ocaml4_bytecode_stack(Addr state)
{
   return (Range){guest_pointer_at(state + ocaml_abi.version->state.extern_sp),
                  guest_pointer_at(state + ocaml_abi.version->state.stack_high)};
}

UWord ocaml5_running_fiber(Addr state)
{
   return guest_pointer_at(state + ocaml_abi.version->state.current_stack);
}
