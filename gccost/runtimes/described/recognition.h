// SPDX-License-Identifier: GPL-2.0-or-later
// Chooses descriptions, and recognises the program's runtimes by them as its binaries load.
#ifndef GCCOST_RECOGNITION_H
#define GCCOST_RECOGNITION_H

#include "runtimes/described/runtime.h"

// Takes the value of --runtime. Returns NULL, or a new string that says what is wrong.
HChar* recognition_choose(const HChar* choice);

// `modules` ends with NULL.
void recognition_init(const RuntimeModule* const* modules);

// The description that came from a file, or NULL. `closest` is the binary that has had the most of
// what it requires, and is NULL if none has had any.
const Description* recognition_users_description(const Binary** closest);

#endif
