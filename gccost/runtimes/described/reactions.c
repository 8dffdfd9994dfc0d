// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/reactions.h"

#include "base/per_thread.h"
#include "engine/bindings.h"
#include "engine/stacks/thread.h"
#include "engine/translate/probes.h"
#include "engine/translate/stores.h"
#include "runtimes/described/collections.h"
#include "runtimes/described/generations.h"
#include "runtimes/described/lookup.h"
#include "runtimes/described/rules.h"

// Beside the bit for each kind of collection.
enum { COUNTS_GENERATIONS = 1 << N_COLLECTIONS };

// An operand, as found in one binary. A variable is a probe's argument in all but name.
typedef struct {
   Operand operand;
   Bool is_placed;
   ProbeArgument place;
} Reading;

typedef struct {
   const Reaction* reaction;
   Reading tested, generation;
   UInt counts; // those of the reaction's that nothing else takes
} Choice;

// The reactions for one event.
typedef struct {
   Runtime* runtime;
   ReactionKind kind;
   const void* place; // a Probe, or a variable's linked address; NULL for a call
   const HChar* function;
   XArray* choices; // Choice
} Point;

static XArray* points;      // Point*
static XArray* call_points; // Point*, by function id
static Role* interrupted;   // by thread: the part of the mutator that a reaction last left

static Bool find_variable(const Binary* binary, const HChar* name, ProbeArgument* place)
{
   const Symbol* symbol = lookup_integer(binary, name);
   if (!symbol)
      return False;
   *place = (ProbeArgument){-(Int)symbol->size, True, NO_REGISTER, NO_REGISTER,
                            .offset = (Long)symbol->address};
   VG_(strncpy)(place->symbol, name, LONGEST_OPERAND_SYMBOL);
   return True;
}

// `probe` is NULL for other events.
static Bool find_reading(const Binary* binary, const Probe* probe, Operand operand,
                         Reading* reading)
{
   *reading = (Reading){operand, True};
   if (operand.kind == OPERAND_VARIABLE)
      return find_variable(binary, operand.variable, &reading->place);
   if (operand.kind == OPERAND_ARGUMENT && probe)
      return probe_argument_find(binary, probe, operand.argument, &reading->place);
   reading->is_placed = False;
   return True;
}

static Bool find_choice(const Binary* binary, const Probe* probe, const Reaction* reaction,
                        Choice* choice)
{
   choice->reaction = reaction;
   return find_reading(binary, probe, reaction->tested, &choice->tested) &&
          find_reading(binary, probe, reaction->generation, &choice->generation);
}

static Bool find_stored_variable(const Binary* binary, const Reaction* reaction, Addr* linked)
{
   const Symbol* variable = lookup_variable(binary, reaction->subject);
   UWord offset = 0;
   if (!variable || (reaction->field && !lookup_offset(binary, reaction->field, &offset)))
      return False;
   *linked = variable->address + offset;
   return True;
}

HChar* reaction_obstacle(const Reaction* reaction, const Binary* binary)
{
   Choice choice;
   Addr linked;
   const HChar* subject = reaction->subject;
   if (reaction->kind == ON_CALL && !lookup_has_function(binary, subject))
      return lookup_why_not(binary, subject, "a function");
   if (reaction->kind == ON_PROBE && !lookup_has(binary, subject))
      return lookup_why_not(binary, subject, "a probe");
   if (reaction->kind == ON_STORE && !lookup_variable(binary, subject))
      return lookup_why_not(binary, subject, "a variable");
   if (reaction->callers && !lookup_has_any_function(binary, reaction->callers))
      return lookup_why_not(binary, reaction->callers, "a function");
   if (reaction->kind == ON_STORE && !find_stored_variable(binary, reaction, &linked))
      return text_format("%s is not an accessor of a field", reaction->field);
   if (!find_reading(binary, NULL, reaction->tested, &choice.tested))
      return lookup_why_not(binary, reaction->tested.variable, "an integer variable");
   if (!find_reading(binary, NULL, reaction->generation, &choice.generation))
      return lookup_why_not(binary, reaction->generation.variable, "an integer variable");

   Bool reads_arguments =
      reaction->tested.kind == OPERAND_ARGUMENT || reaction->generation.kind == OPERAND_ARGUMENT;
   if (reaction->kind == ON_CALL && reads_arguments && !lookup_keeps_arguments(binary, subject))
      return text_format("the compiler has changed the arguments of %s", subject);
   FOR_EACH (const Probe, probe, binary->image.probes)
      if (probe_is_named(probe, subject) && !find_choice(binary, probe, reaction, &choice))
         return text_format("that argument of %s cannot be read", subject);
   return NULL;
}

static Bool is_usable(const Reaction* reaction, const Binary* binary)
{
   HChar* obstacle = reaction_obstacle(reaction, binary);
   Bool is_clear = !obstacle;
   VG_(free)(obstacle);
   return is_clear;
}

Bool reactions_probes_suffice(const Description* description, const Binary* binary)
{
   Bool opens_phase = False;
   FOR_EACH (const Reaction, reaction, description->reactions) {
      if (reaction->kind == ON_PROBE && !is_usable(reaction, binary))
         return False;
      opens_phase |= reaction->kind == ON_PROBE && reaction_opens_phase(reaction);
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
      return probe_argument_read(point->runtime->binary, &reading->place, occurrence->registers,
                                 value);
   *value = reading->operand.kind == OPERAND_STORED
               ? occurrence->stored
               : (Int)guest_argument(occurrence->registers, reading->operand.argument);
   return True;
}

static Bool is_named(const void* function, const HChar* name)
{
   return lookup_function_matches(function, name);
}

static Bool passes(const Point* point, const Choice* choice, const Occurrence* occurrence)
{
   const Reaction* reaction = choice->reaction;
   Long value;
   if (reaction->callers && !description_list_has(reaction->callers, is_named, occurrence->caller))
      return False;
   if (reaction->tested.kind == OPERAND_NONE)
      return True;
   if (!read_operand(point, &choice->tested, occurrence, &value))
      return False;
   return reaction->relation == '<'   ? value < reaction->number
          : reaction->relation == '>' ? value > reaction->number
                                      : (value == reaction->number) == (reaction->relation == '=');
}

void reactions_open_phase(Runtime* runtime, Role phase)
{
   runtime_note_collecting(runtime);
   if (runtime->is_set_aside)
      return;
   if (!role_is_phase(counters.role))
      interrupted[thread_running()] = counters.role;
   rules_note_phase(phase);
   stack_set_role(phase);
}

static void change_role(const Point* point, Role role)
{
   if (role_is_phase(role))
      reactions_open_phase(point->runtime, role);
   else if (point->runtime->is_set_aside)
      return;
   else if (point->kind == ON_CALL)
      stack_set_role(role);
   else if (role_is_phase(counters.role))
      stack_set_role(interrupted[thread_running()]);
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
         generations_begin(
            point->runtime,
            read_operand(point, &choice->generation, &occurrence, &generation) ? generation : -1);
      if (choice->reaction->role != N_ROLES)
         change_role(point, choice->reaction->role);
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

static void on_call(const Edge* edge, const Registers* registers, const void* data)
{
   fire(data, (Occurrence){registers, edge->spot->function});
}

static void on_function(Function* function)
{
   FOR_EACH (Point*, point, points)
      if ((*point)->kind == ON_CALL && (*point)->runtime->binary == function->binary &&
          lookup_function_matches(function, (*point)->function))
         *ARRAY_SLOT(Point*, call_points, function->id) = *point;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"call reaction", HOOK_ROLE, on_call, NULL};
   const Point* point = *ARRAY_SLOT(Point*, call_points, edge->callee->id);
   if (point && collections_edge_is_call(edge))
      edge_add_hook(edge, &hook, point);
}

static Point* point_for(Runtime* runtime, const Reaction* reaction, const void* place)
{
   FOR_EACH (Point*, known, points)
      if ((*known)->runtime == runtime && (*known)->kind == reaction->kind &&
          (*known)->place == place && (place || text_equals((*known)->function, reaction->subject)))
         return *known;
   Point* point = NEW(Point);
   *point = (Point){runtime, reaction->kind, place, reaction->subject, NEW_ARRAY(Choice)};
   VG_(addToXA)(points, &point);
   if (reaction->kind != ON_CALL)
      bindings_note(reaction->kind == ON_PROBE ? "probe reaction" : "store reaction",
                    reaction->subject);
   if (reaction->kind == ON_PROBE)
      probes_hook(runtime->binary, place, on_probe, point);
   else if (reaction->kind == ON_STORE)
      stores_hook(&(StoreHook){runtime->binary, (Addr)place, rules_open_phase, on_store, point});
   return point;
}

static void add_choice(Runtime* runtime, const Reaction* reaction, const void* place, UInt counts)
{
   Choice choice = {.counts = counts};
   find_choice(runtime->binary, reaction->kind == ON_PROBE ? place : NULL, reaction, &choice);
   VG_(addToXA)(point_for(runtime, reaction, place)->choices, &choice);
}

static void place_reaction(Runtime* runtime, const Reaction* reaction, UInt counts)
{
   Addr linked = 0;
   if (reaction->kind == ON_PROBE) {
      FOR_EACH (const Probe, probe, runtime->binary->image.probes)
         if (probe_is_named(probe, reaction->subject))
            add_choice(runtime, reaction, probe, counts);
   } else if (reaction->kind == ON_CALL ||
              find_stored_variable(runtime->binary, reaction, &linked)) {
      add_choice(runtime, reaction, (const void*)linked, counts);
   }
   if (reaction_opens_phase(reaction))
      rules_declare_measured(reaction->role);
}

static UInt counts_of(const Reaction* reaction)
{
   return reaction->counts | (reaction->generation.kind != OPERAND_NONE ? COUNTS_GENERATIONS : 0);
}

static Bool is_version(const void* version, const HChar* label)
{
   return version && text_equals(version, label);
}

Bool reaction_concerns(const Reaction* reaction, const Runtime* runtime)
{
   return !reaction->versions ||
          description_list_has(reaction->versions, is_version, runtime->version);
}

// A phase that a probe opens would never end without the probes that resume.
static Bool applies(const Reaction* reaction, const Runtime* runtime)
{
   if (reaction->kind == ON_PROBE && reaction_opens_phase(reaction))
      FOR_EACH (const Reaction, other, runtime->description->reactions)
         if (other->kind == ON_PROBE && other->role == ROLE_PROGRAM &&
             !is_usable(other, runtime->binary))
            return False;
   return reaction_concerns(reaction, runtime) && is_usable(reaction, runtime->binary);
}

// What the probes can count in full, or else what the calls and stores can.
static UInt complete_counts(const Runtime* runtime, Bool by_probes)
{
   UInt offered = 0, broken = 0;
   FOR_EACH (const Reaction, reaction, runtime->description->reactions) {
      if ((reaction->kind == ON_PROBE) != by_probes || !reaction_concerns(reaction, runtime))
         continue;
      offered |= counts_of(reaction);
      // A version's lines are a whole: without one, another would take the events meant for it.
      if (!applies(reaction, runtime))
         broken |= reaction->versions ? ~0U : counts_of(reaction);
   }
   return offered & ~broken;
}

void reactions_adopt(Runtime* runtime)
{
   if (!interrupted)
      interrupted = NEW_PER_THREAD(Role);
   if (VG_(sizeXA)(runtime->description->reactions) == 0)
      return;
   if (!points) {
      points = NEW_ARRAY(Point*);
      call_points = NEW_ARRAY(Point*);
      functions_observe(STAGE_READ, on_function);
      edges_observe(STAGE_READ, on_edge);
   }
   UInt by_probes = complete_counts(runtime, True);
   UInt by_others = complete_counts(runtime, False) & ~by_probes;
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
      if ((by_probes | by_others) >> kind & 1)
         collections_declare_reacting(runtime, kind);
   if ((by_probes | by_others) & COUNTS_GENERATIONS)
      generations_declare(runtime);

   FOR_EACH (const Reaction, reaction, runtime->description->reactions)
      if (applies(reaction, runtime))
         place_reaction(runtime, reaction,
                        counts_of(reaction) & (reaction->kind == ON_PROBE ? by_probes : by_others));
}
