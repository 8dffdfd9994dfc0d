// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/report.h"

#include "output/json.h"

static UInt number_of(const Results* results, const Function* function)
{
   return results->costs->functions[function->id].number;
}

static void add_caller(Json* json, const Results* results, const Site* caller)
{
   json_open(json, "caller", '{');
   json_text(json, "function", results_site_name(results, caller));
   json_position(json, caller->position);
   json_close(json, '}');
}

// What is still awaiting the collector is dead too, and has waited since it was made.
static void add_dead_memory(Json* json, const StubTotals* stub)
{
   ULong dead_objects = stub->finalised + stub->fates[FATE_AWAITING_GC];
   json_number(json, "peak_dead_bytes", VG_MAX(stub->peak_dead_bytes, stub->awaiting_bytes));
   json_number_if(dead_objects > 0, json, "mean_wait_Ir",
                  (stub->waited + stub->awaiting_age) / VG_MAX(dead_objects, 1));
}

static void add_stub(Json* json, const Results* results, const StubTotals* stub)
{
   const Audit* audit = &results->audit;
   json_open(json, NULL, '{');
   json_number(json, "function", number_of(results, stub->function));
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
   json_number_if(!stub->declares_other, json, "declared_bytes", stub->declared_bytes);
   json_number(json, "owned_bytes", stub->owned_bytes);
   json_number(json, "declarations", stub->declarations);
   json_number(json, "all_declared_bytes", stub->all_declared_bytes);
   json_number(json, "declared_microcycles", (ULong)(stub->declared_cycles * 1e6 + 0.5));
   json_number_if(audit->knows_copies, json, "bytes_to_ocaml", stub->bytes_in);
   json_number_if(audit->knows_copies, json, "bytes_from_ocaml", stub->bytes_out);
   json_number(json, "plain_roots", stub->plain_roots);
   json_number(json, "generational_roots", stub->generational_roots);
   json_number(json, "finaliser_Ir", stub->finaliser_instructions);
   add_dead_memory(json, stub);
   json_close(json, '}');
}

static void write_error(Stream* out, const Results* results, const Breach* breach)
{
   const Place* place = breach->place;
   Json json = json_begin_record(out, "error");
   json_text(&json, "kind", fault_name(breach->fault));
   json_text(&json, "severity", breach->is_warning ? "warning" : "error");
   json_number(&json, "function", number_of(results, breach->function));
   // Code inlined from a header is not where to look.
   Position start = breach->function->position;
   Bool is_in_function = place->function == breach->function && place->position.file == start.file;
   json_position(&json, is_in_function ? place->position : start);
   json_number(&json, "count", breach->count);
   json_number(&json, "bytes", breach->bytes);
   json_text(&json, "detail", breach->detail);
   json_end_record(&json);
}

void audit_records_write(Stream* out, const Results* results)
{
   if (!results->audit.stubs)
      return;
   Json json = json_begin_record(out, "stubs");
   json_open(&json, "stubs", '[');
   FOR_EACH (const StubTotals, stub, results->audit.stubs)
      add_stub(&json, results, stub);
   json_close(&json, ']');
   json_end_record(&json);
   FOR_EACH (const Breach*, breach, results->audit.errors)
      write_error(out, results, *breach);
}
