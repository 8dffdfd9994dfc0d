// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/source_text.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_vki.h"

enum { LARGEST_FILE = 4 << 20 };

// The lines (HChar*) of a file, which has none if it cannot be read. The last file is remembered.
static const XArray* lines_of(const HChar* path)
{
   static HChar *recent_path, *text;
   static XArray* lines;
   if (recent_path && text_equals(recent_path, path))
      return lines;
   VG_(free)(recent_path);
   VG_(free)(text);
   recent_path = text_format("%s", path);
   text = NULL;
   lines = lines ? lines : NEW_ARRAY(HChar*);
   array_clear(lines);

   struct vg_stat status;
   Bool is_plain = !sr_isError(VG_(stat)(path, &status)) && VKI_S_ISREG(status.mode) &&
                   status.size <= LARGEST_FILE;
   Int fd = is_plain ? VG_(fd_open)(path, VKI_O_RDONLY, 0) : -1;
   if (fd < 0)
      return lines;
   text = VG_(calloc)("gccost.source", status.size + 1, 1);
   Bool is_whole = VG_(read)(fd, text, (Int)status.size) == status.size;
   VG_(close)(fd);
   for (HChar* line = is_whole ? text : NULL; line;) {
      VG_(addToXA)(lines, &line);
      if ((line = VG_(strchr)(line, '\n')))
         *line++ = '\0';
   }
   return lines;
}

static const HChar* line_at(const XArray* lines, UInt number)
{
   return *(HChar**)VG_(indexXA)(lines, number - 1);
}

static Bool is_in_name(HChar c)
{
   return c == '_' || c == '\'' || VG_(isdigit)(c) || (c >= 'a' && c <= 'z') ||
          (c >= 'A' && c <= 'Z');
}

static Bool starts_with_word(const HChar* text, const HChar* word)
{
   return text_starts_with(text, word) && !is_in_name(text[VG_(strlen)(word)]);
}

static const HChar* after_spaces(const HChar* text)
{
   return text + VG_(strspn)(text, " \t\r");
}

// What follows the last "Module" of "Module.", or NULL.
static const HChar* after_use(const HChar* text, const HChar* module)
{
   const HChar* after = NULL;
   SizeT length = VG_(strlen)(module);
   for (const HChar* at = text; length > 0 && (at = VG_(strstr)(at, module)); at++)
      if ((at == text || !is_in_name(at[-1])) && at[length] == '.')
         after = at + length;
   return after;
}

Bool source_uses_module(const HChar* text, const HChar* module)
{
   return after_use(text, module) != NULL;
}

// As in "let[@inline never] rec name".
static Bool defines(const HChar* line, const HChar* name)
{
   const HChar* at = after_spaces(line);
   if (!starts_with_word(at, "let") && !starts_with_word(at, "and"))
      return False;
   at = after_spaces(at + 3);
   while (*at == '[' && VG_(strchr)(at, ']'))
      at = after_spaces(VG_(strchr)(at, ']') + 1);
   return starts_with_word(starts_with_word(at, "rec") ? after_spaces(at + 3) : at, name);
}

UInt source_line_of_definition(const HChar* path, const HChar* name)
{
   const XArray* lines = lines_of(path);
   UInt found = 0;
   for (UInt number = 1; number <= VG_(sizeXA)(lines); number++) {
      if (!defines(line_at(lines, number), name))
         continue;
      if (found)
         return 0;
      found = number;
   }
   return found;
}

// Whether more is done after the call, as in "Buffer.clear b;" or "let n = List.length l in".
static Bool goes_on(const HChar* rest)
{
   static const HChar* const keywords[] = {"in", "do", "done", "then", "with"};
   for (Int brackets = 0; *rest; rest++) {
      brackets += (VG_(strchr)("([{", *rest) != NULL) - (VG_(strchr)(")]}", *rest) != NULL);
      if (brackets <= 0 && rest[0] == ';' && rest[1] != ';' && rest[-1] != ';')
         return True;
      for (UInt i = 0; brackets <= 0 && i < COUNT_OF(keywords); i++)
         if (!is_in_name(rest[-1]) && starts_with_word(rest, keywords[i]))
            return True;
   }
   return False;
}

static Bool ends_in_call(const HChar* line, const HChar* const* modules)
{
   for (; *modules; modules++)
      if (after_use(line, *modules) && !goes_on(after_use(line, *modules)))
         return True;
   return False;
}

static Bool is_statement(const HChar* line)
{
   return *after_spaces(line) && goes_on(after_spaces(line) + 1);
}

static Bool branches(const HChar* line)
{
   static const HChar* const keywords[] = {"if", "match", "function", "try", "fun"};
   for (const HChar* at = line; *at; at++)
      for (UInt i = 0; (at == line || !is_in_name(at[-1])) && i < COUNT_OF(keywords); i++)
         if (starts_with_word(at, keywords[i]))
            return True;
   return False;
}

// For a call that does not name its module, as after `open List` or `module L = List`. In a body
// without branches, only the last line can hold a tail call. Returns `first` if that is not sure.
static UInt last_line_of_body(const XArray* lines, UInt first, UInt end)
{
   const HChar* header = first <= VG_(sizeXA)(lines) ? line_at(lines, first) : "";
   const HChar* equals = VG_(strrchr)(header, '=');
   if (!equals || *after_spaces(equals + 1))
      return first;
   UInt last = first;
   for (UInt number = first + 1; number <= VG_(sizeXA)(lines); number++) {
      const HChar *line = line_at(lines, number), *text = after_spaces(line);
      if (!*text || text_starts_with(text, "(*"))
         continue;
      if (text - line <= after_spaces(header) - header)
         break;
      if (number >= end || branches(line) || (last > first && !is_statement(line_at(lines, last))))
         return first;
      last = number;
   }
   return last;
}

UInt source_line_of_call(const HChar* path, UInt first, UInt end, const HChar* const* modules)
{
   const XArray* lines = lines_of(path);
   UInt found = 0;
   for (UInt number = first; number < end && number <= VG_(sizeXA)(lines); number++) {
      const HChar* line = line_at(lines, number);
      // In a submodule, the next definition is indented, but it is the first `let` after a result.
      Bool is_next_definition =
         is_in_name(line[0]) || (found && starts_with_word(after_spaces(line), "let"));
      if (number > first && is_next_definition)
         break;
      if (!ends_in_call(line, modules))
         continue;
      if (found)
         return first;
      found = number;
   }
   return found ? found : last_line_of_body(lines, first, end);
}
