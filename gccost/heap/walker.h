// SPDX-License-Identifier: GPL-2.0-or-later
// Finds what is reachable in a heap (graph.h), without disturbing the program. Live words, holders
// and the audit's fates all come from here, so they cannot disagree. There is one walk at a time.
#ifndef GCCOST_HEAP_WALKER_H
#define GCCOST_HEAP_WALKER_H

#include "heap/graph.h"
#include "heap/marks.h"
#include "heap/word_stack.h"

// A root, and the block that it points to.
typedef struct {
   Addr block;
   UInt label; // an index in `labels`
} RootEdge;

typedef struct {
   Addr object;
   ULong bytes;
} OwnedMemory;

enum { MOST_LISTED = 12 };

typedef struct {
   const HeapGraph* graph;
   Marks marks;
   WordStack unscanned;
   // Takes the blocks that are reached, in place of marking them. NULL in an ordinary scan.
   void (*divert)(Addr block, Bool is_c);
   // Where `scan` may list up to MOST_LISTED blocks, and move this past them. For a small block,
   // that is faster than walker_reach.
   Addr* listed;
   ULong effort; // blocks scanned, plus what the runtime adds for large ones

   // What the walk found. The roots are kept only if it was asked to.
   XArray* labels; // RootLabel
   XArray* roots;  // RootEdge
   XArray* owned;  // OwnedMemory, each once
} Walker;

extern Walker walker;

// Returns False if the roots cannot all be found. Otherwise the marks stand until the next walk.
Bool walker_walk(const HeapGraph* graph, Bool keeps_roots);

// Extends the walk from blocks that have been reached since.
void walker_drain(void);

ALWAYS_INLINE Bool walker_has_reached(Addr block)
{
   return marks_have(&walker.marks, block);
}

// From now on, the runtime's `scan` may be called again, and passes its fields to `divert`.
void walker_begin_rescan(void (*divert)(Addr block, Bool is_c));
void walker_end_rescan(void);

// The rest is for the runtime.

// Labels the roots that follow. It does nothing within `scan`, where a fiber's frames are fields.
void walker_label_roots(RootLabel label);

ALWAYS_INLINE void walker_mark(Addr block)
{
   if (!marks_set(&walker.marks, block))
      return;
   if (UNLIKELY(walker.unscanned.next == walker.unscanned.end))
      word_stack_grow(&walker.unscanned);
   *walker.unscanned.next++ = block;
}

ALWAYS_INLINE void walker_reach(Addr block)
{
   if (UNLIKELY(walker.divert != NULL))
      walker.divert(block, False);
   else
      walker_mark(block);
}

// The block being scanned holds this word, which may point to C memory that it owns.
Bool walker_reach_c(Addr pointer);

// The same, for memory of the runtime's own that the audit does not follow.
void walker_reach_owned(OwnedMemory memory);

// A number that is taken for a pointer leads to a false header, which may claim megabytes, and
// there may be many such. So a page that is all fields is scanned only when this says so, which is
// once.
Bool walker_takes_page(Addr page);

#endif
