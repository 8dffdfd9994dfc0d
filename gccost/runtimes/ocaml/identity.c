// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/identity.h"

#include "engine/translate/instrument.h"
#include "runtimes/described/lookup.h"
#include "runtimes/described/recognition.h"
#include "runtimes/heap_events.h"
#include "runtimes/ocaml/abi/descriptors.h"
#include "runtimes/ocaml/abi/hooks.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/heap/following.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/stub_events.h"

#include "pub_tool_seqmatch.h"

#define FORK "OxCaml" // the description gives this in place of a version
#define UNKNOWN_LAYOUT "the layout of this version of OCaml is not known"

static Runtime* runtime;
static const HChar* why_no_layout = UNKNOWN_LAYOUT;

// The native runtime does not know its version. The standard library does, as the static string
// Sys.ocaml_version, which is in every program that uses Sys, Printf, Hashtbl or the like.
static const HChar* version_in_stdlib(const Binary* binary)
{
   Range data = {0};
   FOR_EACH (const Symbol, symbol, binary->image.symbols) {
      if (!text_starts_with(symbol->name, "camlStdlib__Sys"))
         continue;
      if (VG_(string_match)("*data_begin", symbol->name))
         data.start = symbol->address + binary->bias;
      if (VG_(string_match)("*data_end", symbol->name))
         data.end = symbol->address + binary->bias;
   }
   UWord header, first;
   for (Addr at = data.start; at < data.end && guest_read_word(at, &header) &&
                              guest_read_word(at + sizeof(UWord), &first);
        at += sizeof(UWord)) {
      HChar text[sizeof first + 1] = "";
      VG_(memcpy)(text, &first, sizeof first);
      HChar* end = text + 2 + VG_(strspn)(text + 2, "0123456789");
      if (header_tag(header) == STRING_TAG && VG_(isdigit)(text[0]) && text[1] == '.' &&
          end > text + 2 && *end == '.') {
         *end = '\0';
         return text_format("%s", text);
      }
   }
   return NULL;
}

// OCaml 4's collector beneath the library of OCaml 5 is some fork's, and is neither version.
static void take_stated_version(const Binary* binary)
{
   const HChar* stated = version_in_stdlib(binary);
   Bool is_4 = lookup_has(runtime->binary, "caml_compact_heap_maybe") ||
               lookup_has(runtime->binary, "caml_gc_dispatch");
   if (stated)
      runtime->version = is_4 == (stated[0] == '4') ? stated : NULL;
}

static void give_up_sites(const HChar* why)
{
   if (ocaml_heap_is_followed())
      ocaml_heap_give_up(why);
   else if (heap_listener)
      heap_listener->give_up(OBSTACLE_UNKNOWN_LAYOUT, why);
}

static void give_up_audit(const HChar* why)
{
   for (AuditCheck check = 0; stub_listener && check < N_AUDIT_CHECKS; check++)
      stub_listener->give_up(check, why);
}

// A runtime that is a shared library starts before the executable that has the standard library.
static void on_load(Binary* binary)
{
   const OcamlVersion* row = ocaml_version_named(runtime->version);
   take_stated_version(binary);
   if (row && ocaml_version_named(runtime->version) != row) {
      give_up_sites(UNKNOWN_LAYOUT);
      give_up_audit(UNKNOWN_LAYOUT);
   }
}

static void take_forks_name(void)
{
   Description* renamed = NEW(Description);
   *renamed = *runtime->description;
   renamed->name = "oxcaml";
   renamed->title = FORK;
   runtime->description = renamed;
   runtime->version = NULL;
   why_no_layout = "the layout of " FORK "'s heap is not known";
}

// A later release keeps its roles for as long as it has all the functions of the newest row.
static const HChar* missing_for_roles(void)
{
   const OcamlVersion* row = ocaml_abi.version;
   if (!row && runtime->version && runtime->version[0] >= ocaml_newest_version()->label[0])
      row = ocaml_newest_version();
   if (!row)
      return lookup_first_missing(runtime->binary, runtime->description);
   const Binary* closest;
   Bool is_built_in =
      !recognition_users_description(&closest); // a user's gets a note for each line
   FOR_EACH (const Rule, rule, runtime->description->rules)
      if (is_built_in && ocaml_is_missing(row, rule->symbol))
         return rule->symbol;
   return ocaml_first_missing(row, FOR_ROLES);
}

// NULL if `symbol` is.
static const HChar* lack_of(const HChar* symbol)
{
   return symbol ? text_format("the runtime has no symbol %s", symbol) : NULL;
}

void ocaml_identify(Runtime* found)
{
   runtime = found;
   if (runtime->binary->image.is_stripped && !lookup_has(runtime->binary, "caml_alloc")) {
      why_no_layout = "the executable is both static and stripped";
      runtime->is_measured = False;
      ocaml_abi_init(runtime->binary, NULL);
      return;
   }
   if (VG_STREQ(runtime->version, FORK)) {
      take_forks_name();
   } else {
      take_stated_version(runtime->binary);
      if (!runtime->binary->image.is_executable)
         binaries_observe_load(on_load);
   }
   ocaml_abi_init(runtime->binary, ocaml_version_named(runtime->version));
   runtime->missing = missing_for_roles();
   runtime->is_measured = !runtime->missing;
}

// Without its descriptor, neither a block's site nor the roots in a frame can be known.
static void check_allocation(IRSB* block, Placement place, const Instruction* instruction)
{
   static Bool has_failed;
   Descriptor descriptor;
   if (has_failed || ocaml_origin(place.function) != ORIGIN_OCAML ||
       ocaml_allocation_at(instruction->address, instruction->size, &descriptor) != UNDESCRIBED)
      return;
   has_failed = True;
   const HChar* why =
      text_make_printable(text_format("%s allocates, and no frame table describes that",
                                      place.function->name ? place.function->name : "OCaml code"));
   give_up_sites(why);
   give_up_audit(why);
}

Abilities ocaml_abilities(void)
{
   static const Instrumenter checker = {check_allocation};
   const OcamlVersion* row = ocaml_abi.version;
   const HChar* why = runtime->missing ? lack_of(runtime->missing)
                      : row            ? lack_of(ocaml_first_missing(row, FOR_HEAP))
                                       : why_no_layout;
   const HChar* why_no_sites = why ? why : lack_of(ocaml_first_missing(row, FOR_SITES));
   const HChar* why_no_audit = why ? why : lack_of(ocaml_first_missing(row, FOR_AUDIT));
   if (why_no_sites)
      give_up_sites(why_no_sites);
   if (why_no_audit)
      give_up_audit(why_no_audit);
   if (!why)
      instrument_add(&checker);
   // An old version's stubs are still counted. A fork has its own ways to make and declare values.
   Bool is_plain = runtime->is_measured && !row && runtime->version;
   return (Abilities){heap_listener && !why_no_sites, stub_listener && (!why_no_audit || is_plain),
                      stub_listener && !why_no_audit};
}
