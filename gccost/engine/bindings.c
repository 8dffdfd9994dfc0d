// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/bindings.h"

#include "pub_tool_options.h"
#include "pub_tool_wordfm.h"

// Some hooks go on every stub, or on every call that the collector makes. -v -v names them all.
enum { SUBJECTS_SHOWN = 6 };

static WordFM* bindings; // by what was bound: a WordFM with the subjects as keys

static WordFM* new_text_map(void)
{
   return VG_(newFM)(VG_(malloc), "gccost.bindings", VG_(free), compare_text_keys);
}

static UWord printable_key(const HChar* text)
{
   return (UWord)text_make_printable(text_format("%s", text));
}

void bindings_note(const HChar* what, const HChar* subject)
{
   if (VG_(clo_verbosity) <= 1)
      return;
   if (!bindings)
      bindings = new_text_map();
   UWord subjects;
   if (!VG_(lookupFM)(bindings, NULL, &subjects, (UWord)what)) {
      subjects = (UWord)new_text_map();
      VG_(addToFM)(bindings, printable_key(what), subjects);
   }
   UWord key = printable_key(subject);
   if (VG_(addToFM)((WordFM*)subjects, key, 0))
      VG_(free)((void*)key);
}

static void print_subjects(WordFM* subjects)
{
   UWord subject, n_shown = 0, count = VG_(sizeFM)(subjects);
   VG_(initIterFM)(subjects);
   while ((n_shown < SUBJECTS_SHOWN || VG_(clo_verbosity) > 2) &&
          VG_(nextIterFM)(subjects, &subject, NULL))
      VG_(dmsg)("%s %s", n_shown++ > 0 ? "," : "", (const HChar*)subject);
   VG_(doneIterFM)(subjects);
   if (n_shown < count)
      VG_(dmsg)(" and %lu more", count - n_shown);
}

void bindings_print(void)
{
   VG_(dmsg)("gccost: bound to code that ran:%s\n", bindings ? "" : " nothing");
   if (!bindings)
      return;
   UWord what, subjects;
   VG_(initIterFM)(bindings);
   while (VG_(nextIterFM)(bindings, &what, &subjects)) {
      VG_(dmsg)("  %s:", (const HChar*)what);
      print_subjects((WordFM*)subjects);
      VG_(dmsg)("\n");
   }
   VG_(doneIterFM)(bindings);
}
