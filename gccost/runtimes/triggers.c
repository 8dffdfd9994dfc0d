// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/triggers.h"

#include "engine/probes.h"
#include "engine/stores.h"
#include "engine/thread.h"
#include "runtimes/collections.h"
#include "runtimes/lookup.h"
#include "runtimes/rules.h"

#include "pub_tool_threadstate.h"

// Beside the bit for each kind of collection.
enum { COUNTS_GENERATIONS = 1 << N_COLLECTIONS };

// An operand, as found in one object. A variable is a probe's argument in all but name.
typedef struct {
   Operand operand;
   Bool is_placed;
   ProbeArgument place;
} Reading;

typedef struct {
   const Trigger* trigger;
   Reading tested, generation;
   UInt counts; // those of the trigger's that nothing else takes
} Choice;

// The triggers for one event.
typedef struct {
   Runtime* runtime;
   TriggerKind kind;
   const void* place; // a Probe, or a variable's linked address; NULL for a call
   const HChar* function;
   XArray* choices; // Choice
} Point;

static XArray* points;      // Point*
static XArray* call_points; // Point*, by function id
static Role* interrupted;   // by thread: the part of the mutator that a trigger last left

static Bool find_variable(const Object* object, const HChar* name, ProbeArgument* place)
{
   const Symbol* symbol = lookup_variable(object, name);
   if (!symbol || symbol->size > sizeof(Long) || __builtin_popcount(symbol->size) != 1)
      return False;
   *place = (ProbeArgument){-(Int)symbol->size, True, NO_REGISTER, NO_REGISTER,
                            .offset = (Long)symbol->address};
   VG_(strncpy)(place->symbol, name, LONGEST_OPERAND_SYMBOL);
   return True;
}

// `probe` is NULL for other events.
static Bool find_reading(const Object* object, const Probe* probe, Operand operand,
                         Reading* reading)
{
   *reading = (Reading){operand, True};
   if (operand.kind == OPERAND_VARIABLE)
      return find_variable(object, operand.variable, &reading->place);
   if (operand.kind == OPERAND_ARGUMENT && probe)
      return probe_argument_find(object, probe, operand.argument, &reading->place);
   reading->is_placed = False;
   return True;
}

static Bool find_choice(const Object* object, const Probe* probe, const Trigger* trigger,
                        Choice* choice)
{
   choice->trigger = trigger;
   return find_reading(object, probe, trigger->tested, &choice->tested) &&
          find_reading(object, probe, trigger->generation, &choice->generation);
}

static Bool find_stored_variable(const Object* object, const Trigger* trigger, Addr* linked)
{
   const Symbol* variable = lookup_variable(object, trigger->subject);
   UWord offset = 0;
   if (!variable || (trigger->field && !lookup_offset(object, trigger->field, &offset)))
      return False;
   *linked = variable->address + offset;
   return True;
}

static HChar* lacks(const HChar* name)
{
   return text_format("%s never appeared", name);
}

HChar* trigger_obstacle(const Trigger* trigger, const Object* object)
{
   Choice choice;
   Addr linked;
   const HChar* subject = trigger->subject;
   if (trigger->kind == TRIGGER_STORE ? !lookup_variable(object, subject)
                                      : !lookup_has(object, subject))
      return lacks(subject);
   if (trigger->caller && !lookup_has_function(object, trigger->caller))
      return lacks(trigger->caller);
   if (trigger->kind == TRIGGER_STORE && !find_stored_variable(object, trigger, &linked))
      return text_format("%s is not an accessor of a field", trigger->field);
   if (!find_reading(object, NULL, trigger->tested, &choice.tested))
      return text_format("%s is not an integer variable", trigger->tested.variable);
   if (!find_reading(object, NULL, trigger->generation, &choice.generation))
      return text_format("%s is not an integer variable", trigger->generation.variable);

   Bool reads_arguments =
      trigger->tested.kind == OPERAND_ARGUMENT || trigger->generation.kind == OPERAND_ARGUMENT;
   if (trigger->kind == TRIGGER_CALL && reads_arguments && !lookup_keeps_arguments(object, subject))
      return text_format("the compiler has changed the arguments of %s", subject);
   FOR_EACH (const Probe, probe, object->image.probes)
      if (probe_is_named(probe, subject) && !find_choice(object, probe, trigger, &choice))
         return text_format("that argument of %s cannot be read", subject);
   return NULL;
}

static Bool is_usable(const Trigger* trigger, const Object* object)
{
   HChar* obstacle = trigger_obstacle(trigger, object);
   Bool is_clear = !obstacle;
   VG_(free)(obstacle);
   return is_clear;
}

Bool triggers_probes_suffice(const Description* description, const Object* object)
{
   Bool opens_phase = False;
   FOR_EACH (const Trigger, trigger, description->triggers) {
      if (trigger->kind == TRIGGER_PROBE && !is_usable(trigger, object))
         return False;
      opens_phase |= trigger->kind == TRIGGER_PROBE && trigger_opens_phase(trigger);
   }
   return opens_phase;
}

// What an event has to show. A call's arguments are taken for C's `int`.
typedef struct {
   const Registers* registers;
   const Function* caller;
   Long stored;
} Occurrence;

static Bool read_operand(const Point* point, const Reading* reading, const Occurrence* occurrence,
                         Long* value)
{
   if (reading->is_placed)
      return probe_argument_read(point->runtime->object, &reading->place, occurrence->registers,
                                 value);
   *value = reading->operand.kind == OPERAND_STORED
               ? occurrence->stored
               : (Int)guest_argument(occurrence->registers, reading->operand.argument);
   return True;
}

static Bool passes(const Point* point, const Choice* choice, const Occurrence* occurrence)
{
   const Trigger* trigger = choice->trigger;
   Long value;
   if (trigger->caller && !lookup_function_matches(occurrence->caller, trigger->caller))
      return False;
   if (trigger->tested.kind == OPERAND_NONE)
      return True;
   if (!read_operand(point, &choice->tested, occurrence, &value))
      return False;
   return trigger->relation == '<'   ? value < trigger->number
          : trigger->relation == '>' ? value > trigger->number
                                     : (value == trigger->number) == (trigger->relation == '=');
}

static void change_role(const Point* point, Role role)
{
   Role* left = &interrupted[thread_running()];
   if (role_is_phase(role)) {
      if (!role_is_phase(counters.role))
         *left = counters.role;
      rules_note_phase(role);
      runtime_note_collecting(point->runtime);
      stack_set_role(role);
   } else if (point->kind == TRIGGER_CALL) {
      stack_set_role(role);
   } else if (role_is_phase(counters.role)) {
      stack_set_role(*left);
   }
}

static void fire(const Point* point, Occurrence occurrence)
{
   FOR_EACH (const Choice, choice, point->choices) {
      if (!passes(point, choice, &occurrence))
         continue;
      for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
         if (choice->counts >> kind & 1)
            collections_add_to(point->runtime, kind);
      Long generation;
      if (choice->counts & COUNTS_GENERATIONS)
         collections_begin_generation(
            point->runtime,
            read_operand(point, &choice->generation, &occurrence, &generation) ? generation : -1);
      if (choice->trigger->role != N_ROLES)
         change_role(point, choice->trigger->role);
      return;
   }
}

static void on_probe(const Registers* registers, void* point)
{
   fire(point, (Occurrence){registers});
}

static void on_store(void* point, Long value)
{
   fire(point, (Occurrence){.stored = value});
}

static void on_call(const Edge* edge, const Registers* registers)
{
   fire(*ARRAY_SLOT(Point*, call_points, edge->callee->id),
        (Occurrence){registers, edge->site->function});
}

static void on_function(Function* function)
{
   FOR_EACH (Point*, point, points)
      if ((*point)->kind == TRIGGER_CALL && (*point)->runtime->object == function->object &&
          lookup_function_matches(function, (*point)->function))
         *ARRAY_SLOT(Point*, call_points, function->id) = *point;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {on_call, NULL};
   if (*ARRAY_SLOT(Point*, call_points, edge->callee->id) && collections_edge_is_call(edge))
      edge_add_hook(edge, &hook);
}

static Point* point_for(Runtime* runtime, const Trigger* trigger, const void* place)
{
   FOR_EACH (Point*, known, points)
      if ((*known)->runtime == runtime && (*known)->kind == trigger->kind &&
          (*known)->place == place && (place || text_equals((*known)->function, trigger->subject)))
         return *known;
   Point* point = NEW(Point);
   *point = (Point){runtime, trigger->kind, place, trigger->subject, NEW_ARRAY(Choice)};
   VG_(addToXA)(points, &point);
   if (trigger->kind == TRIGGER_PROBE)
      probes_hook(runtime->object, place, on_probe, point);
   else if (trigger->kind == TRIGGER_STORE)
      stores_hook(&(StoreHook){runtime->object, (Addr)place, rules_open_phase, on_store, point});
   return point;
}

static void add_choice(Runtime* runtime, const Trigger* trigger, const void* place, UInt counts)
{
   Choice choice = {.counts = counts};
   find_choice(runtime->object, trigger->kind == TRIGGER_PROBE ? place : NULL, trigger, &choice);
   VG_(addToXA)(point_for(runtime, trigger, place)->choices, &choice);
}

static void place_trigger(Runtime* runtime, const Trigger* trigger, UInt counts)
{
   Addr linked = 0;
   if (trigger->kind == TRIGGER_PROBE) {
      FOR_EACH (const Probe, probe, runtime->object->image.probes)
         if (probe_is_named(probe, trigger->subject))
            add_choice(runtime, trigger, probe, counts);
   } else if (trigger->kind == TRIGGER_CALL ||
              find_stored_variable(runtime->object, trigger, &linked)) {
      add_choice(runtime, trigger, (const void*)linked, counts);
   }
   if (trigger_opens_phase(trigger))
      rules_declare_measured(trigger->role);
}

static UInt counts_of(const Trigger* trigger)
{
   return trigger->counts | (trigger->generation.kind != OPERAND_NONE ? COUNTS_GENERATIONS : 0);
}

// What the probes can count in full, or else what the calls and stores can.
static UInt complete_counts(const Runtime* runtime, Bool by_probes)
{
   UInt offered = 0, broken = 0;
   FOR_EACH (const Trigger, trigger, runtime->description->triggers) {
      if ((trigger->kind == TRIGGER_PROBE) != by_probes)
         continue;
      offered |= counts_of(trigger);
      broken |= is_usable(trigger, runtime->object) ? 0 : counts_of(trigger);
   }
   return offered & ~broken;
}

void triggers_adopt(Runtime* runtime)
{
   if (VG_(sizeXA)(runtime->description->triggers) == 0)
      return;
   if (!points) {
      points = NEW_ARRAY(Point*);
      call_points = NEW_ARRAY(Point*);
      interrupted = VG_(calloc)("gccost.triggers", VG_N_THREADS, sizeof(Role));
      functions_observe(on_function);
      edges_observe(on_edge);
   }
   UInt by_probes = complete_counts(runtime, True);
   UInt by_others = complete_counts(runtime, False) & ~by_probes;
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
      if ((by_probes | by_others) >> kind & 1)
         collections_declare_triggered(runtime, kind);
   if ((by_probes | by_others) & COUNTS_GENERATIONS)
      collections_declare_generations(runtime);

   FOR_EACH (const Trigger, trigger, runtime->description->triggers)
      if (is_usable(trigger, runtime->object))
         place_trigger(runtime, trigger,
                       counts_of(trigger) &
                          (trigger->kind == TRIGGER_PROBE ? by_probes : by_others));
}
