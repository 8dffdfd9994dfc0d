// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/rules.h"

#include "engine/edge.h"
#include "engine/naming.h"
#include "runtimes/collections.h"
#include "runtimes/runtime.h"

typedef struct {
   const HChar* symbol;
   Role phase;
   Bool was_found;
} GcFunction;

typedef struct {
   RuleKind kind;
   Role role;
} Opening;

static XArray* gc_functions; // GcFunction
static XArray* openings;     // Opening, by function id
static const Description* description;
static const Object* home;
static Bool ignores_local_symbols;
static Bool is_measured[N_ROLES] = {[ROLE_PROGRAM] = True};

static Opening* opening_of(const Function* function)
{
   return ARRAY_SLOT(Opening, openings, function->id);
}

// A compiler's copy of a function is that function, and a C++ name needs no parameter list.
static Bool names_match(const HChar* name, const HChar* wanted)
{
   SizeT length = VG_(strlen)(wanted);
   return VG_(strncmp)(name, wanted, length) == 0 && (name[length] == '\0' || name[length] == '(' ||
                                                      name_length_without_clone(name) == length);
}

static Bool function_matches(const Function* function, const HChar* wanted)
{
   FOR_EACH_ALIAS (alias, function)
      if (names_match(alias->name, wanted))
         return True;
   return function->name && names_match(function->name, wanted);
}

static Bool function_exports(const Function* function, const HChar* wanted)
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
      if (function_matches(function, gc_function->symbol) ||
          VG_STREQ(readable, gc_function->symbol)) {
         mark_found(gc_function);
         *opening_of(function) = (Opening){RULE_PHASE, gc_function->phase};
      }
      VG_(free)(readable);
   }
}

static void on_function(Function* function)
{
   if (function->object == home && function->name) {
      FOR_EACH (const Rule, rule, description->rules) {
         Bool matches = description->exported_only ? function_exports(function, rule->symbol)
                                                   : function_matches(function, rule->symbol);
         if (matches && rule->kind == RULE_COUNT)
            collections_offer_function(rule, function);
         else if (matches && rule->kind != RULE_COUNTER)
            *opening_of(function) = (Opening){rule->kind, rule->role};
         if (matches && rule->kind == RULE_PHASE)
            is_measured[rule->role] = True;
      }
   }
   apply_gc_functions(function);
}

static Bool object_has_function(const Object* object, const HChar* wanted)
{
   FOR_EACH (const Symbol, symbol, object->image.symbols)
      if (symbol->name[0] == wanted[0] && symbol->is_code && names_match(symbol->name, wanted))
         return True;
   return False;
}

// A function that exists and never runs has a known cost: 0.
static void on_load(Object* object)
{
   FOR_EACH (GcFunction, gc_function, gc_functions)
      if (!gc_function->was_found && object_has_function(object, gc_function->symbol))
         mark_found(gc_function);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   Opening opening = *opening_of(edge->callee);
   Bool in_collector = role_is_phase(edge->outer_role);
   if (opening.kind == RULE_PHASE || opening.kind == RULE_RESUME ||
       opening.kind == (in_collector ? RULE_INNER : RULE_PART))
      edge->role = opening.role;
}

void rules_init(void)
{
   gc_functions = NEW_ARRAY(GcFunction);
   openings = NEW_ARRAY(Opening);
   objects_observe_load(on_load);
   functions_observe(on_function);
   edges_observe(on_edge);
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

void rules_adopt(const Description* adopted, Object* object)
{
   description = adopted;
   home = object;
   // A link that hides every symbol leaves nothing for stripping to agree with.
   const HChar* const* required = array_begin(description->required);
   ignores_local_symbols = !object_find_symbol(object, required[0])->is_local;
   FOR_EACH (const Rule, rule, description->rules)
      if (!is_measured[rule->role] && object_has_function(object, rule->symbol))
         is_measured[rule->role] = True;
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
   for (Role phase = FIRST_PHASE; phase < N_ROLES; phase++)
      if (is_measured[phase])
         return True;
   return False;
}
