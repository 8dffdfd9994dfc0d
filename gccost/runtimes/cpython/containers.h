// SPDX-License-Identifier: GPL-2.0-or-later
// What is known of each container, by its address.
//
// Allocators are inlined and free lists pass them by, but every container is *tracked*: linked at
// the end of generation 0. That store is the hook. Most containers then die unseen, by reference
// count. One gets a record when a collection or a walk first finds it.
#ifndef GCCOST_CPYTHON_CONTAINERS_H
#define GCCOST_CPYTHON_CONTAINERS_H

#include "runtimes/survivors/survivors.h"

// Call it before the interpreter's code is translated.
void python_containers_init(const Binary* interpreter);

// Tracking is followed from now on. `observer` is told now and then, between two trackings.
void python_containers_start(Addr first_generation, void (*observer)(void));

// The links of the container that is being tracked, while the observer runs; or else 0.
Addr python_half_tracked(void);

enum { NO_RECORD = -1 };

// Of a container that is known to exist. Makes its record, or brings its size up to date.
Word python_record_container(Addr object);

// Of one that was made before any Python code ran.
void python_adopt_early_container(UWord record);

// Of what may be any word. NO_RECORD unless a container that has a record is still there.
Word python_record_at(Addr object);

// Drops the records that the last walk found dead.
void python_drop_dead_records(void);

// Before the lists are visited for a walk, in which alone python_record_at may be used.
void python_begin_walk(void);

// A large list is being given more room.
void python_note_growing_list(void);

#endif
