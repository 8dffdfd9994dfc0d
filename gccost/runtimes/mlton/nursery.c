// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/mlton/nursery.h"

#include "base/pair_table.h"
#include "engine/translate/instrument.h"
#include "engine/translate/ir.h"
#include "runtimes/mlton/code.h"
#include "runtimes/survivors/site_callers.h"

#define NEVER (~0UL >> 1)

// The objects from here on are a function's, up to the next mark.
typedef struct {
   Addr start;
   Function* function;
   const Context* context; // of a sample
   float sampled_words;    // what the object here stands for, or 0
   Moment moment;
   Bool is_counted;
} Mark;

// A stack shrinks as it is copied, so its size is noted as it is made.
typedef struct {
   Addr address;
   UWord words;
} YoungStack;

static XArray *marks, *stacks; // Mark, YoungStack
static Addr sampled_up_to, call_began;

// Generated code reads these.
static Function* current;
static Addr next_sample = NEVER;

static HChar* shape_text(const MltonType* type)
{
   HChar* bytes = text_format("%u byte%s", type->plain_bytes, text_plural(type->plain_bytes));
   HChar* pointers = text_format("%u pointer%s", type->n_pointers, text_plural(type->n_pointers));
   HChar* text = text_format("%s%s%s%s",
                             type->tag == MLTON_SEQUENCE ? "sequence of "
                             : type->tag == MLTON_WEAK   ? "weak, "
                                                         : "",
                             type->plain_bytes || !type->n_pointers ? bytes : "",
                             type->plain_bytes && type->n_pointers ? ", " : "",
                             type->n_pointers ? pointers : "");
   VG_(free)(bytes);
   VG_(free)(pointers);
   return text;
}

static NOINLINE Spot* find_spot(Function* function, const MltonType* type)
{
   static PairTable spots; // by function and type
   if (type->tag == MLTON_STACK)
      return spot_of_stacks();
   Spot* spot = (Spot*)pair_table_find(&spots, function, type);
   if (spot)
      return spot;
   spot = code_new_spot(function, function->position);
   pair_table_add(&spots, (Pair){function, type, (UWord)spot});
   HChar* shape = shape_text(type);
   HChar* name = function == function_root() ? NULL : text_format("%s [%s]", function->name, shape);
   site_assign(spot, name, function->position, *first_context_of(function));
   VG_(free)(name);
   VG_(free)(shape);
   return spot;
}

Spot* mlton_spot_for(Function* function, UInt type)
{
   static struct {
      UWord key;
      Spot* spot;
   } recent[1024];
   UWord key = (UWord)function->id << 32 | type;
   __typeof__(&recent[0]) known = &recent[(function->id * 61 + type) % COUNT_OF(recent)];
   if (UNLIKELY(!known->spot || known->key != key))
      *known = (__typeof__(*known)){key, find_spot(function, mlton_type(type))};
   return known->spot;
}

Function* mlton_allocating_function(void)
{
   return current;
}

static const Mark* last_mark(void)
{
   return array_last(marks);
}

Addr mlton_nursery_end(void)
{
   return VG_MAX(last_mark()->start, mlton_frontier());
}

static void enter(Function* function)
{
   const Context** first = first_context_of(function);
   *first = *first ? *first : site_context_now();
   current = function;
}

// A store may only look like that of a header. It then names the right function, or is outside the
// part of the nursery that is being filled.
static void mark(Addr start, Addr end, Function* function)
{
   if (!survivors_are_followed()) {
      current = function;
      next_sample = NEVER;
      return;
   }
   if (start < last_mark()->start || start >= mlton_space->start + mlton_space->bytes)
      return;
   enter(function);
   Mark new = {start, function, .moment = last_mark()->moment,
               .is_counted = counters.counting != 0};
   if (end > next_sample) {
      words_until_sample -= (Long)((end - sampled_up_to) / sizeof(UWord));
      new.sampled_words = (float)paths_take_sample();
      new.context = site_context_now();
      new.moment = work_now();
      sampled_up_to = end;
      next_sample = end + (UWord)words_until_sample * sizeof(UWord);
   }
   VG_(addToXA)(marks, &new);
}

void mlton_nursery_restart(Addr start)
{
   array_clear(marks);
   array_clear(stacks);
   VG_(addToXA)(marks, &(Mark){start, current, NULL, 0, work_now(), counters.counting != 0});
   sampled_up_to = call_began = start;
   next_sample = start + (UWord)words_until_sample * sizeof(UWord);
}

// Both code generators begin an object by storing its header, which is a constant.
static void before_access(IRSB* block, Placement place, const Instruction* instruction,
                          const Access* access)
{
   enum { FIRST_OF_THE_PROGRAMS = 3 };
   const IRExpr* stored = access->stored;
   if (!stored || stored->tag != Iex_Const || stored->Iex.Const.con->tag != Ico_U64 ||
       mlton_origin(place.function) != MLTON_ML || !survivors_are_followed())
      return;
   UWord header = stored->Iex.Const.con->Ico.U64;
   const MltonType* type = header & 1 ? mlton_type(header >> 1) : NULL;
   if (!type || header >> 1 < FIRST_OF_THE_PROGRAMS)
      return;
   UWord bytes =
      type->tag == MLTON_NORMAL ? type->plain_bytes + type->n_pointers * sizeof(Addr) : 0;
   IRExpr *function = ir_pointer(place.function),
          *end = ir_offset(block, access->address, sizeof(UWord) + bytes);
   // Either test makes the difference negative.
   IRExpr* room = ir_compute(block, Iop_Sub64, ir_load(block, ir_pointer(&next_sample)), end);
   IRExpr* change = ir_compute(block, Iop_Xor64, ir_load(block, ir_pointer(&current)), function);
   IRExpr* either =
      ir_compute(block, Iop_Or64, room, ir_compute(block, Iop_Sub64, ir_word(0), change));
   ir_call(block, ir_compare(block, Iop_CmpLT64S, either, ir_word(0)), mark,
           mkIRExprVec_3(access->address, end, function));
}

static void before_runtime(const Edge* edge, const Registers* registers, const void* data)
{
   enter(edge->spot->function);
   call_began = mlton_frontier();
   if (survivors_are_followed())
      mark(call_began, call_began, current);
}

static void after_runtime(const Edge* edge, const Registers* registers, const void* makes_thread)
{
   Range made = {call_began, mlton_frontier()};
   if (!survivors_are_followed() || made.end <= made.start)
      return;
   mark(made.start, made.end, edge->spot->function);
   MltonObject object;
   for (Addr at = made.start; makes_thread && guest_is_readable(at, made.end - at) &&
                              mlton_object_from(at, made, &object);
        at += object.words * sizeof(UWord))
      if (mlton_type(object.type)->tag == MLTON_STACK)
         VG_(addToXA)(stacks, &(YoungStack){object.address, object.words});
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"runtime allocates", HOOK_HEAP, before_runtime, after_runtime};
   static const HChar* const makers_of_threads[] = {"GC_copyCurrentThread", "GC_copyThread", NULL};
   static const HChar* const others[] = {"GC_collect", "GC_sequenceAllocate", "GC_weakNew", NULL};
   const HChar* name = edge->callee->name;
   if (mlton_origin(edge->spot->function) != MLTON_ML ||
       mlton_origin(edge->callee) != MLTON_RUNTIME)
      return;
   if (text_is_among(name, makers_of_threads))
      edge_add_hook(edge, &hook, edge);
   else if (text_is_among(name, others) ||
            (text_starts_with(name, "IntInf_") && !text_equals(name, "IntInf_compare") &&
             !text_equals(name, "IntInf_equal")))
      edge_add_hook(edge, &hook, NULL);
}

static void take_sample(YoungObject* young, const Mark* sample, Spot* spot)
{
   Path* path = path_of((Culprit){spot, sample->context});
   young->sampled = (Sampled){path, sample->sampled_words / (double)young->object.words};
}

Bool mlton_nursery_visit(Addr end, void (*visit)(const YoungObject* young))
{
   const Mark *own = array_begin(marks), *last = array_last(marks);
   const YoungStack *stack = array_begin(stacks), *stacks_end = stack + VG_(sizeXA)(stacks);
   Range nursery = {own->start, end};
   if (end <= nursery.start)
      return True;
   if (!guest_is_readable(nursery.start, end - nursery.start))
      return False;
   mlton_spaces_refresh();
   YoungObject young;
   Addr at = nursery.start;
   for (; at < end; at += young.object.words * sizeof(UWord)) {
      if (!mlton_object_from(at, nursery, &young.object))
         return False;
      if (UNLIKELY(stack != stacks_end && stack->address == young.object.address))
         young.object.words = stack++->words;
      const Mark* sample = NULL;
      while (own != last && own[1].start < young.object.address)
         sample = (++own)->sampled_words > 0 ? own : sample;
      Spot* spot = mlton_spot_for(own->function, young.object.type);
      young.site = spot_site(spot);
      young.born = own->moment;
      young.site->last_allocated = VG_MAX(young.site->last_allocated, young.born);
      young.is_counted = own->is_counted;
      young.sampled.path = NULL;
      if (UNLIKELY(sample != NULL))
         take_sample(&young, sample, spot);
      visit(&young);
   }
   return at == end;
}

void mlton_nursery_init(void)
{
   static const Instrumenter instrumenter = {.before_access = before_access};
   marks = NEW_ARRAY(Mark);
   stacks = NEW_ARRAY(YoungStack);
   current = function_root();
   instrument_add(&instrumenter);
   edges_observe(STAGE_READ, on_edge);
}
