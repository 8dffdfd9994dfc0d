// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/report.h"

#include "ffi/audit.h"
#include "ffi/coverage.h"

static const HChar* const check_ids[N_AUDIT_CHECKS] = {
   [CHECK_LEAKS] = "leaks", [CHECK_RULES] = "rules"};

static Audit gathered;

static void gather(Results* results, Occasion occasion)
{
   audit_release(&gathered);
   gathered = audit_gather(occasion != OCCASION_GLANCE, occasion == OCCASION_END);
}

static void add_caller(Json* json, const Results* results, const Site* caller)
{
   json_open(json, "caller", '{');
   json_text(json, "function", results_site_name(results, caller));
   json_position(json, caller->position);
   json_close(json, '}');
}

static void add_use_of_heap(Json* json, const StubTotals* stub, Bool is_known)
{
   Bool knows_copies = is_known && gathered.knows_copies;
   json_number_if(is_known && !stub->declares_other, json, "declared_bytes", stub->declared_bytes);
   json_number_if(is_known, json, "declarations", stub->declarations);
   json_number_if(is_known, json, "all_declared_bytes", stub->all_declared_bytes);
   json_number_if(is_known, json, "declared_microcycles",
                  (ULong)(stub->declared_cycles * 1e6 + 0.5));
   json_number_if(is_known, json, "dependent_bytes", stub->dependent_bytes);
   json_number_if(is_known, json, "speed_adjustments", stub->speed_adjustments);
   json_number_if(knows_copies, json, "bytes_to_ocaml", stub->bytes_in);
   json_number_if(knows_copies, json, "bytes_from_ocaml", stub->bytes_out);
   json_number_if(is_known, json, "plain_roots", stub->plain_roots);
   json_number_if(is_known, json, "generational_roots", stub->generational_roots);
   json_number_if(is_known, json, "finaliser_Ir", stub->finaliser_instructions);

   // What is still awaiting the collector is dead too, and has waited since it was made.
   ULong dead_objects = stub->finalised + stub->fates[FATE_AWAITING_GC];
   json_number_if(is_known, json, "peak_dead_bytes",
                  VG_MAX(stub->peak_dead_bytes, stub->awaiting_bytes));
   json_number_if(is_known && dead_objects > 0, json, "mean_wait_Ir",
                  (stub->waited + stub->awaiting_age) / VG_MAX(dead_objects, 1));
}

static void add_stub(Json* json, const Results* results, const StubTotals* stub)
{
   const Audit* audit = &gathered;
   json_open(json, NULL, '{');
   json_number(json, "function", results_function_number(results, stub->function));
   json_number_if(stub->function->position.line > 0, json, "line", stub->function->position.line);
   if (stub->caller->id != 0)
      add_caller(json, results, stub->caller);
   json_number(json, "calls", stub->calls);
   json_number(json, "objects", stub->objects);
   json_number(json, "carried_objects", stub->carried_objects);
   json_number_if(audit->knows_fates, json, "live", stub->fates[FATE_LIVE]);
   json_number_if(audit->knows_fates, json, "awaiting_gc", stub->fates[FATE_AWAITING_GC]);
   json_number(json, "freed", stub->fates[FATE_FREED]);
   json_number_if(audit->knows_fates, json, "leaked", stub->fates[FATE_LEAKED]);

   json_number(json, "owned_bytes", stub->owned_bytes);
   add_use_of_heap(json, stub, runtime_can_measure(results->runtime, MEASURES_STUB_HEAP));
   json_close(json, '}');
}

static void write_error(Stream* out, const Results* results, const Breach* breach)
{
   const Place* place = breach->place;
   Json json = json_begin_record(out, "error");
   json_text(&json, "kind", breach->rule->kind);
   json_text(&json, "severity", breach->is_warning ? "warning" : "error");
   json_number(&json, "function", results_function_number(results, breach->function));
   // Code inlined from a header is not where to look.
   Position start = breach->function->position;
   Bool is_in_function = place->function == breach->function && place->position.file == start.file;
   json_position(&json, is_in_function ? place->position : start);
   if (breach_caller(breach))
      add_caller(&json, results, breach_caller(breach));
   if (breach->other) {
      json_open(&json, "other", '{');
      json_text(&json, "function",
                breach->other->function->name ? breach->other->function->name : "???");
      json_position(&json, breach->other->position);
      json_close(&json, '}');
   }
   json_number(&json, "count", breach->count);
   json_number(&json, "bytes", breach->bytes);
   json_text(&json, "detail_id", breach->detail->id);
   json_text(&json, "detail", breach->detail->text);
   json_end_record(&json);
}

static void write_checks(Stream* out)
{
   Json json = json_begin_record(out, "audit");
   json_open(&json, "unchecked", '[');
   for (AuditCheck check = 0; check < N_AUDIT_CHECKS; check++) {
      if (!gathered.why_unchecked[check])
         continue;
      json_open(&json, NULL, '{');
      json_text(&json, "check", check_ids[check]);
      json_text(&json, "why", gathered.why_unchecked[check]);
      json_close(&json, '}');
   }
   json_close(&json, ']');
   json_end_record(&json);
}

static void write_records(Stream* out, const Results* results)
{
   if (stub_listener)
      write_checks(out);
   if (!gathered.stubs)
      return;
   Json json = json_begin_record(out, "stubs");
   json_open(&json, "stubs", '[');
   FOR_EACH (const StubTotals, stub, gathered.stubs)
      add_stub(&json, results, stub);
   json_close(&json, ']');
   json_end_record(&json);
   if (stub_control->tells_of_stubs)
      coverage_write(out);
   FOR_EACH (const Breach*, breach, gathered.errors)
      write_error(out, results, *breach);
}

static void print_stubs(const Audit* audit)
{
   StubTotals sum = {0};
   FOR_EACH (const StubTotals, stub, audit->stubs) {
      sum.calls += stub->calls;
      sum.objects += stub->objects;
      sum.owned_bytes += stub->owned_bytes;
      for (Fate fate = 0; fate < N_FATES; fate++)
         sum.fates[fate] += stub->fates[fate];
   }
   ULong n_stubs = VG_(sizeXA)(audit->stubs);
   if (n_stubs == 0) {
      VG_(umsg)("FFI: no calls to C stubs\n");
      return;
   }
   VG_(umsg)
   ("FFI: %'llu call%s to %'llu C stub%s; %'llu C object%s handed over", sum.calls,
    text_plural(sum.calls), n_stubs, text_plural(n_stubs), sum.objects, text_plural(sum.objects));
   if (sum.objects > 0)
      VG_(umsg)(", with %'llu bytes:\n     %'llu freed", sum.owned_bytes, sum.fates[FATE_FREED]);
   if (sum.objects > 0 && audit->knows_fates)
      VG_(umsg)
   (", %'llu live, %'llu awaiting GC, %'llu leaked", sum.fates[FATE_LIVE],
    sum.fates[FATE_AWAITING_GC], sum.fates[FATE_LEAKED]);
   VG_(umsg)("\n");
}

static void print_summary(const Results* results, Bool is_partial)
{
   if (gathered.stubs && !is_partial) {
      print_stubs(&gathered);
      coverage_print();
   }
   for (AuditCheck check = 0; check < N_AUDIT_CHECKS; check++)
      if (gathered.why_unchecked[check])
         VG_(umsg)("Not checked: %s, as %s.\n", check_ids[check], gathered.why_unchecked[check]);
}

static void add_totals(Json* json)
{
   ULong c_bytes;
   Bool knows_c_bytes = audit_live_bytes(&c_bytes);
   json_number_if(knows_c_bytes, json, "c_bytes", c_bytes);
}

static const HChar* why_off(void)
{
   if (!stub_control)
      return stub_listener ? "no runtime reports its stubs" : "--ffi-audit=no";
   return NULL;
}

static void list_ids(void (*list)(const HChar* family, const HChar* id))
{
   for (AuditCheck check = 0; check < N_AUDIT_CHECKS; check++)
      list("check", check_ids[check]);
   FOR_EACH (const FfiRule*, rule, errors_rules()) {
      for (const Label* detail = (*rule)->details; detail->id; detail++) {
         HChar* id = text_format("%s/%s", (*rule)->kind, detail->id);
         list("error", id);
         VG_(free)(id);
      }
   }
}

const Analysis audit_analysis = {
   .name = "FFI audit",
   .init = audit_init,
   .why_off = why_off,
   .gather = gather,
   .write_records = write_records,
   .print_summary = print_summary,
   .add_totals = add_totals,
   .zero = audit_zero,
   .forget = audit_forget,
   .list_ids = list_ids,
};
