// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/blocks.h"

#include "engine/counters.h"
#include "engine/edge.h"
#include "engine/thread.h"

#include "pub_tool_oset.h"
#include "pub_tool_threadstate.h"

enum { NO_ARGUMENT = -1 };

// Where an allocator's function takes its arguments. The size is `count` times `size`.
typedef struct {
   const HChar* name;
   Char old_block, count, size;
   Bool returns_through_argument;
} Signature;

static const Signature signatures[] = {
   {"malloc", NO_ARGUMENT, NO_ARGUMENT, 0, False},
   {"calloc", NO_ARGUMENT, 0, 1, False},
   {"realloc", 0, NO_ARGUMENT, 1, False},
   {"reallocarray", 0, 1, 2, False},
   {"memalign", NO_ARGUMENT, NO_ARGUMENT, 1, False},
   {"aligned_alloc", NO_ARGUMENT, NO_ARGUMENT, 1, False},
   {"posix_memalign", NO_ARGUMENT, NO_ARGUMENT, 2, True},
   {"valloc", NO_ARGUMENT, NO_ARGUMENT, 0, False},
   {"pvalloc", NO_ARGUMENT, NO_ARGUMENT, 0, False},
   {"free", 0, NO_ARGUMENT, NO_ARGUMENT, False},
};

// These functions call each other, so only a thread's outermost call counts.
typedef struct {
   UInt depth;
   SizeT size;
   Addr result_place; // 0 if the result is returned
   Block* resizing;   // out of the set, since another thread may be given its address
} Request;

static const BlockListener* listener;
static OSet* blocks;
static Block* newest_unowned;
static Request* requests;       // by thread
static XArray* signature_index; // const Signature*, by function id
static Addr lowest = ~(Addr)0, highest;

// Orders by address, with any overlap as equal. An empty block still has its own address.
static Word compare_places(const void* key, const void* element)
{
   const Block *a = key, *b = element;
   if (a->start + VG_MAX(a->size, 1) <= b->start)
      return -1;
   return b->start + VG_MAX(b->size, 1) <= a->start;
}

Block* block_containing(Addr address)
{
   if (address < lowest || address > highest)
      return NULL;
   return VG_(OSetGen_Lookup)(blocks, &(Block){.start = address});
}

static void unlink_unowned(const Block* block)
{
   if (block->older)
      block->older->newer = block->newer;
   if (block->newer)
      block->newer->older = block->older;
   else
      newest_unowned = block->older;
}

void block_set_owner(Block* block, struct Owner* owner)
{
   unlink_unowned(block);
   block->owner = owner;
}

Bool blocks_any_unowned_since(ULong time)
{
   return newest_unowned && newest_unowned->born >= time;
}

// The block is already out of the set.
static void release(Block* block)
{
   if (block->owner)
      listener->freed(block);
   else
      unlink_unowned(block);
   VG_(OSetGen_FreeNode)(blocks, block);
}

// Whatever was recorded in the same place has been freed by means that are not watched.
static void insert(Block* block)
{
   for (Block* stale; (stale = VG_(OSetGen_Remove)(blocks, block));)
      release(stale);
   VG_(OSetGen_Insert)(blocks, block);
   lowest = VG_MIN(lowest, block->start);
   highest = VG_MAX(highest, block->start + block->size);
}

static Block* take_out(Addr start)
{
   Block* block = VG_(OSetGen_Remove)(blocks, &(Block){.start = start});
   if (!block || block->start == start)
      return block;
   VG_(OSetGen_Insert)(blocks, block);
   return NULL;
}

static void add(Addr start, SizeT size)
{
   Block* block = VG_(OSetGen_AllocNode)(blocks, sizeof(Block));
   *block = (Block){.start = start, .size = size, .born = counters_clock()};
   insert(block);
   block->older = newest_unowned;
   if (newest_unowned)
      newest_unowned->newer = block;
   newest_unowned = block;
}

static void on_entry(const Edge* edge, const Registers* registers)
{
   Request* request = &requests[thread_running()];
   if (request->depth++ > 0)
      return;
   const Signature* signature = *(const Signature**)VG_(indexXA)(signature_index, edge->callee->id);
   Addr old = signature->old_block == NO_ARGUMENT ? 0 : guest_argument(registers, 0);
   request->resizing = old ? take_out(old) : NULL;
   if (signature->size == NO_ARGUMENT) {
      if (request->resizing)
         release(request->resizing);
      return;
   }
   SizeT count = signature->count == NO_ARGUMENT ? 1 : guest_argument(registers, signature->count);
   if (__builtin_mul_overflow(count, guest_argument(registers, signature->size), &request->size))
      request->size = ~(SizeT)0;
   request->result_place = signature->returns_through_argument ? guest_argument(registers, 0) : 0;
}

static void on_free_return(const Edge* edge, const Registers* registers)
{
   requests[thread_running()].depth--;
}

static Addr result_of(const Request* request, const Registers* registers)
{
   if (!registers || !request->result_place)
      return registers ? guest_result(registers) : 0;
   return (UInt)guest_result(registers) == 0 ? guest_pointer_at(request->result_place) : 0;
}

static void on_return(const Edge* edge, const Registers* registers)
{
   Request* request = &requests[thread_running()];
   if (--request->depth > 0)
      return;
   Addr start = result_of(request, registers);
   if (start + request->size < start)
      start = 0;
   Block* block = request->resizing;
   if (!block) {
      // What the collector and the runtime's allocator take is for the managed heap.
      if (start && !role_is_phase(edge->outer_role) && edge->outer_role != ROLE_ALLOC)
         add(start, request->size);
   } else if (start) {
      SizeT old_size = block->size;
      block->start = start;
      block->size = request->size;
      insert(block);
      if (block->owner)
         listener->resized(block, old_size);
   } else if (request->size == 0) {
      release(block);
   } else {
      insert(block);
   }
}

static void on_function(Function* function)
{
   for (UInt i = 0; i < COUNT_OF(signatures); i++)
      if (function_is_named(function, signatures[i].name))
         *ARRAY_SLOT(const Signature*, signature_index, function->id) = &signatures[i];
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook allocation = {on_entry, on_return}, freeing = {on_entry, on_free_return};
   const Signature* signature = *ARRAY_SLOT(const Signature*, signature_index, edge->callee->id);
   if (signature && edge->is_entry)
      edge_add_hook(edge, signature->size == NO_ARGUMENT ? &freeing : &allocation);
}

void blocks_init(const BlockListener* new_listener)
{
   listener = new_listener;
   blocks = VG_(OSetGen_Create_With_Pool)(0, compare_places, VG_(malloc), "gccost.blocks",
                                          VG_(free), 1024, sizeof(Block));
   requests = VG_(calloc)("gccost.requests", VG_N_THREADS, sizeof(Request));
   signature_index = NEW_ARRAY(const Signature*);
   for (UInt id = 0; id < function_count(); id++)
      on_function(function_with_id(id));
   functions_observe(on_function);
   edges_observe(on_edge);
}
