// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ghc/allocations.h"

#include "base/per_thread.h"
#include "engine/costs/switches.h"
#include "engine/stacks/thread.h"
#include "engine/translate/instrument.h"
#include "engine/translate/ir.h"
#include "heap/word_stack.h"
#include "runtimes/described/lookup.h"
#include "runtimes/ghc/machine.h"
#include "runtimes/ghc/sites.h"
#include "runtimes/survivors/survivors.h"

// An entry of the log has an object's address in its low bits, and above them the index of its
// maker. Objects are aligned, so the lowest bit is free to say that it is not counted.
enum { ADDRESS_BITS = 42, UNCOUNTED = 1 };

typedef struct {
   Site* site;
   ClosureType type;
} Maker;

static Binary* binary;
static XArray* makers;     // Maker
static XArray* by_runtime; // NewObject
static WordStack log;

// Once sites are off, code that was translated earlier still adds entries, which nothing reads.
static void grow_log(void)
{
   if (log.start && !survivors_are_followed())
      log.next = log.start;
   else
      word_stack_grow(&log);
}

static Bool is_at_heap_pointer(const IRSB* block, const IRExpr* address)
{
   Long offset;
   const IRExpr* base = ir_definition(block, ir_base(block, address, &offset));
   return base->tag == Iex_Get && base->Iex.Get.offset == OFFSET_HEAP_POINTER;
}

// Haskell code is what jumps have reached. C may keep anything in the heap's register.
static Bool may_allocate(const Function* function)
{
   return function->binary == binary && function->jumps;
}

// One heap check may cover several objects, or give its room back. Each object is known instead by
// the store of its first word.
static void before_access(IRSB* block, Placement place, const Instruction* instruction,
                          const Access* access)
{
   const IRExpr* stored = access->stored;
   if (!stored || stored->tag != Iex_Const || stored->Iex.Const.con->tag != Ico_U64 ||
       !may_allocate(place.function) || !survivors_are_followed())
      return;
   Addr info = stored->Iex.Const.con->Ico.U64;
   Maker maker;
   if (!ghc_closure_type(binary, info, &maker.type) ||
       !(maker.type.is_partial || is_at_heap_pointer(block, access->address)))
      return;
   maker.site = ghc_site_of_allocation(place, instruction->address, info, maker.type);
   UWord index = (UWord)VG_(addToXA)(makers, &maker);
   if (index >> (64 - ADDRESS_BITS)) {
      survivors_give_up(OBSTACLE_UNEXPECTED_HEAP, "the program allocates in too many places");
      return;
   }
   IRExpr* entry = ir_offset(block, access->address, index << ADDRESS_BITS);
   if (!switches.is_instrumenting || switches.may_toggle)
      entry = ir_compute(block, Iop_Add64, ir_offset(block, entry, UNCOUNTED),
                         ir_load(block, ir_pointer(&counters.counting)));
   IRExpr* slot = ir_load(block, ir_pointer(&log.next));
   IRExpr* next = ir_offset(block, slot, sizeof(UWord));
   ir_store(block, slot, entry);
   ir_store(block, ir_pointer(&log.next), next);
   ir_call(block, ir_compare(block, Iop_CmpEQ64, next, ir_load(block, ir_pointer(&log.end))),
           grow_log, mkIRExprVec_0());
}

static NewObject* pending; // by thread

// allocate(capability, words)
static void before_allocate(const Edge* edge, const Registers* registers, const void* data)
{
   if (survivors_are_followed())
      pending[thread_running()] =
         (NewObject){0, ghc_site_of_primitive(edge, guest_pointer_at(ghc_stack_pointer(registers))),
                     guest_argument(registers, 1), counters.counting != 0};
}

// A pinned object is aligned, and the words that this skips count as its own.
static void after_allocate(const Edge* edge, const Registers* registers, const void* is_pinned)
{
   enum { MOST_SKIPPED = 64 };
   static Addr pinned_end;
   NewObject* object = &pending[thread_running()];
   if (!registers || !survivors_are_followed() || !(object->address = guest_result(registers)))
      return;
   if (is_pinned) {
      UWord skipped = object->address - pinned_end;
      pinned_end = object->address + object->words * sizeof(UWord);
      object->words += skipped <= MOST_SKIPPED ? skipped / sizeof(UWord) : 0;
   }
   VG_(addToXA)(by_runtime, object);
}

static Bool is_allocator(const Function* function)
{
   return function->binary == binary && (lookup_function_matches(function, "allocate") ||
                                         lookup_function_matches(function, "allocateMightFail") ||
                                         lookup_function_matches(function, "allocatePinned"));
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"runtime allocates", HOOK_HEAP, before_allocate, after_allocate};
   if (edge->is_entry && is_allocator(edge->callee) && !is_allocator(edge->spot->function))
      edge_add_hook(edge, &hook,
                    lookup_function_matches(edge->callee, "allocatePinned") ? edge : NULL);
}

void ghc_allocations_visit(void (*visit)(NewObject object))
{
   const Maker* by_index = array_begin(makers);
   for (const UWord* entry = log.start; entry != log.next; entry++) {
      const Maker* maker = &by_index[*entry >> ADDRESS_BITS];
      NewObject object = {*entry % (1UL << ADDRESS_BITS) & ~(UWord)UNCOUNTED, maker->site,
                          maker->type.words, !(*entry & UNCOUNTED)};
      if (UNLIKELY(object.words == 0)) {
         UWord first = guest_pointer_at(object.address);
         object.words = ghc_variable_words(first & 1 ? first - 1 : object.address);
      }
      Made* made = &maker->site->traits.made[ROUTE_NONE][maker->type.kind];
      *made = (Made){made->blocks + 1, made->words + object.words};
      visit(object);
   }
   FOR_EACH (const NewObject, object, by_runtime)
      visit(*object);
}

void ghc_allocations_clear(void)
{
   log.next = log.start;
   array_clear(by_runtime);
}

Bool ghc_has_allocated(void)
{
   return log.next != log.start;
}

void ghc_allocations_init(Binary* runtime)
{
   static const Instrumenter instrumenter = {.before_access = before_access};
   binary = runtime;
   makers = NEW_ARRAY(Maker);
   by_runtime = NEW_ARRAY(NewObject);
   pending = NEW_PER_THREAD(NewObject);
   grow_log();
   instrument_add(&instrumenter);
   edges_observe(STAGE_READ, on_edge);
}
