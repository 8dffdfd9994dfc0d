// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/records.h"

#include "engine/engine.h"

enum { FORMAT_VERSION = 1 };

// Writes the commas between members and elements.
typedef struct {
   Stream* out;
   Bool needs_comma;
} Json;

static void put_string(Stream* out, const HChar* text)
{
   stream_put(out, '"');
   for (const UChar* c = (const UChar*)text; *c; c++) {
      if (*c < ' ' || *c == '"' || *c == '\\')
         stream_print(out, "\\u%04x", (UInt)*c);
      else
         stream_put(out, (HChar)*c);
   }
   stream_put(out, '"');
}

// `key` is NULL within an array.
static void begin_value(Json* json, const HChar* key)
{
   if (json->needs_comma)
      stream_put(json->out, ',');
   json->needs_comma = True;
   if (key)
      stream_print(json->out, "\"%s\":", key);
}

static void open_group(Json* json, const HChar* key, HChar bracket)
{
   begin_value(json, key);
   stream_put(json->out, bracket);
   json->needs_comma = False;
}

static void close_group(Json* json, HChar bracket)
{
   stream_put(json->out, bracket);
   json->needs_comma = True;
}

static void add_text(Json* json, const HChar* key, const HChar* text)
{
   begin_value(json, key);
   if (text)
      put_string(json->out, text);
   else
      stream_print(json->out, "null");
}

static void add_number(Json* json, const HChar* key, ULong number)
{
   begin_value(json, key);
   stream_put_number(json->out, number);
}

static void add_number_if(Bool is_known, Json* json, const HChar* key, ULong number)
{
   if (is_known)
      add_number(json, key, number);
   else
      add_text(json, key, NULL);
}

static Json begin_record(Stream* out, const HChar* kind)
{
   Json json = {out, False};
   stream_print(out, "# gccost ");
   open_group(&json, NULL, '{');
   add_text(&json, "record", kind);
   return json;
}

static void end_record(Json* json)
{
   stream_print(json->out, "}\n");
}

void records_write_format(Stream* out)
{
   Json json = begin_record(out, "format");
   add_number(&json, "version", FORMAT_VERSION);
   end_record(&json);
}

static void write_runtime(Stream* out, const Results* results)
{
   Json json = begin_record(out, "runtime");
   add_text(&json, "name", results->runtime->description->name);
   add_text(&json, "title", results->runtime->description->title);
   add_text(&json, "version", results->runtime->version);
   add_text(&json, "mode", results->runtime->mode);
   end_record(&json);

   json = begin_record(out, "collections");
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
      add_number_if(results->knows_collections[kind], &json, collection_name(kind),
                    results->collections[kind]);
   end_record(&json);
}

static void write_role(Stream* out, Role role, const Cost* cost)
{
   Json json = begin_record(out, role_is_phase(role) ? "phase" : "part");
   add_text(&json, "name", role_name(role));
   open_group(&json, "cost", '{');
   for (Event event = 0; event < engine_event_count(); event++)
      add_number(&json, event_name(event), cost->of[event]);
   close_group(&json, '}');
   end_record(&json);
}

static void write_calls(Stream* out, const Snapshot* costs)
{
   Json json = begin_record(out, "calls");
   open_group(&json, "counts", '[');
   for (UInt id = 0; id < costs->n_functions; id++)
      if (costs->functions[id].number)
         add_number(&json, NULL, costs->functions[id].calls);
   close_group(&json, ']');
   end_record(&json);
}

static void write_namesakes(Stream* out, const Snapshot* costs)
{
   Json json = begin_record(out, "namesakes");
   open_group(&json, "ordinals", '[');
   for (UInt id = 0; id < costs->n_functions; id++) {
      if (!costs->names[id].hidden_ordinal)
         continue;
      open_group(&json, NULL, '[');
      add_number(&json, NULL, costs->functions[id].number);
      add_number(&json, NULL, costs->names[id].hidden_ordinal);
      close_group(&json, ']');
   }
   close_group(&json, ']');
   end_record(&json);
}

static void write_reentries(Stream* out, const Snapshot* costs)
{
   Json json = begin_record(out, "reentries");
   open_group(&json, "calls", '[');
   for (UInt id = 0; id < costs->n_functions; id++) {
      FOR_EACH (const LineCost, line, costs->functions[id].lines) {
         if (!line->callee || !cost_is_zero(&line->cost))
            continue;
         open_group(&json, NULL, '[');
         add_number(&json, NULL, costs->functions[id].number);
         add_number(&json, NULL, costs->functions[line->callee->id].number);
         add_number(&json, NULL, line->calls);
         close_group(&json, ']');
      }
   }
   close_group(&json, ']');
   end_record(&json);
}

static void write_stubs(Stream* out, const Results* results)
{
   Json json = begin_record(out, "stubs");
   open_group(&json, "stubs", '[');
   FOR_EACH (const StubTotals, stub, results->stubs) {
      open_group(&json, NULL, '{');
      add_number(&json, "function", results->costs->functions[stub->function->id].number);
      add_number(&json, "calls", stub->calls);
      add_number(&json, "objects", stub->objects);
      add_number(&json, "freed", stub->freed);
      add_number_if(!stub->declares_ratio, &json, "declared_bytes", stub->declared_bytes);
      add_number(&json, "owned_bytes", stub->owned_bytes);
      close_group(&json, '}');
   }
   close_group(&json, ']');
   end_record(&json);
}

void records_write(Stream* out, const Results* results)
{
   if (results->runtime)
      write_runtime(out, results);
   FOR_EACH (const HChar*, symbol, results->missing_gc_functions) {
      Json json = begin_record(out, "missing_gc_function");
      add_text(&json, "symbol", *symbol);
      end_record(&json);
   }
   if (results->ends_in_untraced_exec) {
      Json json = begin_record(out, "untraced_exec");
      end_record(&json);
   }
   for (Role role = 0; results->knows_collector && role < N_ROLES; role++)
      if (results->knows_role[role])
         write_role(out, role, &results->costs->roles[role]);
   write_calls(out, results->costs);
   write_namesakes(out, results->costs);
   write_reentries(out, results->costs);
   if (results->stubs)
      write_stubs(out, results);
}
