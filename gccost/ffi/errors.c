// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/errors.h"

#include "engine/stacks/thread.h"
#include "ffi/rules.h"
#include "output/launcher.h"
#include "output/process.h"

#include "pub_tool_errormgr.h"
#include "pub_tool_hashtable.h"
#include "pub_tool_options.h"
#include "pub_tool_threadstate.h"
#include "pub_tool_tooliface.h"

static XArray* rules; // const FfiRule*; the index is Valgrind's kind of error
static VgHashTable* table;
static XArray* breaches; // Breach*, in the order that they were first seen
static XArray* faults;   // by function id: an XArray with the first Breach* of each rule

const XArray* errors_rules(void)
{
   return rules;
}

static const FfiRule* rule_of_kind(Int kind)
{
   return *(const FfiRule**)VG_(indexXA)(rules, kind);
}

static Int kind_of(const FfiRule* rule)
{
   Int kind = 0;
   while (kind < VG_(sizeXA)(rules) && rule_of_kind(kind) != rule)
      kind++;
   tl_assert2(kind < VG_(sizeXA)(rules), "no table of rules has %s", rule->kind);
   return kind;
}

static const Breach* breach_of(const Error* error)
{
   return *(Breach* const*)VG_(get_error_extra)(error);
}

static void print_other_stack(const HChar* caption, const Place* place)
{
   VG_(emit)(VG_(clo_xml) ? "  <auxwhat>%s</auxwhat>\n" : " %s\n", caption);
   VG_(pp_ExeContext)(place->calls);
}

static void print_error(const Error* error)
{
   const Breach* breach = breach_of(error);
   const HChar* kind = breach->rule->kind;
   HChar* sentence = breach->rule->describe(breach->detail->text, breach->count, breach->bytes);
   HChar* text =
      text_format("%s %s", breach->function->name ? breach->function->name : "???", sentence);
   text_make_printable(text);
   if (VG_(clo_xml))
      VG_(printf_xml)("  <kind>%s</kind>\n  <what>%pS</what>\n", kind, text);
   else
      VG_(umsg)("%s%s: %s\n", kind, breach->is_warning ? " (warning)" : "", text);
   VG_(pp_ExeContext)(VG_(get_error_where)(error));
   const Symbol* symbol = breach->place->function->symbol;
   if (symbol && symbol->size == 0) // Valgrind has no name for it
      VG_(emit)(VG_(clo_xml) ? "  <auxwhat>In %pS</auxwhat>\n" : " In %s\n", symbol->name);
   if (VG_(get_error_where)(error) != breach->place->calls)
      print_other_stack("It has several callers, of which the most frequent is", breach->place);
   if (breach->other)
      print_other_stack(breach->rule->other_place, breach->other);
   VG_(free)(sentence);
   VG_(free)(text);
}

static void submit(Breach* breach, ExeContext* calls, Bool is_aloud)
{
   ThreadId tid = thread_running() == VG_INVALID_THREADID ? 1 : thread_running();
   is_aloud = is_aloud && !launcher_only_execs();
   breach->is_suppressed = VG_(unique_error)(tid, kind_of(breach->rule), 0, NULL, &breach, calls,
                                             is_aloud, is_aloud, is_aloud && !breach->is_warning);
}

// The first breach of a fault speaks for the rest, and is suppressed for them too.
static void announce(Breach* breach)
{
   if (breach->is_announced)
      return;
   breach->is_announced = True;
   if (breach->first_of_fault == breach || !breach->first_of_fault->is_announced)
      submit(breach, breach->place->calls, True);
   else
      breach->is_suppressed = breach->first_of_fault->is_suppressed;
}

static Word breach_differs(const void* a, const void* b)
{
   const Breach *x = a, *y = b;
   return x->detail != y->detail || x->function != y->function || x->is_warning != y->is_warning ||
          !places_share_path(x->place, y->place);
}

static void join_fault(Breach* breach)
{
   XArray** firsts = ARRAY_SLOT(XArray*, faults, breach->function->id);
   *firsts = *firsts ? *firsts : NEW_ARRAY(Breach*);
   FOR_EACH (Breach*, first, *firsts) {
      if ((*first)->rule == breach->rule && (*first)->is_warning == breach->is_warning) {
         breach->first_of_fault = *first;
         breach->next_of_fault = (*first)->next_of_fault;
         (*first)->next_of_fault = breach;
         return;
      }
   }
   breach->first_of_fault = breach;
   VG_(addToXA)(*firsts, &breach);
}

Breach* errors_count(Violation violation, const Function* function, ULong bytes)
{
   const FfiRule* rule = violation.rule;
   Breach query = {NULL,
                   violation.place->path_hash,
                   rule,
                   &rule->details[violation.detail],
                   violation.place,
                   violation.other,
                   function_with_id(function->id),
                   .is_warning = violation.is_warning || (rule->is_warning && rule->is_warning())};
   Breach* breach = VG_(HT_gen_lookup)(table, &query, breach_differs);
   if (!breach) {
      for (UInt i = 0; i <= violation.detail; i++)
         tl_assert(rule->details[i].id);
      breach = NEW(Breach);
      *breach = query;
      VG_(HT_add_node)(table, breach);
      VG_(addToXA)(breaches, &breach);
      join_fault(breach);
   }
   breach->count++;
   breach->bytes += bytes;
   return breach;
}

static Bool awaits_announcement(const Breach* breach)
{
   return breach->count > 0 && !breach->is_announced;
}

// One error for those of the fault's breaches that have the same detail. If they are several, its
// stack ends at the stub, so that the suppression which Valgrind writes for it fits them all.
static void announce_sum(Breach* one)
{
   Breach *sum = NEW(Breach), *largest = one;
   *sum = *one;
   sum->count = sum->bytes = 0;
   for (Breach* breach = one->first_of_fault; breach; breach = breach->next_of_fault) {
      if (!awaits_announcement(breach) || breach->detail != one->detail)
         continue;
      breach->is_announced = True;
      sum->count += breach->count;
      sum->bytes += breach->bytes;
      largest = breach->count > largest->count ? breach : largest;
   }
   sum->place = largest->place;
   submit(sum, sum->count == largest->count ? sum->place->calls : sum->place->own_calls, True);
}

// A leak may be one caller's doing, so each breach is first held against the suppressions by
// itself.
void errors_announce(void)
{
   FOR_EACH (Breach*, breach, breaches) {
      if (!awaits_announcement(*breach))
         continue;
      submit(*breach, (*breach)->place->calls, False);
      (*breach)->is_announced = (*breach)->is_suppressed;
      if ((*breach)->is_suppressed)
         submit(*breach, (*breach)->place->calls, True); // for Valgrind's count of them
   }
   FOR_EACH (Breach*, breach, breaches)
      if (awaits_announcement(*breach))
         announce_sum(*breach);
}

void errors_report(Violation violation)
{
   process_become_worker(); // so that it leaves a profile even if it soon calls exec
   announce(errors_count(violation, violation.place->function, 0));
}

void errors_zero(const FfiRule* rule)
{
   FOR_EACH (Breach*, breach, breaches)
      if (!rule || (*breach)->rule == rule)
         (*breach)->count = (*breach)->bytes = 0;
}

XArray* errors_found(void)
{
   XArray* found = NEW_ARRAY(const Breach*);
   FOR_EACH (Breach*, breach, breaches) {
      if ((*breach)->count > 0 && !(*breach)->is_announced)
         submit(*breach, (*breach)->place->calls, False);
      if ((*breach)->count > 0 && !(*breach)->is_suppressed)
         VG_(addToXA)(found, breach);
   }
   return found;
}

// The rest is what the error manager asks of every tool.

static Bool are_equal(VgRes resolution, const Error* a, const Error* b)
{
   return breach_of(a) == breach_of(b);
}

static void before_printing(const Error* error)
{
}

static UInt extra_size(const Error* error)
{
   return sizeof(Breach*);
}

static Bool recognise_suppression(const HChar* name, Supp* suppression)
{
   for (Int kind = 0; kind < VG_(sizeXA)(rules); kind++) {
      if (VG_(strcasecmp)(name, rule_of_kind(kind)->kind) == 0) {
         VG_(set_supp_kind)(suppression, kind);
         return True;
      }
   }
   return False;
}

static Bool read_no_extra(Int fd, HChar** buffer, SizeT* size, Int* line, Supp* suppression)
{
   return True;
}

static Bool matches_suppression(const Error* error, const Supp* suppression)
{
   return VG_(get_supp_kind)(suppression) == VG_(get_error_kind)(error);
}

static const HChar* error_name(const Error* error)
{
   return rule_of_kind(VG_(get_error_kind)(error))->kind;
}

static SizeT print_no_extra(const Error* error, HChar* buffer, Int size)
{
   buffer[0] = '\0';
   return 0;
}

static SizeT print_no_use(const Supp* suppression, HChar* buffer, Int size)
{
   return print_no_extra(NULL, buffer, size);
}

static void count_no_use(const Error* error, const Supp* suppression)
{
}

static void add_rules(const FfiRule* const* list)
{
   for (; list && *list; list++)
      VG_(addToXA)(rules, list);
}

void errors_register(const RuntimeModule* const* modules)
{
   rules = NEW_ARRAY(const FfiRule*);
   add_rules(common_ffi_rules);
   for (; *modules; modules++)
      add_rules((*modules)->ffi_rules);
   table = VG_(HT_construct)("gccost.errors");
   breaches = NEW_ARRAY(Breach*);
   faults = NEW_ARRAY(XArray*);
   VG_(needs_xml_output)();
   VG_(needs_tool_errors)
   (are_equal, before_printing, print_error, False, extra_size, recognise_suppression,
    read_no_extra, matches_suppression, error_name, print_no_extra, print_no_use, count_no_use);
}
