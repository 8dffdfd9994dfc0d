// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/symbols/function.h"

#include "base/arena.h"
#include "base/observers.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_options.h"

// Function i of a binary spans bounds[i] to bounds[i + 1].
typedef struct FunctionTable {
   Addr* bounds;
   Function** functions; // made on first use
   Word n_functions;
   Word latest; // the index that was found last
} FunctionTable;

UInt functions_active_in[1 << FUNCTION_ID_BITS];

static XArray* functions; // Function*, by id
static OBSERVERS(Function* function) observers[N_STAGES];
static Function* root;
static Fragment (*recognise_fragment)(Range code);

static Int compare_addresses(const void* a, const void* b)
{
   return compare_words(*(const Addr*)a, *(const Addr*)b);
}

// Linkers lay the PLT out as several adjacent sections.
static Range plt_range(const ElfImage* image)
{
   enum { LARGEST_PADDING = 64 };
   Range plt = {0, 0};
   FOR_EACH (const CodeSection, section, image->sections) {
      if (section->is_plt && plt.end == 0)
         plt = section->range;
      else if (section->is_plt && section->range.start - plt.end <= LARGEST_PADDING)
         plt.end = section->range.end;
   }
   return plt;
}

static void add_range(XArray* bounds, Range range)
{
   VG_(addToXA)(bounds, &range.start);
   VG_(addToXA)(bounds, &range.end);
}

static Bool is_inner_label(const Binary* binary, const Symbol* symbol)
{
   return binary->has_inner_labels && symbol->is_private && !symbol->is_typed && symbol->size == 0;
}

// Labels and unwinding ranges divide only the code that no sized symbol covers.
static XArray* sorted_bounds(const Binary* binary)
{
   const ElfImage* image = &binary->image;
   XArray* weak = NEW_ARRAY(Addr);
   XArray* sized = NEW_ARRAY(Range);
   XArray* bounds = NEW_ARRAY(Addr);
   add_range(bounds, (Range){0, ~(Addr)0});
   FOR_EACH (const CodeSection, section, image->sections)
      add_range(bounds, section->range);
   FOR_EACH (const Range, range, image->unwind_ranges)
      add_range(weak, *range);
   FOR_EACH (const Symbol, symbol, image->symbols) {
      Range range = {symbol->address, symbol->address + symbol->size};
      if (symbol->is_code && symbol->size > 0) {
         VG_(addToXA)(sized, &range);
         add_range(bounds, range);
      } else if (symbol->is_code && !is_inner_label(binary, symbol)) {
         VG_(addToXA)(weak, &range.start);
      }
   }

   VG_(setCmpFnXA)(weak, compare_addresses);
   VG_(sortXA)(weak);
   const Range *next = array_begin(sized), *end = next + VG_(sizeXA)(sized);
   Addr covered_until = 0;
   FOR_EACH (const Addr, address, weak) {
      for (; next != end && next->start <= *address; next++)
         covered_until = VG_MAX(covered_until, next->end + 1);
      if (*address >= covered_until)
         VG_(addToXA)(bounds, address);
   }
   VG_(deleteXA)(weak);
   VG_(deleteXA)(sized);
   VG_(setCmpFnXA)(bounds, compare_addresses);
   VG_(sortXA)(bounds);
   return bounds;
}

static FunctionTable* new_table(const Binary* binary)
{
   XArray* sorted = sorted_bounds(binary);
   Range plt = plt_range(&binary->image);
   FunctionTable* table = NEW(FunctionTable);
   table->bounds = VG_(calloc)("gccost.bounds", VG_(sizeXA)(sorted), sizeof(Addr));
   FOR_EACH (const Addr, bound, sorted) {
      Bool is_inside_plt = plt.start < *bound && *bound < plt.end;
      if (*bound != table->bounds[table->n_functions] && !is_inside_plt)
         table->bounds[++table->n_functions] = *bound;
   }
   table->functions = VG_(calloc)("gccost.functions", table->n_functions, sizeof(Function*));
   VG_(deleteXA)(sorted);
   return table;
}

// Prefers malloc to __libc_malloc, and a function to a label that marks the same place.
static Bool is_better_name(const Symbol* a, const Symbol* b)
{
   if (a->is_typed != b->is_typed)
      return a->is_typed;
   if (a->is_local != b->is_local)
      return b->is_local;
   Int order = compare_words(VG_(strspn)(a->name, "_"), VG_(strspn)(b->name, "_"));
   if (order == 0)
      order = compare_words(VG_(strlen)(a->name), VG_(strlen)(b->name));
   return (order != 0 ? order : VG_(strcmp)(a->name, b->name)) < 0;
}

const Symbol* function_symbol_at(const Binary* binary, Addr linked)
{
   const Symbol *best = NULL, *end = binary_symbols_end(binary);
   for (const Symbol* s = binary_symbols_from(binary, linked); s != end && s->address == linked;
        s++)
      if (s->is_code && !is_inner_label(binary, s) && (!best || is_better_name(s, best)))
         best = s;
   return best;
}

// Valgrind adds the names in separate debug files, and decodes those of C++ and Rust.
static const HChar* find_name(const Function* function, Addr start)
{
   const HChar* own = function->symbol ? function->symbol->name : NULL;
   Bool is_mangled = own && (text_starts_with(own, "_Z") || text_starts_with(own, "_R"));
   if (function->is_plt)
      return text_format("(PLT of %s)", binary_base_name(function->binary));
   if (own && !is_mangled)
      return own;
   const HChar* name;
   Bool users_choice = VG_(clo_show_below_main);
   VG_(clo_show_below_main) = True; // or libc's start-up functions would all share one name
   Bool is_found = VG_(get_fnname_if_entry)(VG_(current_DiEpoch)(), start, &name);
   VG_(clo_show_below_main) = users_choice;
   return is_found ? VG_(strdup)("gccost.name", name) : own;
}

static Function* new_function(Binary* binary, Range linked)
{
   Function* function = arena_allocate(sizeof(Function), sizeof(UWord));
   function->id = (UInt)VG_(addToXA)(functions, &function);
   if (function->id == COUNT_OF(functions_active_in)) {
      VG_(fmsg)
      ("the program has run more than %u functions, which is gccost's limit\n", function->id);
      VG_(exit)(1);
   }
   function->binary = binary;
   function->linked = linked;
   function->aliases = binary_symbols_from(binary, linked.start);
   function->is_library = True;
   function->position = (Position){UNKNOWN_FILE, 0};
   return function;
}

static void describe(Function* function, Addr start)
{
   FOR_EACH (const CodeSection, section, function->binary->image.sections)
      if (section->is_plt && section->range.start == function->linked.start)
         function->is_plt = True;
   function->glue = function->is_plt ? GLUE_JUMPS : GLUE_NONE;
   function->symbol = function_symbol_at(function->binary, function->linked.start);
   function->name = find_name(function, start);
   function->position = position_of(start);
   for (Stage stage = 0; stage < N_STAGES; stage++)
      NOTIFY(observers[stage], function);
}

void functions_join_fragments(Fragment (*recognise)(Range code))
{
   recognise_fragment = recognise;
}

static Fragment fragment_at(const FunctionTable* table, Word index, Addr bias)
{
   enum { LARGEST = 64 };
   Range code = {table->bounds[index] + bias, table->bounds[index + 1] + bias};
   Bool may_be_one = recognise_fragment && code.end - code.start <= LARGEST && index > 0 &&
                     index + 1 < table->n_functions;
   return may_be_one ? recognise_fragment(code) : FRAGMENT_NONE;
}

static Word index_at(const FunctionTable* table, Addr linked)
{
   if (table->bounds[table->latest] <= linked && linked < table->bounds[table->latest + 1])
      return table->latest;
   Word low = 0;
   for (Word count = table->n_functions; count > 1; count -= count / 2)
      low += table->bounds[low + count / 2] <= linked ? count / 2 : 0;
   return low;
}

Placement function_at(Addr address)
{
   Mapping mapping = binary_mapping_at(address);
   Binary* binary = mapping.binary;
   if (!binary->table)
      binary->table = new_table(binary);
   FunctionTable* table = binary->table;
   Word low = table->latest = index_at(table, address - mapping.bias);
   Word own = low + fragment_at(table, low, mapping.bias);
   if (!table->functions[own]) {
      table->functions[own] =
         new_function(binary, (Range){table->bounds[own], table->bounds[own + 1]});
      describe(table->functions[own], table->bounds[own] + mapping.bias);
   }
   Range linked = {table->bounds[VG_MIN(low, own)], table->bounds[VG_MAX(low, own) + 1]};
   Range loaded = {VG_MAX(linked.start, mapping.range.start - mapping.bias) + mapping.bias,
                   VG_MIN(linked.end, mapping.range.end - mapping.bias) + mapping.bias};
   return (Placement){table->functions[own], loaded};
}

Bool function_starts_at(Addr address)
{
   Placement place = function_at(address);
   Range linked = place.function->linked;
   Bool is_in_fragment = place.range.end - place.range.start > linked.end - linked.start;
   return address == place.range.start && !is_in_fragment;
}

Function* function_new_interpreted(Binary* interpreter, const HChar* name, Position position)
{
   Function* function = new_function(interpreter, (Range){0, 0});
   function->name = name;
   function->position = position;
   function->is_library = False;
   return function;
}

void functions_init(void)
{
   functions = NEW_ARRAY(Function*);

   root = new_function(binary_mapping_at(0).binary, (Range){0, 0});
   root->name = "(root)";
}

void functions_observe(Stage stage, FunctionObserver observer)
{
   OBSERVE(observers[stage], observer);
}

Function* function_root(void)
{
   return root;
}

UInt function_count(void)
{
   return (UInt)VG_(sizeXA)(functions);
}

Function* function_with_id(UInt id)
{
   return *(Function**)VG_(indexXA)(functions, id);
}

Bool function_is_named(const Function* function, const HChar* name)
{
   FOR_EACH_ALIAS (alias, function)
      if (text_equals(alias->name, name))
         return True;
   return VG_STREQ(function->name, name);
}
