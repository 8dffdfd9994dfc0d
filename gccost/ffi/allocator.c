// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/allocator.h"

#include "base/per_thread.h"
#include "engine/stacks/backtrace.h"
#include "engine/stacks/thread.h"
#include "ffi/errors.h"
#include "ffi/gifts.h"
#include "ffi/held_blocks.h"
#include "ffi/kernel_held.h"
#include "ffi/leftovers.h"
#include "ffi/mappings.h"
#include "ffi/objects.h"
#include "ffi/rules.h"
#include "ffi/runtime_blocks.h"
#include "ffi/use_after_free.h"

#include "pub_tool_vkiscnums.h"

enum { NONE = -1 };
typedef enum { RETURNS_BLOCK, STORES_BLOCK, MAPS_BLOCK, RETURNS_NOTHING } Style;

// Where a function takes its arguments. The size is `count` times `size`.
typedef struct {
   const HChar* name; // a prefix, for C++'s operators with their many forms
   Char old_block, count, size;
   Style style;
} Signature;

static const Signature signatures[] = {
   {"malloc", NONE, NONE, 0, RETURNS_BLOCK},        {"calloc", NONE, 0, 1, RETURNS_BLOCK},
   {"realloc", 0, NONE, 1, RETURNS_BLOCK},          {"reallocarray", 0, 1, 2, RETURNS_BLOCK},
   {"memalign", NONE, NONE, 1, RETURNS_BLOCK},      {"aligned_alloc", NONE, NONE, 1, RETURNS_BLOCK},
   {"posix_memalign", NONE, NONE, 2, STORES_BLOCK}, {"valloc", NONE, NONE, 0, RETURNS_BLOCK},
   {"pvalloc", NONE, NONE, 0, RETURNS_BLOCK},       {"_Znwm", NONE, NONE, 0, RETURNS_BLOCK},
   {"_Znam", NONE, NONE, 0, RETURNS_BLOCK},         {"mmap", NONE, NONE, 1, MAPS_BLOCK},
   {"free", 0, NONE, NONE, RETURNS_NOTHING},        {"free_sized", 0, NONE, NONE, RETURNS_NOTHING},
   {"_ZdlPv", 0, NONE, NONE, RETURNS_NOTHING},      {"_ZdaPv", 0, NONE, NONE, RETURNS_NOTHING},
};

// These functions call each other, so only a thread's outermost call counts.
typedef struct {
   UInt depth;
   const Signature* signature;
   SizeT size;
   UWord first_argument;
   Bool maps_file;
   Block* resizing;
} Request;

static Request* requests;       // by thread
static XArray* signature_index; // const Signature*, by function id

static void release(Block* block)
{
   if (block->is_freed || !block->owner) {
      block_remove(block);
      return;
   }
   Freeing freeing = object_freeing(block);
   object_block_freed(block);
   block_keep_as_freed(block, place_now(NULL, NULL), freeing);
   use_after_free_watch(block);
}

// As a thread ends, glibc passes each block in that thread's cache to `free` again.
static Bool is_emptying_cache(const Edge* edge)
{
   const HChar* caller = edge->spot->function->name;
   if (caller && (VG_(strstr)(caller, "thread_freeres") || VG_(strstr)(caller, "tcache_thread")))
      return True;
   FOR_EACH_FRAME (frame, segment_running())
      if (!text_starts_with(binary_base_name(frame.edge->callee->binary), "libc."))
         return False;
   return True;
}

static void on_entry(const Edge* edge, const Registers* registers, const void* data)
{
   Request* request = &requests[thread_running()];
   if (request->depth++ > 0)
      return;
   const Signature* signature = data;
   *request = (Request){1, signature, .first_argument = guest_argument(registers, 0)};
   Block* old = signature->old_block == NONE ? NULL : block_or_freed_at(request->first_argument);
   // A library may map a pool, and hand its first bytes to an allocator that is watched.
   if (old && old->is_mapped)
      old = NULL;
   if (signature->old_block != NONE && !old)
      runtime_block_remove(request->first_argument);
   if (old && old->is_freed) {
      if (!is_emptying_cache(edge))
         errors_report(
            (Violation){&double_free_rule, FREED_AGAIN, old->first_freer, place_now(NULL, NULL)});
   } else if (old && signature->size == NONE) {
      release(old);
   } else if (old) {
      block_take_out(request->resizing = old);
   }
   if (signature->size == NONE)
      return;
   SizeT count = signature->count == NONE ? 1 : guest_argument(registers, signature->count);
   if (__builtin_mul_overflow(count, guest_argument(registers, signature->size), &request->size))
      request->size = ~(SizeT)0;
   request->maps_file =
      signature->style == MAPS_BLOCK && !(guest_argument(registers, 3) & VKI_MAP_ANONYMOUS);
}

// 0 if the call failed. mmap then returns -1, which like a vast size fits in no Block.
static Addr result_of(const Request* request, const Registers* registers)
{
   Addr start = registers ? guest_result(registers) : 0;
   if (registers && request->signature->style == STORES_BLOCK)
      start = (UInt)start == 0 ? guest_pointer_at(request->first_argument) : 0;
   return start >> 47 || request->size >> 47 ? 0 : start;
}

// Such a block counts as older than any object, so that no leftover pointer makes it part of one.
// It may be a thread's, which glibc keeps with the thread's stack for reuse, where no trace finds
// it.
static Bool is_for_dynamic_linker(const Edge* edge)
{
   const Function* caller = edge->spot->function;
   return caller->is_library && text_starts_with(binary_base_name(caller->binary), "ld-linux");
}

static AllocationUse use_of(const Edge* edge)
{
   return stub_control ? stub_control->allocation_use(edge) : FOR_PROGRAM;
}

static void add_block(const Edge* edge, Addr start, SizeT size)
{
   AllocationUse use = use_of(edge);
   if (use == FOR_RUNTIME)
      runtime_block_add(start, size);
   if (use != FOR_PROGRAM && use != FOR_TABLE)
      return;
   Block* block = block_add(start, size, False);
   if (is_for_dynamic_linker(edge))
      block->call = 0;
   block->first_leftover = leftover_in(start);
   block->second_leftover = leftover_in(start + sizeof(Addr));
   if (use == FOR_TABLE)
      gifts_add(start);
}

static void on_return(const Edge* edge, const Registers* registers, const void* data)
{
   Request* request = &requests[thread_running()];
   tl_assert(request->depth > 0);
   if (--request->depth > 0 || request->signature->size == NONE)
      return;
   Addr start = result_of(request, registers);
   if (start)
      use_after_free_forget((Range){start, start + request->size});
   if (request->signature->style == MAPS_BLOCK) {
      if (start && use_of(edge) == FOR_PROGRAM)
         mappings_add((Range){start, start + request->size}, request->first_argument,
                      request->maps_file);
      return;
   }
   Block *block = request->resizing, *earlier = block_or_freed_at(start);
   if (earlier && earlier->is_mapped)
      mappings_forget(earlier);
   else if (earlier)
      object_drop_block(earlier); // it was freed, perhaps by means that are not watched
   if (block) {
      SizeT old_size = block->size;
      if (start && start != block->start && block->is_primary && !block_or_freed_at(block->start))
         block_keep_as_freed(block_add(block->start, 0, False), place_now(edge, NULL),
                             FREED_PLAINLY);
      block_put_back(block, start ? start : block->start, start ? request->size : old_size);
      if (block->owner)
         object_block_resized(block, old_size);
      if (!start && request->size == 0)
         release(block);
   } else if (start) {
      add_block(edge, start, request->size);
   }
   if (start && request->signature->style == RETURNS_BLOCK)
      held_blocks_note_allocation(edge, start);
}

// The string now belongs to the environment. No one can free it safely, even once it is replaced.
static void on_putenv(const Edge* edge, const Registers* registers, const void* data)
{
   Block* block = block_at(guest_argument(registers, 0));
   if (block && !block->owner)
      block->call = 0;
}

static Bool has_signature(const Function* function, const Signature* signature)
{
   if (signature->name[0] != '_')
      return function_is_named(function, signature->name);
   // Placement new and delete, whose second parameter is a pointer, allocate nothing.
   FOR_EACH_ALIAS (alias, function)
      if (text_starts_with(alias->name, signature->name))
         return !text_equals(alias->name + 5, "Pv") && !text_equals(alias->name + 5, "vS_");
   return False;
}

static void on_function(Function* function)
{
   for (UInt i = 0; function->name && i < COUNT_OF(signatures); i++)
      if (has_signature(function, &signatures[i]))
         *ARRAY_SLOT(const Signature*, signature_index, function->id) = &signatures[i];
}

// mmap counts only where the user's code calls it. libc maps memory for itself too: stacks,
// libraries, and what malloc divides up.
static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"C allocator", HOOK_ALLOCATOR, on_entry, on_return};
   static const Hook giving = {"putenv", HOOK_ALLOCATOR, on_putenv, NULL};
   const Signature* signature = *ARRAY_SLOT(const Signature*, signature_index, edge->callee->id);
   if (edge->is_entry && function_is_named(edge->callee, "putenv"))
      edge_add_hook(edge, &giving, NULL);
   if (signature && edge->is_entry &&
       (signature->style != MAPS_BLOCK || !edge->spot->function->is_library))
      edge_add_hook(edge, &hook, signature);
   if (!signature || signature->style == STORES_BLOCK)
      held_blocks_watch_call(edge);
}

// Those that only report on the heap or trim it, such as mallinfo and malloc_trim, have no hooks
// and are known by their names.
Bool allocator_is_running(void)
{
   if (requests[thread_running()].depth > 0)
      return True;
   FOR_EACH_FRAME (frame, segment_running()) {
      const Function* function = frame.edge->callee;
      if (function->name && VG_(strstr)(function->name, "mall") && function->is_library)
         return True;
      if (!function->is_library)
         break;
   }
   return False;
}

void allocator_before_syscall(UInt number, const UWord* arguments)
{
   if (requests)
      kernel_held_before_syscall(number, arguments);
}

void allocator_after_syscall(ThreadId tid, UInt number, const UWord* arguments, SysRes result)
{
   if (!requests || sr_isError(result))
      return;
   if (number == __NR_mmap || number == __NR_mremap)
      use_after_free_forget(
         (Range){sr_Res(result), sr_Res(result) + arguments[number == __NR_mmap ? 1 : 2]});
   mappings_after_syscall(number, arguments, sr_Res(result), requests[tid].depth > 0);
   kernel_held_after_syscall(tid, number, arguments, sr_Res(result));
}

void allocator_init(void)
{
   mappings_init();
   kernel_held_init();
   runtime_blocks_init();
   requests = NEW_PER_THREAD(Request);
   signature_index = NEW_ARRAY(const Signature*);
   functions_observe(STAGE_READ, on_function);
   edges_observe(STAGE_READ, on_edge);
}
