// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/coverage.h"

typedef struct {
   Bool exists, has_run;
} State;

static XArray* states; // State, by function id
static XArray* stubs;  // const Function*

static State* state_of(const Function* stub)
{
   return ARRAY_SLOT(State, states, stub->id);
}

void coverage_init(void)
{
   states = NEW_ARRAY(State);
   stubs = NEW_ARRAY(const Function*);
}

void coverage_add_stub(const Function* stub)
{
   if (!state_of(stub)->exists)
      VG_(addToXA)(stubs, &stub);
   state_of(stub)->exists = True;
}

void coverage_note_run(const Function* stub)
{
   state_of(stub)->has_run = True;
}

void coverage_write(Stream* out)
{
   Json json = json_begin_record(out, "coverage");
   json_open(&json, "stubs", '[');
   FOR_EACH (const Function*, stub, stubs) {
      json_open(&json, NULL, '{');
      json_text(&json, "function", (*stub)->name);
      json_position(&json, (*stub)->position);
      json_number(&json, "ran", state_of(*stub)->has_run);
      json_close(&json, '}');
   }
   json_close(&json, ']');
   json_end_record(&json);
}

void coverage_print(void)
{
   ULong ran = 0, all = VG_(sizeXA)(stubs);
   FOR_EACH (const Function*, stub, stubs)
      ran += state_of(*stub)->has_run;
   if (ran < all)
      VG_(umsg)
   ("Checked: %'llu of the program's %'llu stub%s; the rest did not run.\n", ran, all,
    text_plural(all));
}
