// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/mlton/code.h"

#include "arch/machine_code.h"
#include "engine/stacks/backtrace.h"
#include "engine/translate/rewrite.h"
#include "runtimes/described/rules.h"
#include "runtimes/mlton/layout.h"
#include "runtimes/mlton/positions.h"

static XArray* origins; // MltonOrigin, by function id

// As linked.
static Addr collect, perform_gc, start_runtime, find_callback_thread;

MltonOrigin mlton_origin(const Function* function)
{
   return *ARRAY_SLOT(MltonOrigin, origins, function->id);
}

static Addr linked_address(const HChar* name)
{
   const Symbol* symbol = binary_find_symbol(mlton_layout.runtime, name);
   return symbol ? symbol->address : 0;
}

static Bool is_at(const Function* function, Addr linked)
{
   return function->binary == mlton_layout.runtime && function->linked.start == linked;
}

static Bool has_prefix(const HChar* name, const HChar* const* prefixes)
{
   while (*prefixes && !text_starts_with(name, *prefixes))
      prefixes++;
   return *prefixes != NULL;
}

// The compiler numbers every name. Native functions are bare labels.
static Bool is_ml(const Symbol* symbol)
{
   static const HChar* const ways_in_and_out[] = {"MLton_jumpToSML", "Thread_returnToC", NULL};
   const HChar* underscore = VG_(strrchr)(symbol->name, '_');
   Bool is_numbered = underscore && VG_(isdigit)(underscore[1]);
   if (!mlton_layout.is_native)
      return is_numbered && text_starts_with(symbol->name, "Chunk_");
   return !symbol->is_typed && (is_numbered || text_is_among(symbol->name, ways_in_and_out));
}

// The user's files are linked before the runtime's, so a stub may have a name like these.
static Bool is_runtime(const Symbol* symbol)
{
   static const HChar* const core[] = {"GC_", "MLton_", "IntInf_", "Thread_returnToC", NULL};
   static const HChar* const basis[] = {"CommandLine_", "Date_",  "Debug_", "IEEEReal_", "Net",
                                        "OS_",          "Pack",   "Posix_", "Real32",    "Real64",
                                        "Socket_",      "Stdio_", "Time_",  "Word",      NULL};
   return has_prefix(symbol->name, core) ||
          (has_prefix(symbol->name, basis) && (symbol->is_private || symbol->address > perform_gc));
}

// A gate has the user's choice of name, and is known by what it calls.
static Bool is_gate(const Function* function)
{
   enum { LARGEST_GATE = 4096 };
   Addr bias = function->binary->bias;
   Range code = {function->linked.start + bias, function->linked.end + bias};
   return code.end - code.start <= LARGEST_GATE &&
          (machine_code_calls(code, start_runtime + bias) ||
           machine_code_calls(code, find_callback_thread + bias));
}

static MltonOrigin classify(const Function* function)
{
   if (function->binary != mlton_layout.runtime || !function->symbol)
      return MLTON_FOREIGN;
   return is_ml(function->symbol)        ? MLTON_ML
          : is_gate(function)            ? MLTON_GATE
          : is_runtime(function->symbol) ? MLTON_RUNTIME
                                         : MLTON_FOREIGN;
}

static void on_function(Function* function)
{
   MltonOrigin origin = *ARRAY_SLOT(MltonOrigin, origins, function->id) = classify(function);
   const HChar* file = binary_base_name(function->binary);
   if (origin == MLTON_ML && mlton_layout.is_native && function->position.line == 0)
      mlton_find_position(function);
   function->is_library = origin == MLTON_RUNTIME || function->glue != GLUE_NONE ||
                          text_starts_with(file, "libc.") || text_starts_with(file, "ld-linux");
}

Bool mlton_is_stub_call(const Edge* edge)
{
   return mlton_origin(edge->spot->function) == MLTON_ML && edge->is_entry &&
          edge->callee->glue == GLUE_NONE && mlton_origin(edge->callee) == MLTON_FOREIGN;
}

// Before it calls GC_collect, ML code saves its state in a block of its own. That is entry glue
// too.

static void begin_glue(void)
{
   stack_set_role(ROLE_ENTRY);
}

static void end_glue(const Edge* edge, const Registers* registers, const void* data)
{
   stack_set_role(ROLE_PROGRAM);
}

static IRSB* mark_glue(IRSB* in, Placement place)
{
   if (in->jumpkind != Ijk_Call || in->next->tag != Iex_Const ||
       in->next->Iex.Const.con->Ico.U64 != collect + mlton_layout.runtime->bias ||
       mlton_origin(place.function) != MLTON_ML)
      return in;
   Int first = 0;
   for (Int i = 0; i < in->stmts_used; i++)
      if (in->stmts[i]->tag == Ist_Exit)
         first = i + 1;
   while (first < in->stmts_used && in->stmts[first]->tag != Ist_IMark)
      first++;

   IRSB* out = deepCopyIRSBExceptStmts(in);
   for (Int i = 0; i < in->stmts_used; i++) {
      if (i == first) {
         ir_call(out, NULL, begin_glue, mkIRExprVec_0());
         rewrite_end_run(out, in->stmts[i]->Ist.IMark.addr);
      }
      addStmtToIRSB(out, in->stmts[i]);
   }
   return out;
}

// All that shows of a stack's growth is performGC copying one stack to another.
static Bool grows_stack(const Edge* edge, const Registers* registers)
{
   return is_at(edge->spot->function, perform_gc) && mlton_layout.is_known &&
          edge->role == edge->outer_role && mlton_is_stack_bottom(guest_argument(registers, 0)) &&
          mlton_is_stack_bottom(guest_argument(registers, 1));
}

// With the C generator, a gate is little but the loop that calls one chunk after another.
static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook glue = {"leave collector", HOOK_ROLE, NULL, end_glue};
   MltonOrigin callee = mlton_origin(edge->callee);
   if (grows_stack(edge, registers))
      edge->role = ROLE_STACK;
   else if (is_at(edge->callee, collect) && mlton_origin(edge->spot->function) == MLTON_ML)
      edge_add_hook(edge, &glue, NULL);
   else if (callee == MLTON_GATE)
      edge->role = mlton_layout.is_native ? ROLE_PROGRAM : ROLE_TRAMPOLINE;
   else if (edge->role == ROLE_TRAMPOLINE)
      edge->role = ROLE_PROGRAM;
   else if (edge->role == ROLE_PROGRAM && mlton_is_stub_call(edge))
      edge->role = ROLE_FOREIGN;
}

void mlton_code_init(void)
{
   mlton_layout.runtime->has_inner_labels = mlton_layout.is_native;
   collect = linked_address("GC_collect");
   perform_gc = linked_address("performGC");
   start_runtime = linked_address("MLton_init");
   find_callback_thread = linked_address("GC_getCallFromCHandlerThread");
   origins = NEW_ARRAY(MltonOrigin);
   rules_declare_measured(ROLE_FOREIGN);
   if (mlton_layout.is_known)
      rules_declare_measured(ROLE_STACK);
   if (!mlton_layout.is_native)
      rules_declare_measured(ROLE_TRAMPOLINE);
   functions_observe(STAGE_ORIGIN, on_function);
   edges_observe(STAGE_ORIGIN, on_edge);
   rewrite_add(mark_glue);
}
