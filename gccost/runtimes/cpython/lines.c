// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/cpython/lines.h"

#include "base/per_thread.h"
#include "runtimes/cpython/objects.h"

#include "pub_tool_wordfm.h"

enum {
   FRAME_INSTRUCTION = 56,
   FIRST_OWNER_IN_C = 3,
   CODE_FILE = 112,
   CODE_QUALIFIED_NAME = 128,
   CODE_LINE_TABLE = 136,
   BYTES_LENGTH = 16,
   BYTES_DATA = 32,
   DEEPEST = 2000,
};

// Whose code it is. The first that a stack has is the one charged.
typedef enum { USERS, STANDARD, HIDDEN, N_OWNERS } Owner;

typedef struct {
   Function* function;
   Owner owner;
   UInt last_seen_in; // the number of a context that was built with it
   WordFM* spots;     // by line
} Source;

// Code may be freed and its address used again, but hardly with the same name and table.
typedef struct {
   Addr instruction, name, table;
   Source* source;
   Spot* spot;
} Line;

static Binary* binary;
static Addr* states;    // by thread
static WordFM* sources; // by file and name
static Line* recent;
enum { RECENT_LINES = 1 << 15 };

static Bool has_number(const UChar* at, const UChar* end, Int* number)
{
   UInt value = 0;
   for (UInt shift = 0; at < end && shift < 32; at++, shift += 6) {
      value |= (*at & 63U) << shift;
      if (!(*at & 64)) {
         *number = value & 1 ? -(Int)(value >> 1) : (Int)(value >> 1);
         return True;
      }
   }
   return False;
}

// An entry of the table begins with a byte that has its top bit set, then four bits for its form,
// and three for how many instructions it covers. Some forms move the line.
static UInt line_of(Addr table, Long index, Int line)
{
   enum { FIRST_NEAR = 10, FIRST_FAR = 13, NO_LINE = 15 };
   UWord length = guest_pointer_at(table + BYTES_LENGTH);
   if (!guest_is_readable(table + BYTES_DATA, length))
      return 0;
   for (const UChar *at = (const UChar*)table + BYTES_DATA, *end = at + length;
        at < end && index >= 0; at++) {
      if (!(*at & 128))
         continue;
      Int form = *at >> 3 & 15, step;
      if (form >= FIRST_NEAR && form < FIRST_FAR)
         line += form - FIRST_NEAR;
      else if (form >= FIRST_FAR && form < NO_LINE && has_number(at + 1, end, &step))
         line += step;
      index -= (*at & 7) + 1;
   }
   return (UInt)VG_MAX(line, 0);
}

static Owner owner_of(const HChar* file)
{
   Bool is_installed = VG_(strstr)(file, "/lib/python3.") || VG_(strstr)(file, "/lib64/python3.");
   return file[0] == '<'                                     ? HIDDEN
          : is_installed && !VG_(strstr)(file, "-packages/") ? STANDARD
                                                             : USERS;
}

// As in "json.decoder" for an installed file, "importlib._bootstrap" for a frozen one, and
// otherwise the file's stem, or its folder's name.
static HChar* module_of(const HChar* file)
{
   const HChar *packages = VG_(strstr)(file, "-packages/"),
               *standard = VG_(strstr)(file, "/python3.");
   const HChar* root = packages                                 ? packages
                       : standard && owner_of(file) == STANDARD ? standard + 1
                                                                : NULL;
   const HChar* start = root && VG_(strchr)(root, '/') ? VG_(strchr)(root, '/') + 1 : file;
   Bool is_frozen = text_starts_with(file, "<frozen ");
   HChar* module = text_format("%s", is_frozen ? file + VG_(strlen)("<frozen ") : start);
   HChar *end = VG_(strrchr)(module, is_frozen ? '>' : '.'), *slash = VG_(strrchr)(module, '/');
   if (end && end > slash)
      *end = '\0';
   if (slash && text_equals(slash, "/__init__"))
      *slash = '\0';
   if (!root && (slash = VG_(strrchr)(module, '/')))
      VG_(memmove)(module, slash + 1, VG_(strlen)(slash));
   while ((slash = VG_(strchr)(module, '/')))
      *slash = '.';
   return module;
}

// A new string. Generated code may be compiled with no name for its file.
static HChar* file_of(Addr code)
{
   HChar* file = python_text(guest_pointer_at(code + CODE_FILE));
   for (const HChar* at = file; *at; at++)
      if (VG_(isdigit)(*at) || (VG_(tolower)(*at) >= 'a' && VG_(tolower)(*at) <= 'z'))
         return file;
   if (file[0] == '/' && file[VG_(strspn)(file, "./")])
      return file;
   VG_(free)(file);
   return text_format("<unnamed>");
}

static Source* source_of(Addr code, Int first_line)
{
   HChar* file = file_of(code);
   HChar* name = python_text(guest_pointer_at(code + CODE_QUALIFIED_NAME));
   HChar* key = text_format("%s\n%s", file, name);
   Source* source;
   if (VG_(lookupFM)(sources, NULL, (UWord*)&source, (UWord)key)) {
      VG_(free)(key);
   } else {
      HChar* module = module_of(file);
      Position position = {position_file_in("", file), (UInt)first_line};
      source = NEW(Source);
      *source =
         (Source){function_new_interpreted(
                     binary, text_make_printable(text_format("%s.%s", module, name)), position),
                  first_line > 0 ? owner_of(file) : HIDDEN, 0,
                  VG_(newFM)(VG_(malloc), "gccost.lines", VG_(free), NULL)};
      VG_(addToFM)(sources, (UWord)key, (UWord)source);
      VG_(free)(module);
   }
   VG_(free)(file);
   VG_(free)(name);
   return source;
}

static NOINLINE void find_line(Line* line, Addr code)
{
   Long first = 0;
   guest_read_integer(code + python_layout.code_first_line, -4, &first);
   line->source = source_of(code, (Int)first);
   Long index = (Long)(line->instruction - code - python_layout.code_instructions) / 2;
   Position position = {line->source->function->position.file,
                        line_of(line->table, index, (Int)first)};
   if (!VG_(lookupFM)(line->source->spots, NULL, (UWord*)&line->spot, position.line)) {
      line->spot = code_new_spot(line->source->function, position);
      VG_(addToFM)(line->source->spots, position.line, (UWord)line->spot);
   }
}

// NULL for a frame that only stands for C. The result lasts until the next call.
static const Line* line_in(Addr frame)
{
   if (frame % sizeof(Addr) || !guest_is_readable(frame, python_layout.frame_slots) ||
       *(const UChar*)(frame + python_layout.frame_owner) >= FIRST_OWNER_IN_C)
      return NULL;
   Addr code = python_untagged(*(const Addr*)(frame + python_layout.frame_code));
   Addr instruction = *(const Addr*)(frame + FRAME_INSTRUCTION);
   if (!guest_is_readable(code, python_layout.code_instructions))
      return NULL;
   Line wanted = {instruction, *(const Addr*)(code + CODE_QUALIFIED_NAME),
                  *(const Addr*)(code + CODE_LINE_TABLE)};
   Line* line = &recent[instruction / 2 % RECENT_LINES];
   if (UNLIKELY(line->instruction != instruction || line->name != wanted.name ||
                line->table != wanted.table || !line->spot)) {
      *line = wanted;
      find_line(line, code);
   }
   return line;
}

static Addr innermost_frame(ThreadId tid)
{
   Addr frame = states[tid] ? guest_pointer_at(states[tid] + python_layout.state_frame) : 0;
   return frame && python_layout.frame_in_cframe >= 0
             ? guest_pointer_at(frame + python_layout.frame_in_cframe)
             : frame;
}

#define FOR_EACH_PYTHON_FRAME(frame, first)                                                        \
   for (Addr frame = first, depth = 0; frame && depth < DEEPEST;                                   \
        frame = guest_pointer_at(frame + python_layout.frame_caller), depth++)

// Returns its spot. Of hidden frames, such as those of importing, the outermost says most.
static Spot* find_charged(Addr* charged)
{
   Owner best = N_OWNERS;
   Spot* spot = NULL;
   FOR_EACH_PYTHON_FRAME(frame, innermost_frame(thread_running()))
   {
      const Line* line = line_in(frame);
      if (!line || line->source->owner > best || (line->source->owner == best && best != HIDDEN))
         continue;
      best = line->source->owner;
      spot = line->spot;
      *charged = frame;
      if (best == USERS)
         break;
   }
   return spot;
}

Spot* python_current_spot(void)
{
   Addr frame;
   Spot* spot = find_charged(&frame);
   Bool is_new = spot && !(spot_site(spot) && spot_site(spot)->first.context);
   return UNLIKELY(is_new) ? python_current_culprit().spot : spot;
}

Culprit python_current_culprit(void)
{
   static struct {
      Source* source;
      Spot* spot;
   } calls[DEEPEST];
   static UInt n_built;
   Addr charged = 0;
   Culprit culprit = {find_charged(&charged)};
   UInt count = 0;
   FOR_EACH_PYTHON_FRAME(frame, charged)
   {
      const Line* line = line_in(frame);
      if (line && (count == 0 || line->source->owner <= VG_MIN(calls[0].source->owner, STANDARD)))
         calls[count++] = (__typeof__(calls[0])){line->source, line->spot};
   }
   // A recursion is cut down to each function's outermost frame.
   Spot* caller = code_whole_spot(function_root());
   for (n_built++; count-- > 0;) {
      Source* source = calls[count].source;
      Bool is_reentry = source->last_seen_in == n_built;
      if (is_reentry && (count > 0 || caller->function == source->function))
         continue;
      culprit.context =
         context_with_call(culprit.context, edge_interpreted(caller, source->function), is_reentry);
      source->last_seen_in = n_built;
      caller = calls[count].spot;
   }
   if (culprit.spot && !spot_site(culprit.spot))
      site_assign(culprit.spot, NULL, culprit.spot->position, culprit.context);
   else if (culprit.spot && !spot_site(culprit.spot)->first.context)
      spot_site(culprit.spot)->first = culprit;
   return culprit;
}

void python_visit_frames(void (*visit)(Addr frame, Spot* spot))
{
   FOR_EACH_THREAD (tid) {
      FOR_EACH_PYTHON_FRAME(frame, innermost_frame(tid))
      {
         const Line* line = line_in(frame);
         if (line)
            visit(frame, line->spot);
      }
   }
}

void python_note_thread_state(Addr state)
{
   states[thread_running()] = state;
}

void python_lines_init(Binary* interpreter)
{
   binary = interpreter;
   states = NEW_PER_THREAD(Addr);
   sources = VG_(newFM)(VG_(malloc), "gccost.sources", VG_(free), compare_text_keys);
   recent = VG_(calloc)("gccost.lines", RECENT_LINES, sizeof(Line));
}
