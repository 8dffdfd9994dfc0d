// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/own_lines.h"

#include "runtimes/ocaml/abi/names.h"
#include "runtimes/ocaml/library.h"
#include "runtimes/ocaml/source_text.h"

typedef struct {
   HChar* module; // "Buffer", for buffer.ml
   Bool is_searched, is_in_library;
} File;

static XArray* files; // File, by id

static File* file_with_id(UInt id)
{
   if (!files)
      files = NEW_ARRAY(File);
   File* file = ARRAY_SLOT(File, files, id);
   if (!file->module) {
      const HChar *path = position_file_name(id), *slash = VG_(strrchr)(path, '/');
      HChar* module = file->module = text_format("%s", slash ? slash + 1 : path);
      module[VG_(strcspn)(module, ".")] = '\0';
      if (module[0] >= 'a' && module[0] <= 'z')
         module[0] += 'A' - 'a';
   }
   return file;
}

// Whether the symbol's readable name, such as Stdlib.Buffer.add_char, has the module in its path.
static Bool is_of_module(const Symbol* symbol, const HChar* module, Bool must_be_library)
{
   HChar* name = VG_(strstr)(symbol->name, module) ? ocaml_readable_name(symbol->name) : NULL;
   Bool is_of =
      name && source_uses_module(name, module) && (!must_be_library || ocaml_is_library_name(name));
   VG_(free)(name);
   return is_of;
}

static Bool is_own_file(const Function* function, UInt id)
{
   return function->symbol && is_of_module(function->symbol, file_with_id(id)->module, False);
}

// A path says nothing: the assembler puts an inlined "list.ml" in the folder where it ran.
static Bool is_inlined_library(const Function* function, UInt id)
{
   if (id == UNKNOWN_FILE || is_own_file(function, id))
      return False;
   File* file = file_with_id(id);
   if (!file->is_searched)
      FOR_EACH (const Symbol, symbol, function->binary->image.symbols)
         file->is_in_library = file->is_in_library || is_of_module(symbol, file->module, True);
   file->is_searched = True;
   return file->is_in_library;
}

// A unit's functions lie together, so the nearest code from its file gives the path.
static UInt own_file_near(const Function* function)
{
   enum { FURTHEST = 4096 };
   Addr start = function->linked.start + function->binary->bias;
   for (Word distance = 1; distance < FURTHEST; distance++) {
      UInt before = position_of(start - distance).file, after = position_of(start + distance).file;
      if (is_own_file(function, after))
         return after;
      if (is_own_file(function, before))
         return before;
   }
   return UNKNOWN_FILE;
}

// A function with no prologue loses its first line to the inlined code that it begins with.
Position ocaml_own_start(const Function* function)
{
   if (!function->symbol || !is_inlined_library(function, function->position.file))
      return function->position;
   Position start = {own_file_near(function), 0};
   HChar* name = ocaml_readable_name(function->symbol->name);
   const HChar* dot = name ? VG_(strrchr)(name, '.') : NULL;
   if (dot && start.file != UNKNOWN_FILE)
      start.line = source_line_of_definition(position_file_name(start.file), dot + 1);
   VG_(free)(name);
   return start;
}

// The first line after `own` that has code in the function.
static UInt next_line_with_code(Range code, Position own)
{
   enum { LARGEST = 16384 };
   UInt next = ~0U;
   for (Addr at = code.start; at < VG_MIN(code.end, code.start + LARGEST); at++) {
      Position position = position_of(at);
      if (position.file == own.file && position.line > own.line)
         next = VG_MIN(next, position.line);
   }
   return next;
}

// The call is at or after the last of the user's lines that has code. Of the library's files in
// between, one is that of the function that the user wrote: buffer.ml, before bytes.ml.
Position ocaml_own_position(const Spot* spot)
{
   const Function* function = spot->function;
   if (!is_inlined_library(function, spot->position.file))
      return spot->position;
   enum { MOST_MODULES = 4 };
   const HChar* modules[MOST_MODULES + 1] = {NULL};
   UInt n_modules = 0, library = UNKNOWN_FILE;
   Position own = function->position;
   for (Addr at = spot->address; at > spot->function_range.start || n_modules == 0; at--) {
      Position position = position_of(at);
      if (position.file == library)
         continue;
      if (!is_inlined_library(function, position.file)) {
         own = position;
         break;
      }
      library = position.file;
      if (n_modules < MOST_MODULES)
         modules[n_modules++] = file_with_id(library)->module;
   }
   if (own.line > 0)
      own.line = source_line_of_call(position_file_name(own.file), own.line,
                                     next_line_with_code(spot->function_range, own), modules);
   return own;
}
