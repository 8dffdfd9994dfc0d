// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/walker.h"

#include "pub_tool_vki.h"

Walker walker;
const CHeap* c_heap;

static Marks pages;

// Whether a block is marked already cannot be predicted, so there is no branch on that.
static void mark_all(const Addr* block, const Addr* end)
{
   while (UNLIKELY(walker.unscanned.end - walker.unscanned.next <= end - block))
      word_stack_grow(&walker.unscanned);
   UWord* next = walker.unscanned.next;
   for (; block != end; block++) {
      *next = *block;
      next += marks_set(&walker.marks, *block);
   }
   walker.unscanned.next = next;
}

// Reading a block usually misses the host's cache. So blocks wait in a queue, while their
// memory is on its way. What a batch of them points to is marked in one loop, since the end of
// each loop is mispredicted.
static void scan_unscanned(void)
{
   enum { QUEUE = 256, BATCH = 64, USUAL_BLOCK = 40 };
   static Addr listed[BATCH * MOST_LISTED];
   void (*scan)(Addr block) = walker.graph->scan;
   Addr queue[QUEUE];
   UWord first = 0, end = 0;
   for (;;) {
      UWord* next = walker.unscanned.next;
      for (UWord last = VG_MIN(first + QUEUE, end + (next - walker.unscanned.start)); end != last;
           end++) {
         Addr block = queue[end % QUEUE] = *--next;
         __builtin_prefetch((const void*)block);
         __builtin_prefetch((const void*)(block + USUAL_BLOCK));
      }
      walker.unscanned.next = next;
      if (first == end)
         break;
      walker.listed = listed;
      for (UWord last = VG_MIN(first + BATCH, end); first != last; first++)
         scan(queue[first % QUEUE]);
      mark_all(listed, walker.listed);
   }
   walker.effort += end;
}

void walker_drain(void)
{
   do {
      scan_unscanned();
      if (walker.graph->reach_dependents)
         walker.graph->reach_dependents();
   } while (walker.unscanned.next != walker.unscanned.start);
}

static void keep_root(Addr block, Bool is_c)
{
   VG_(addToXA)(walker.roots, &(RootEdge){block, (UInt)VG_(sizeXA)(walker.labels) - 1});
   walker_mark(block);
}

// A label that no root has taken is replaced, and a recursion's frames share one.
void walker_label_roots(RootLabel label)
{
   if (walker.divert != keep_root)
      return;
   RootLabel* last = array_last(walker.labels);
   const RootEdge* root = array_last(walker.roots);
   if (!root || root->label + 1 != VG_(sizeXA)(walker.labels))
      *last = label;
   else if (last->kind != label.kind || last->spot != label.spot || last->unit != label.unit)
      VG_(addToXA)(walker.labels, &label);
}

Bool walker_walk(const HeapGraph* graph, Bool keeps_roots)
{
   if (!walker.roots) {
      walker.labels = NEW_ARRAY(RootLabel);
      walker.roots = NEW_ARRAY(RootEdge);
      walker.owned = NEW_ARRAY(OwnedMemory);
   }
   array_clear(walker.labels);
   array_clear(walker.roots);
   array_clear(walker.owned);
   VG_(addToXA)(walker.labels, &(RootLabel){ROOT_OTHER});
   marks_clear(&walker.marks);
   marks_clear(&pages);
   walker.graph = graph;
   walker.effort = 0;
   walker.unscanned.next = walker.unscanned.start;
   walker.divert = keeps_roots ? keep_root : NULL;
   Bool has_roots = graph->roots();
   walker.divert = NULL;
   if (has_roots)
      walker_drain();
   return has_roots;
}

void walker_reach_owned(OwnedMemory memory)
{
   if (walker.divert == keep_root)
      return;
   if (walker.divert)
      walker.divert(memory.object, True);
   else if (marks_set(&walker.marks, memory.object))
      VG_(addToXA)(walker.owned, &memory);
}

Bool walker_reach_c(Addr pointer)
{
   OwnedMemory memory = {0};
   memory.object = c_heap->object_at(pointer, &memory.bytes);
   if (memory.object)
      walker_reach_owned(memory);
   return memory.object != 0;
}

Bool walker_takes_page(Addr page)
{
   return marks_set(&pages, page / VKI_PAGE_SIZE * 8);
}

void walker_begin_rescan(void (*divert)(Addr block, Bool is_c))
{
   marks_clear(&pages);
   walker.divert = divert;
}

void walker_end_rescan(void)
{
   walker.divert = NULL;
}
