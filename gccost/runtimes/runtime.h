// SPDX-License-Identifier: GPL-2.0-or-later
// Chooses descriptions, and recognises the program's runtime as its objects load.
#ifndef GCCOST_RUNTIME_H
#define GCCOST_RUNTIME_H

#include "engine/object.h"
#include "runtimes/description.h"

typedef struct {
   const Description* description;
   const HChar *version, *mode; // NULL if unknown
   Object* object;
} Runtime;

// Takes the value of --runtime. Returns NULL, or a new string that says what is wrong.
HChar* runtime_choose(const HChar* choice);

void runtime_init(void);

// NULL unless a runtime has been recognised.
const Runtime* runtime_found(void);

// A NameDecoder for every built-in runtime's symbols.
HChar* runtime_decode_name(const HChar* symbol);

#endif
