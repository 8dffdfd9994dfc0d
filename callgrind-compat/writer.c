// SPDX-License-Identifier: GPL-2.0-or-later
#include "callgrind-compat/writer.h"

#include "callgrind-compat/options.h"
#include "engine/engine.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcproc.h"

typedef struct {
   UWord address, line;
} Coordinates;

typedef struct {
   Stream* out;
   const Snapshot* costs;
   Columns columns;
   XArray *binaries_named, *files_named, *functions_named; // Bool, by id
   XArray* files_shielded;                                 // Bool, by id
   Coordinates last_coordinates; // what a compressed position is relative to, if it is known
   Bool knows_coordinates;
} Writer;

static void put_cost(const Writer* writer, const Cost* cost)
{
   columns_write_cost(writer->out, writer->columns, cost);
}

static void put_text(const Writer* writer, const HChar* text)
{
   HChar* printable = text_make_printable(text_format("%s", text));
   stream_print(writer->out, " %s", printable);
   VG_(free)(printable);
}

static void write_header(const Writer* writer, const CallgrindFile* file)
{
   Stream* out = writer->out;

   stream_print(out, "pid: %d\ncmd:", VG_(getpid)());
   put_text(writer, VG_(args_the_exename));
   FOR_EACH (const HChar*, argument, VG_(args_for_client))
      put_text(writer, *argument);
   stream_print(out, "\npart: %u\n", file->part);
   if (file->thread != VG_INVALID_THREADID)
      stream_print(out, "thread: %u\n", file->thread);
   for (CacheLevel level = 0; engine_simulates_caches() && level < N_CACHES; level++) {
      CacheShape shape = hierarchy_shape(level);
      stream_print(out, "desc: %s cache: %u B, %u B, %u-way associative\n", hierarchy_name(level),
                   shape.size, shape.line_size, shape.ways);
   }
   stream_print(out, "desc: Trigger:");
   put_text(writer, file->trigger);
   stream_print(out, "\npositions:%s%s\n", callgrind_options.dump_instr ? " instr" : "",
                callgrind_options.dump_line ? " line" : "");
   columns_write_names(out, writer->columns);
   stream_print(out, "summary:");
   put_cost(writer, &writer->costs->total);
}

// Writes "KEY=(ID) NAME" at an id's first use, and leaves out the name or the id otherwise.
static void write_reference(const Writer* writer, const HChar* key, XArray* named, UInt id,
                            const HChar* prefix, const HChar* name)
{
   Bool* is_named = ARRAY_SLOT(Bool, named, id);
   stream_print(writer->out, "%s=", key);
   if (callgrind_options.compress_strings || (name[0] == '(' && VG_(isdigit)(name[1]))) {
      stream_print(writer->out, *is_named ? "(%u)" : "(%u) ", id);
      if (!*is_named)
         stream_print(writer->out, "%s%s", prefix, name);
      *is_named = True;
   } else {
      stream_print(writer->out, "%s%s", prefix, name);
   }
   stream_put(writer->out, '\n');
}

static void write_binary(const Writer* writer, const HChar* key, const Binary* binary)
{
   HChar* path = text_make_printable(text_format("%s", binary->path ? binary->path : "???"));
   write_reference(writer, key, writer->binaries_named, binary->id, "", path);
   VG_(free)(path);
}

static void write_file(const Writer* writer, const HChar* key, UInt file)
{
   const HChar* name = position_file_name(file);
   Bool is_shielded = *name == '/' && *ARRAY_SLOT(Bool, writer->files_shielded, file);
   write_reference(writer, key, writer->files_named, file, is_shielded ? "/." : "", name);
}

static void write_name(const Writer* writer, const HChar* key, const Function* function)
{
   write_reference(writer, key, writer->functions_named,
                   writer->costs->functions[function->id].number, "",
                   writer->costs->names[function->id].text);
}

static void put_position(Stream* out, UWord value, const UWord* last, Bool is_address)
{
   enum { FURTHEST = 100 };
   if (last && value == *last)
      stream_put(out, '*');
   else if (last && value - *last < FURTHEST)
      stream_print(out, "+%lu", value - *last);
   else if (last && *last - value < FURTHEST)
      stream_print(out, "-%lu", *last - value);
   else if (is_address)
      stream_print(out, "0x%lx", value);
   else
      stream_put_number(out, value);
}

// `last` is NULL for absolute positions.
static void put_coordinates(Stream* out, Coordinates coordinates, const Coordinates* last)
{
   if (callgrind_options.dump_instr)
      put_position(out, coordinates.address, last ? &last->address : NULL, True);
   if (callgrind_options.dump_instr && callgrind_options.dump_line)
      stream_put(out, ' ');
   if (callgrind_options.dump_line)
      put_position(out, coordinates.line, last ? &last->line : NULL, False);
}

static void write_call(const Writer* writer, const Function* caller, const LineCost* line,
                       UInt file)
{
   const Function* callee = line->callee;
   if (callee->binary != caller->binary)
      write_binary(writer, "cob", callee->binary);
   if (callee->position.file != file || file != caller->position.file)
      write_file(writer, "cfi", callee->position.file);
   write_name(writer, "cfn", callee);
   // A call may have begun before the costs were zeroed, but a count of 0 would be misread.
   stream_print(writer->out, "calls=%llu ", VG_MAX(line->calls, 1));
   put_coordinates(writer->out, (Coordinates){callee->linked.start, callee->position.line}, NULL);
   stream_put(writer->out, '\n');
}

// Readers differ on whether a call moves the position, so none is relative to a call's.
static void write_line(Writer* writer, const Function* caller, const LineCost* line,
                       Position position)
{
   if (cost_is_zero(&line->cost))
      return; // a call that only re-enters; the records have it
   if (line->callee)
      write_call(writer, caller, line, position.file);
   Coordinates coordinates = {line->address, position.line};
   put_coordinates(writer->out, coordinates,
                   writer->knows_coordinates ? &writer->last_coordinates : NULL);
   put_cost(writer, &line->cost);
   writer->last_coordinates = coordinates;
   writer->knows_coordinates = callgrind_options.compress_pos && !line->callee;
}

// Under mutual recursion, a function's calls overlap and add up to more than it costs.
static Bool overstates(const FunctionCost* function, const LineCost* first, const LineCost* end)
{
   ULong sum = 0;
   for (const LineCost* line = first; line != end; line++)
      sum += line->cost.of[EVENT_IR];
   return sum > function->inclusive_ir;
}

static void write_function(Writer* writer, const FunctionCost* costs)
{
   const Function* function = costs->function;
   Position home = function->position;
   stream_put(writer->out, '\n');
   write_binary(writer, "ob", function->binary);
   write_file(writer, "fl", home.file);
   write_name(writer, "fn", function);
   writer->knows_coordinates = False;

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
// then finds no caller for the function, and adds up its calls. It leaves "/./PATH" alone.
static void shield_files(const Writer* writer)
{
   for (UInt id = 0; id < writer->costs->n_functions; id++) {
      const FunctionCost* function = &writer->costs->functions[id];
      const LineCost* first = array_begin(function->lines);
      if (overstates(function, first, first + VG_(sizeXA)(function->lines)))
         *ARRAY_SLOT(Bool, writer->files_shielded, function->function->position.file) = True;
   }
}

void callgrind_write_start(Stream* out)
{
   stream_print(out, "# callgrind format\nversion: 1\ncreator: gccost-" PACKAGE_VERSION "\n");
}

void callgrind_write_costs(Stream* out, const CallgrindFile* file)
{
   Writer writer = {out,
                    file->costs,
                    file->columns,
                    NEW_ARRAY(Bool),
                    NEW_ARRAY(Bool),
                    NEW_ARRAY(Bool),
                    NEW_ARRAY(Bool)};
   shield_files(&writer);
   write_header(&writer, file);
   for (UInt id = 0; id < writer.costs->n_functions; id++)
      if (writer.costs->functions[id].number)
         write_function(&writer, &writer.costs->functions[id]);
   stream_put(out, '\n');

   XArray* arrays[] = {writer.binaries_named, writer.files_named, writer.functions_named,
                       writer.files_shielded};
   for (UInt i = 0; i < COUNT_OF(arrays); i++)
      VG_(deleteXA)(arrays[i]);
}

void callgrind_write_end(Stream* out, const CallgrindFile* file)
{
   stream_print(out, "totals:");
   columns_write_cost(out, file->columns, &file->costs->total);
}
