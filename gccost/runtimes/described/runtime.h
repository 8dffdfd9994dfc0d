// SPDX-License-Identifier: GPL-2.0-or-later
// Chooses descriptions, and recognises the program's runtimes as its binaries load.
//
// A program may hold several collectors. One of them is the program's own: it gives the profile its
// name and its counts of collections. The GC's cost is that of all that are not set aside.
#ifndef GCCOST_RUNTIME_H
#define GCCOST_RUNTIME_H

#include "engine/symbols/binary.h"
#include "runtimes/described/description.h"

typedef struct {
   const Description* description;
   const HChar *version, *mode; // NULL if unknown
   Binary* binary;
   Bool is_measured;        // if not, it is stripped, or is a second copy of one with `has_code`
   Bool has_code;           // of its own in the tool, beyond its description
   Bool is_set_aside;       // its collector is counted, but opens no phases
   Bool has_collected;      // or at least entered its collector
   struct Tallies* tallies; // owned by collections.c
} Runtime;

// Takes the value of --runtime. Returns NULL, or a new string that says what is wrong.
HChar* runtime_choose(const HChar* choice);

void runtime_init(void);

// The program's own runtime, as far as is known by now, or NULL.
const Runtime* runtime_found(void);

// Runtime*, in the order that they were loaded.
const XArray* runtimes_all(void);

void runtime_note_collecting(Runtime* runtime);

// The description that came from a file, or NULL. `closest` is the binary that has had the most of
// what it requires, and is NULL if none has had any.
const Description* runtime_users_description(const Binary** closest);

// A NameDecoder for every built-in runtime's symbols.
HChar* runtime_decode_name(const HChar* symbol);

#endif
