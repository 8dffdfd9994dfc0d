// SPDX-License-Identifier: GPL-2.0-or-later
// What holds the live data: the dominator tree, cut down to the few blocks that a person would call
// containers. A container *retains* what would be freed with it.
//
// Take `let cache = Hashtbl.create 16`, to which line 9 adds. The table's record is the container.
// Its array and its buckets are made on line 9, and are its *spine*: they are folded into it, and
// make line 9 its *adder*. Keys and values are its contents.
#ifndef GCCOST_HEAP_HOLDERS_H
#define GCCOST_HEAP_HOLDERS_H

#include "heap/block_records.h"
#include "heap/graph.h"
#include "heap/share.h"

enum { SITES_IN_PATH = 8, SITES_IN_CONTENTS = 6, NO_PARENT = -1 };

typedef struct {
   Int parent; // an earlier container's index, or NO_PARENT
   UInt site;
   // A group is many small blocks of one site that no one block dominates, such as the closures of
   // finalisers, or entries that are in two tables. Its root and its path are those of the first.
   Bool is_group;
   Bool is_result;  // a local variable, or C, held it as it grew, and a global does now
   ULong blocks;    // 1 unless it is a group
   ULong own_words; // of that one block; 0 for a group
   Moment made;
   Addr buffer; // its block, if that is a small record with a single block of entries; or else 0
   ULong retained_words, retained_c_bytes;

   RootLabel root;
   UInt rooted_site;         // of the block that the root points to
   UInt path[SITES_IN_PATH]; // from that block up to this one, with no repeats
   UInt path_length;

   Content contents[SITES_IN_CONTENTS]; // the largest first; none is in a nested container
   UInt n_contents;
   Content entries;           // the adder's blocks
   ULong n_entries;           // an estimate, since one line may make several blocks for each
   ULong born[BIRTH_PERIODS]; // their words, by when they were allocated, up to the holders' `time`
} Container;

typedef struct {
   XArray* containers; // Container; NULL if they are unknown
   ULong live_words, live_c_bytes;
   ULong time; // by work_done
} Holders;

// From the walk that has just been made, which kept its roots. `young` holds a BlockRecord for each
// live block that block_records lacks.
Holders holders_find(const XArray* young);
void holders_release(Holders* holders);

#endif
