// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/rules.h"

#include "engine/bindings.h"
#include "engine/stacks/flat.h"
#include "runtimes/described/collections.h"
#include "runtimes/described/lookup.h"

typedef struct {
   const HChar* symbol;
   Role phase;
   Bool was_found;
} GcFunction;

typedef struct {
   RuleKind kind;
   Role role;
   Runtime* runtime; // NULL unless it is from a description
   Bool leads_workers;
} Opening;

typedef struct {
   Runtime* runtime;
   Bool ignores_local_symbols, has_workers;
} Adopted;

static XArray* gc_functions;  // GcFunction
static XArray* openings;      // Opening, by function id
static XArray* in_background; // Bool, by function id
static XArray* adoptions;     // Adopted
static Role phase_under_way = ROLE_OTHER;
static Bool is_measured[N_ROLES] = {[ROLE_PROGRAM] = True};

static Opening* opening_of(const Function* function)
{
   return ARRAY_SLOT(Opening, openings, function->id);
}

static Bool function_exports(const Function* function, const HChar* wanted,
                             Bool ignores_local_symbols)
{
   FOR_EACH_ALIAS (alias, function)
      if (!(alias->is_local && ignores_local_symbols) && text_equals(alias->name, wanted))
         return True;
   return False;
}

static void mark_found(GcFunction* gc_function)
{
   gc_function->was_found = is_measured[gc_function->phase] = True;
}

static void apply_gc_functions(const Function* function)
{
   FOR_EACH (GcFunction, gc_function, gc_functions) {
      HChar* readable = function->name ? runtime_decode_name(function->name) : NULL;
      if (lookup_function_matches(function, gc_function->symbol) ||
          VG_STREQ(readable, gc_function->symbol)) {
         mark_found(gc_function);
         *opening_of(function) = (Opening){RULE_PHASE, gc_function->phase};
      }
      VG_(free)(readable);
   }
}

static Bool contains_symbol(const Function* function, const HChar* wanted)
{
   const Symbol* end = binary_symbols_end(function->binary);
   for (const Symbol* symbol = binary_symbols_from(function->binary, function->linked.start);
        symbol != end && symbol->address < function->linked.end; symbol++)
      if (text_equals(symbol->name, wanted))
         return True;
   return False;
}

static void apply_rules(const Adopted* adopted, Function* function)
{
   Runtime* runtime = adopted->runtime;
   FOR_EACH (const Rule, rule, runtime->description->rules) {
      if (rule->kind == RULE_FLAT && contains_symbol(function, rule->symbol))
         function->jumps = &flat_jumps;
      if (rule->kind == RULE_FLAT || rule->kind == RULE_COUNTER || !runtime->is_measured ||
          !function->name)
         continue;
      if (runtime->description->exported_only
             ? !function_exports(function, rule->symbol, adopted->ignores_local_symbols)
             : !lookup_function_matches(function, rule->symbol))
         continue;
      if (rule->kind == RULE_COUNT)
         collections_offer_function(runtime, rule, function);
      else if (rule->kind == RULE_BACKGROUND)
         *ARRAY_SLOT(Bool, in_background, function->id) = True;
      else
         *opening_of(function) = (Opening){rule->kind, rule->role, runtime, adopted->has_workers};
      if (rule->kind == RULE_PHASE)
         is_measured[rule->role] = True;
   }
}

static void on_function(Function* function)
{
   FOR_EACH (const Adopted, adopted, adoptions)
      if (adopted->runtime->binary == function->binary)
         apply_rules(adopted, function);
   apply_gc_functions(function);
   if (opening_of(function)->kind != RULE_NONE) {
      HChar* role = text_format("role %s", role_name(opening_of(function)->role));
      bindings_note(role, function->name ? function->name : "(no name)");
      VG_(free)(role);
   }
}

// A function that exists and never runs has a known cost: 0.
static void on_load(Binary* binary)
{
   FOR_EACH (GcFunction, gc_function, gc_functions)
      if (!gc_function->was_found && lookup_has_function(binary, gc_function->symbol))
         mark_found(gc_function);
}

void rules_note_phase(Role phase)
{
   if (phase != ROLE_WAIT && phase != ROLE_ENTRY && phase != ROLE_HEAP && phase != ROLE_FINALISE)
      phase_under_way = phase;
}

static void on_phase_entry(const Edge* edge, const Registers* registers, const void* data)
{
   rules_note_phase(edge->role);
}

static void on_work_entry(const Edge* edge, const Registers* registers, const void* data)
{
   stack_set_role(phase_under_way);
}

// A worker's calls to other binaries are for locks and the like.
static Bool is_work(const Edge* edge)
{
   const Function* caller = edge->spot->function;
   return edge->outer_role == ROLE_WAIT && opening_of(caller)->kind == RULE_WORKER &&
          edge->callee->binary == caller->binary && edge->callee->glue == GLUE_NONE;
}

// To one runtime, the mutator of another that it calls is all foreign code.
static Bool opens_role(const Opening* opening, Role outer)
{
   if (opening->runtime && opening->runtime->is_set_aside)
      return False;
   if (opening->kind == RULE_PHASE || opening->kind == RULE_WORKER)
      return True;
   if (outer == ROLE_FOREIGN && opening->runtime != runtime_found())
      return False;
   return opening->kind == RULE_RESUME ||
          opening->kind == (role_is_phase(outer) ? RULE_INNER : RULE_PART);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook phase = {"lead workers", HOOK_ROLE, on_phase_entry, NULL};
   static const Hook work = {"worker joins phase", HOOK_ROLE, on_work_entry, NULL};
   Opening opening = *opening_of(edge->callee);
   if (opens_role(&opening, edge->outer_role))
      edge->role = opening.role;
   else if (is_work(edge))
      edge_add_hook(edge, &work, NULL);
   if (opening.kind == RULE_PHASE && opening.runtime)
      runtime_note_collecting(opening.runtime);
   if (opening.kind == RULE_PHASE && opening.leads_workers)
      edge_add_hook(edge, &phase, NULL);
}

void rules_init(void)
{
   gc_functions = NEW_ARRAY(GcFunction);
   openings = NEW_ARRAY(Opening);
   in_background = NEW_ARRAY(Bool);
   adoptions = NEW_ARRAY(Adopted);
   binaries_observe_load(on_load);
   functions_observe(STAGE_DESCRIPTION, on_function);
   edges_observe(STAGE_DESCRIPTION, on_edge);
}

void rules_add_gc_function(const HChar* symbol, Role phase)
{
   VG_(addToXA)(gc_functions, &(GcFunction){symbol, phase, False});
}

XArray* rules_missing_gc_functions(void)
{
   XArray* missing = NEW_ARRAY(HChar*);
   FOR_EACH (const GcFunction, gc_function, gc_functions)
      if (!gc_function->was_found)
         VG_(addToXA)(missing, &gc_function->symbol);
   return missing;
}

void rules_adopt(Runtime* runtime)
{
   const Description* description = runtime->description;
   // A link that hides every symbol leaves nothing for stripping to agree with.
   const HChar* const* required = array_begin(description->required);
   const Symbol* first = binary_find_symbol(runtime->binary, required[0]);
   Adopted adopted = {runtime, .ignores_local_symbols = first && !first->is_local};
   FOR_EACH (const Rule, rule, description->rules) {
      adopted.has_workers |= rule->kind == RULE_WORKER;
      if (runtime->is_measured && !is_measured[rule->role] &&
          lookup_has_function(runtime->binary, rule->symbol))
         is_measured[rule->role] = True;
   }
   VG_(addToXA)(adoptions, &adopted);
}

Bool rules_open_phase(const Function* function)
{
   RuleKind kind = opening_of(function)->kind;
   return kind == RULE_PHASE || kind == RULE_INNER;
}

Bool rules_is_background(const Function* function)
{
   return *ARRAY_SLOT(Bool, in_background, function->id);
}

void rules_set_phase(const Function* function, Role phase)
{
   if (opening_of(function)->kind == RULE_NONE)
      *opening_of(function) = (Opening){RULE_PHASE, phase};
}

Bool rules_measure(Role role)
{
   return is_measured[role];
}

void rules_declare_measured(Role role)
{
   is_measured[role] = True;
}

Bool rules_measure_collector(void)
{
   FOR_EACH (const GcFunction, gc_function, gc_functions)
      if (gc_function->was_found)
         return True;
   if (!runtime_found() || !runtime_found()->is_measured)
      return False;
   for (Role phase = FIRST_PHASE; phase < N_ROLES; phase++)
      if (is_measured[phase])
         return True;
   return False;
}
