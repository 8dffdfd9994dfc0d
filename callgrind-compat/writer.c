// SPDX-License-Identifier: GPL-2.0-or-later
#include "callgrind-compat/writer.h"

#include "engine/engine.h"
#include "output/records.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcproc.h"

enum { COLUMN_MUTATOR_IR = N_COLUMNS };
enum { NEEDS_CACHES = 1, NEEDS_COLLECTOR = 2, NEEDS_SITES = 4 };

typedef struct {
   UInt column, needs;
   const HChar *name, *title;
} ColumnInfo;

// KCachegrind remembers events between files, so a name must never change its meaning.
static const ColumnInfo all_columns[] = {
   {EVENT_IR, 0, "Ir", NULL},
   {EVENT_DR, NEEDS_CACHES, "Dr", NULL},
   {EVENT_DW, NEEDS_CACHES, "Dw", NULL},
   {EVENT_I1MR, NEEDS_CACHES, "I1mr", NULL},
   {EVENT_D1MR, NEEDS_CACHES, "D1mr", NULL},
   {EVENT_D1MW, NEEDS_CACHES, "D1mw", NULL},
   {EVENT_ILMR, NEEDS_CACHES, "ILmr", NULL},
   {EVENT_DLMR, NEEDS_CACHES, "DLmr", NULL},
   {EVENT_DLMW, NEEDS_CACHES, "DLmw", NULL},
   {COLUMN_GC_IR, NEEDS_COLLECTOR, "GcIr", "GC Instructions"},
   {COLUMN_MUTATOR_IR, NEEDS_COLLECTOR, "MutIr", "Mutator Instructions"},
   {COLUMN_CAUSED_IR, NEEDS_SITES, "CausedIr", "Caused GC Instructions"},
   {COLUMN_MINOR_IR, NEEDS_COLLECTOR, "GcMinorIr", "GC Minor Instructions"},
   {COLUMN_ROOTS_IR, NEEDS_COLLECTOR, "GcRootsIr", "GC Roots Instructions"},
   {COLUMN_MARK_IR, NEEDS_COLLECTOR, "GcMarkIr", "GC Mark Instructions"},
   {COLUMN_SWEEP_IR, NEEDS_COLLECTOR, "GcSweepIr", "GC Sweep Instructions"},
   {COLUMN_COMPACT_IR, NEEDS_COLLECTOR, "GcCompactIr", "GC Compact Instructions"},
   {COLUMN_GC_L1_MISSES, NEEDS_COLLECTOR | NEEDS_CACHES, "GcL1m", "GC L1 Misses"},
   {COLUMN_GC_LL_MISSES, NEEDS_COLLECTOR | NEEDS_CACHES, "GcLLm", "GC Last-level Misses"},
   {COLUMN_CAUSED_L1_MISSES, NEEDS_SITES | NEEDS_CACHES, "CausedL1m", "Caused GC L1 Misses"},
   {COLUMN_CAUSED_LL_MISSES, NEEDS_SITES | NEEDS_CACHES, "CausedLLm",
    "Caused GC Last-level Misses"},
};

typedef struct {
   Stream* out;
   const Snapshot* costs;
   XArray* columns;                                       // ColumnInfo
   XArray *objects_named, *files_named, *functions_named; // Bool, by id
   XArray* files_shielded;                                // Bool, by id
} Writer;

static void put_cost(const Writer* writer, const Cost* cost)
{
   FOR_EACH (const ColumnInfo, info, writer->columns) {
      stream_put(writer->out, ' ');
      stream_put_number(writer->out, info->column == COLUMN_MUTATOR_IR
                                        ? cost->of[EVENT_IR] - cost->of[COLUMN_GC_IR]
                                        : cost->of[info->column]);
   }
   stream_put(writer->out, '\n');
}

static void put_text(const Writer* writer, const HChar* text)
{
   HChar* printable = text_make_printable(text_format("%s", text));
   stream_print(writer->out, " %s", printable);
   VG_(free)(printable);
}

static void write_header(const Writer* writer)
{
   Stream* out = writer->out;
   stream_print(out, "# callgrind format\nversion: 1\ncreator: gccost-" PACKAGE_VERSION "\n");
   records_write_format(out);
   stream_print(out, "pid: %d\ncmd:", VG_(getpid)());
   put_text(writer, VG_(args_the_exename));
   FOR_EACH (const HChar*, argument, VG_(args_for_client))
      put_text(writer, *argument);
   stream_print(out, "\npart: 1\n");
   for (CacheLevel level = 0; engine_simulates_caches() && level < N_CACHES; level++) {
      CacheShape shape = hierarchy_shape(level);
      stream_print(out, "desc: %s cache: %u B, %u B, %u-way associative\n", hierarchy_name(level),
                   shape.size, shape.line_size, shape.ways);
   }
   stream_print(out, "positions: line\n");
   FOR_EACH (const ColumnInfo, info, writer->columns)
      if (info->title)
         stream_print(out, "event: %s : %s\n", info->name, info->title);
   stream_print(out, "events:");
   FOR_EACH (const ColumnInfo, info, writer->columns)
      stream_print(out, " %s", info->name);
   stream_print(out, "\nsummary:");
   put_cost(writer, &writer->costs->total);
}

// Writes "KEY=(ID)". Returns whether this is the id's first use, which must give its name.
static Bool put_reference(const Writer* writer, const HChar* key, XArray* named, UInt id)
{
   stream_print(writer->out, "%s=(%u)", key, id);
   Bool* is_named = ARRAY_SLOT(Bool, named, id);
   Bool is_first = !*is_named;
   *is_named = True;
   return is_first;
}

static void write_object(const Writer* writer, const HChar* key, const Object* object)
{
   if (put_reference(writer, key, writer->objects_named, object->id))
      put_text(writer, object->path ? object->path : "???");
   stream_put(writer->out, '\n');
}

static void write_file(const Writer* writer, const HChar* key, UInt file)
{
   const HChar* name = source_file_name(file);
   Bool is_shielded = *name == '/' && *ARRAY_SLOT(Bool, writer->files_shielded, file);
   if (put_reference(writer, key, writer->files_named, file))
      stream_print(writer->out, " %s%s", is_shielded ? "/." : "", name);
   stream_put(writer->out, '\n');
}

static void write_name(const Writer* writer, const HChar* key, const Function* function)
{
   UInt number = writer->costs->functions[function->id].number;
   if (put_reference(writer, key, writer->functions_named, number))
      stream_print(writer->out, " %s", writer->costs->names[function->id].text);
   stream_put(writer->out, '\n');
}

static void write_line(const Writer* writer, const Function* caller, const LineCost* line,
                       Position position)
{
   const Function* callee = line->callee;
   if (cost_is_zero(&line->cost))
      return; // a call that only re-enters; the records have it
   if (callee) {
      if (callee->object != caller->object)
         write_object(writer, "cob", callee->object);
      if (callee->position.file != position.file || position.file != caller->position.file)
         write_file(writer, "cfi", callee->position.file);
      write_name(writer, "cfn", callee);
      // A call may have begun before the costs were zeroed, but a count of 0 would be misread.
      stream_print(writer->out, "calls=%llu %u\n", VG_MAX(line->calls, 1), callee->position.line);
   }
   stream_put_number(writer->out, position.line);
   put_cost(writer, &line->cost);
}

// Under mutual recursion, a function's calls overlap and add up to more than it costs.
static Bool overstates(const FunctionCost* function, const LineCost* first, const LineCost* end)
{
   ULong sum = 0;
   for (const LineCost* line = first; line != end; line++)
      sum += line->cost.of[EVENT_IR];
   return sum > function->inclusive_ir;
}

static void write_function(const Writer* writer, const FunctionCost* costs)
{
   const Function* function = costs->function;
   Position home = function->position;
   stream_put(writer->out, '\n');
   write_object(writer, "ob", function->object);
   write_file(writer, "fl", home.file);
   write_name(writer, "fn", function);

   const LineCost *first = array_begin(costs->lines), *last = first + VG_(sizeXA)(costs->lines);
   for (const LineCost* end = first; first != last; first = end) {
      UInt file = first->position.file;
      while (end != last && end->position.file == file)
         end++;
      // callgrind_annotate makes a row of inlined code by adding up its calls.
      Bool moves_calls = file != home.file && overstates(costs, first, end);
      for (const LineCost* line = first; moves_calls && line != end; line++)
         if (line->callee)
            write_line(writer, function, line, home);
      if (file != home.file)
         write_file(writer, "fi", file);
      for (const LineCost* line = first; line != end; line++)
         if (!moves_calls || !line->callee)
            write_line(writer, function, line, line->position);
      if (file != home.file)
         write_file(writer, "fe", home.file);
   }
}

// callgrind_annotate cuts its working folder from a function's path, but not from a callee's. It
// then finds no caller for the function, and adds up its calls. A path that starts "/./" is not
// cut.
static void shield_files(const Writer* writer)
{
   for (UInt id = 0; id < writer->costs->n_functions; id++) {
      const FunctionCost* function = &writer->costs->functions[id];
      const LineCost* first = array_begin(function->lines);
      if (overstates(function, first, first + VG_(sizeXA)(function->lines)))
         *ARRAY_SLOT(Bool, writer->files_shielded, function->function->position.file) = True;
   }
}

void callgrind_write(Stream* out, const Results* results)
{
   Writer writer = {out,
                    results->costs,
                    NEW_ARRAY(ColumnInfo),
                    NEW_ARRAY(Bool),
                    NEW_ARRAY(Bool),
                    NEW_ARRAY(Bool),
                    NEW_ARRAY(Bool)};
   UInt measured = (engine_simulates_caches() ? NEEDS_CACHES : 0) |
                   (results->knows_collector ? NEEDS_COLLECTOR : 0) |
                   (results->causes.sources ? NEEDS_SITES : 0);
   for (UInt i = 0; i < COUNT_OF(all_columns); i++)
      if ((all_columns[i].needs & ~measured) == 0)
         VG_(addToXA)(writer.columns, &all_columns[i]);

   shield_files(&writer);
   write_header(&writer);
   for (UInt id = 0; id < writer.costs->n_functions; id++)
      if (writer.costs->functions[id].number)
         write_function(&writer, &writer.costs->functions[id]);
   stream_put(out, '\n');
   records_write(out, results);
   stream_print(out, "totals:");
   put_cost(&writer, &writer.costs->total);

   XArray* arrays[] = {writer.columns, writer.objects_named, writer.files_named,
                       writer.functions_named, writer.files_shielded};
   for (UInt i = 0; i < COUNT_OF(arrays); i++)
      VG_(deleteXA)(arrays[i]);
}
