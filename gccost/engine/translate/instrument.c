// SPDX-License-Identifier: GPL-2.0-or-later
// A block is cut into runs at each exit, and where it falls into another function. A run gets one
// increment of its counter and of the running ticks; a transfer gets a helper.
#include "engine/translate/instrument.h"

#include "arch/pruning.h"
#include "base/speedups.h"
#include "engine/cache/accesses.h"
#include "engine/cache/fetches.h"
#include "engine/cache/lookup.h"
#include "engine/costs/switches.h"
#include "engine/stacks/frames.h"
#include "engine/stacks/transfer.h"
#include "engine/stacks/turns.h"
#include "engine/translate/attempts.h"
#include "engine/translate/ir.h"
#include "engine/translate/rewrite.h"

#include "pub_tool_machine.h"
#include "pub_tool_options.h"

typedef struct {
   const IRSB* in;
   const Access* accesses; // by statement of `in`
   IRSB* out;
   Placement place;
   Instruction* instruction; // the latest, or NULL
   UInt n_instructions;
} Translation;

// VEX has fixed room for a translation, and stops the program if that runs out. It limits only the
// number of instructions, but one may make dozens of accesses, as a masked move or `fxsave` does,
// and each gets code of its own. So a block ends once it has this many statements and steps.
enum { FULL_BLOCK = 1500 };

static Bool simulates_caches;
static ULong* block_counter;
static Instrumenter instrumenters[16];
static UInt n_instrumenters;
static XArray* outline; // Instruction: the run being measured

// Those that have that function.
#define FOR_EACH_INSTRUMENTER(each, function)                                                      \
   for (const Instrumenter* each = instrumenters; each != instrumenters + n_instrumenters; each++) \
      if (each->function)

void instrument_configure_vex(void)
{
   VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdSpAtMemAccess;
   VG_(clo_px_file_backed) = VexRegUpdSpAtMemAccess;
}

void instrument_init(Bool with_caches)
{
   // Following jumps would hide calls, and leave stale registers for hooks to read.
   VG_(clo_vex_control).guest_chase = False;
   VG_(clo_vex_control).iropt_unroll_thresh = 0;
   simulates_caches = with_caches;
   outline = NEW_ARRAY(Instruction);
}

void instrument_add(const Instrumenter* instrumenter)
{
   tl_assert(n_instrumenters < COUNT_OF(instrumenters));
   instrumenters[n_instrumenters++] = *instrumenter;
}

void instrument_count_blocks(ULong* counter)
{
   block_counter = counter;
}

static UInt size_of(const IRSB* block, const IRExpr* value)
{
   return sizeofIRType(typeOfIRExpr(block->tyenv, value));
}

// Has size 0 if the statement does not touch memory.
static Access access_of(const IRSB* block, const IRStmt* statement)
{
   switch (statement->tag) {
   case Ist_WrTmp: {
      const IRExpr* value = statement->Ist.WrTmp.data;
      if (value->tag != Iex_Load)
         break;
      return (Access){value->Iex.Load.addr, NULL, sizeofIRType(value->Iex.Load.ty), False};
   }
   case Ist_Store:
      return (Access){statement->Ist.Store.addr, NULL, size_of(block, statement->Ist.Store.data),
                      True, statement->Ist.Store.data};
   case Ist_LoadG: {
      const IRLoadG* load = statement->Ist.LoadG.details;
      IRType widened, loaded;
      typeOfIRLoadGOp(load->cvt, &widened, &loaded);
      return (Access){load->addr, load->guard, sizeofIRType(loaded), False};
   }
   case Ist_StoreG: {
      const IRStoreG* store = statement->Ist.StoreG.details;
      return (Access){store->addr, store->guard, size_of(block, store->data), True};
   }
   case Ist_CAS: {
      const IRCAS* swap = statement->Ist.CAS.details;
      return (Access){swap->addr, NULL, size_of(block, swap->dataLo) * (swap->dataHi ? 2 : 1),
                      True};
   }
   case Ist_Dirty: {
      const IRDirty* call = statement->Ist.Dirty.details;
      if (call->mFx == Ifx_None)
         break;
      return (Access){call->mAddr, NULL, call->mSize, call->mFx != Ifx_Read};
   }
   default:
      break;
   }
   return (Access){0};
}

// Each statement's access, in memory that lasts as long as the block. A read that its instruction
// goes on to overwrite is part of that write.
static const Access* find_accesses(const IRSB* block)
{
   Access *accesses = LibVEX_Alloc(block->stmts_used * sizeof(Access)), *read = NULL;
   for (Int i = 0; i < block->stmts_used; i++) {
      const IRStmt* statement = block->stmts[i];
      Access* access = &accesses[i];
      *access = access_of(block, statement);
      if (read && statement->tag == Ist_Store && access->size == read->size &&
          eqIRAtom(access->address, read->address))
         read->size = 0;
      if (access->size > 0 || statement->tag == Ist_IMark || statement->tag == Ist_Exit)
         read = access->size > 0 && !access->is_write && !access->guard ? access : NULL;
   }
   return accesses;
}

static Bool is_inside(const Translation* translation, Addr address)
{
   return range_contains(translation->place.range, address);
}

static Instruction* outline_instruction(Addr address, UInt size, UShort fetches)
{
   Instruction instruction = {.address = address, .size = (UChar)size, .ticks = {fetches}};
   return VG_(indexXA)(outline, VG_(addToXA)(outline, &instruction));
}

// Outlines the run that starts at statement `start`, and returns where it ends. A run that starts
// after an exit may hold the rest of an instruction, as with `rep movs`.
static Int measure_run(const Translation* translation, Int start)
{
   const IRSB* in = translation->in;
   Instruction* current = NULL;
   array_clear(outline);
   for (Int i = start; i < in->stmts_used; i++) {
      const IRStmt* statement = in->stmts[i];
      if (statement->tag == Ist_Exit)
         return i + 1;
      if (statement->tag == Ist_IMark) {
         if (i > start && !is_inside(translation, statement->Ist.IMark.addr))
            return i;
         // An instruction that cannot be decoded has length 0.
         current =
            outline_instruction(statement->Ist.IMark.addr, VG_MAX(statement->Ist.IMark.len, 1), 1);
         continue;
      }
      const Access* access = &translation->accesses[i];
      if (access->size == 0)
         continue;
      if (!current)
         current = outline_instruction(translation->instruction->address,
                                       translation->instruction->size, 0);
      if (simulates_caches && !access->guard)
         current->ticks[access->is_write ? EVENT_DW : EVENT_DR]++;
   }
   return in->stmts_used;
}

static UWord ticks_in(const Run* run, Event tick)
{
   UWord amount = 0;
   for (UInt i = 0; i < run->n_instructions; i++)
      amount += run->instructions[i].ticks[tick];
   return amount;
}

// Adds the amount to a word, if counters.counting is as `if_counting` says.
static void add_if(Bool if_counting, Sum word, UWord amount)
{
   Sum counting = sum_of_pointer(&counters.counting);
   if (!if_counting)
      snippet_step(STEP_SET, SLOT_B, (Sum){SLOT_ZERO, -1});
   snippet_step(if_counting ? STEP_LOAD : STEP_SUBTRACT, SLOT_B, counting);
   snippet_bits(SLOT_B, SLOT_B, 0, amount);
   snippet_step(STEP_ADD, SLOT_B, word);
   snippet_step(STEP_STORE, SLOT_B, word);
}

static void add_to_counter(Slot array, UInt index, UWord amount)
{
   Sum word = {array, index * sizeof(ULong)};
   if (amount > 0 && switches.may_toggle)
      add_if(True, word, amount);
   else if (amount > 0)
      snippet_increase(word, amount);
}

// Also sets the snippets' clock, for the caches.
static void emit_count(IRSB* out, const Run* run)
{
   Sum uncounted = sum_of_pointer(&counters.uncounted_instructions);
   UWord instructions = ticks_in(run, EVENT_IR);
   if (!switches.is_instrumenting) {
      snippet_increase(uncounted, instructions);
      snippet_emit(out, NULL);
      return;
   }
   snippet_step(STEP_LOAD, SLOT_A, sum_of_pointer(&counters.plane));
   if (simulates_caches) {
      snippet_step(STEP_LOAD, SLOT_CLOCK, (Sum){SLOT_TICKS, EVENT_IR * sizeof(ULong)});
      if (switches.may_toggle)
         snippet_step(STEP_ADD, SLOT_CLOCK, uncounted);
      lookup_begin_run(instructions);
   }
   add_to_counter(SLOT_A, run->slot, 1);
   for (Event tick = 0; tick < N_TICKS; tick++)
      add_to_counter(SLOT_TICKS, tick, ticks_in(run, tick));
   if (switches.may_toggle)
      add_if(False, uncounted, instructions);
   snippet_emit(out, NULL);
}

// A PLT's first entry pushes a word and jumps to the dynamic linker. Other entries only jump.
static Bool enters_resolver(const Translation* translation)
{
   Bool pushes = False;
   for (Int i = 0; translation->place.function->is_plt && i < translation->in->stmts_used; i++)
      pushes |= translation->in->stmts[i]->tag == Ist_Store;
   return pushes;
}

static void emit_transfer(const Translation* translation, IRJumpKind kind, IRExpr* target,
                          IRExpr* guard)
{
   const Function* function = translation->place.function;
   const TransferHelpers* helpers = transfer_helpers(function, simulates_caches);
   Bool is_direct = target->tag == Iex_Const;
   Addr address = is_direct ? target->Iex.Const.con->Ico.U64 : 0;
   Bool stays = is_direct && is_inside(translation, address);

   TransferHelper helper;
   if (kind == Ijk_Ret) {
      helper = helpers->return_;
   } else if (kind == Ijk_Call || kind == Ijk_NoRedir) {
      // A call to a label in the same function only pushes an address, such as a handler's.
      if (stays && function->symbol && address != translation->place.range.start)
         return;
      helper = helpers->call;
   } else if (kind != Ijk_Boring || stays) {
      return;
   } else if (is_direct) {
      helper = helpers->jump;
   } else {
      helper = enters_resolver(translation) ? transfer_to_resolver : helpers->indirect_jump;
      if (!guard && transfer_is_likely_switch(translation->place))
         guard = transfer_emit_leaves(translation->out, translation->place, target);
   }

   Spot* spot = kind == Ijk_Ret && !function->switches_stack
                   ? NULL
                   : code_spot(translation->place, translation->instruction->address,
                               translation->instruction->size);
   DirectHelper shortcut = is_direct ? transfer_shortcut(helper) : NULL;
   Edge* edge = shortcut ? edge_reserve(spot, address) : NULL;
   ir_call(translation->out, guard, edge ? (void*)shortcut : (void*)helper,
           mkIRExprVec_3(IRExpr_GSPTR(), edge ? ir_pointer(edge) : ir_pointer(spot), target));
}

static void emit_instruction(Translation* translation, Instruction* instruction)
{
   if (simulates_caches && switches.is_instrumenting)
      fetches_emit(translation->out, instruction, translation->instruction);
   translation->instruction = instruction;
   translation->n_instructions++;
   FOR_EACH_INSTRUMENTER (instrumenter, before_instruction)
      instrumenter->before_instruction(translation->out, translation->place, instruction);
}

static void emit_access(const Translation* translation, const Access* access)
{
   if (simulates_caches && switches.is_instrumenting)
      accesses_emit_next(translation->out);
   FOR_EACH_INSTRUMENTER (instrumenter, before_access)
      instrumenter->before_access(translation->out, translation->place, translation->instruction,
                                  access);
}

// `next` is the instruction of the first mark from `start` on.
static void plan_accesses(const Translation* translation, Instruction* next, Int start, Int end)
{
   Instruction* current = translation->instruction;
   IRSB before = *translation->in; // so that a search for a definition starts near it
   accesses_begin_run();
   for (Int i = start; i < end; i++) {
      before.stmts_used = i;
      if (before.stmts[i]->tag == Ist_IMark)
         current = next++;
      else if (translation->accesses[i].size > 0)
         accesses_plan(&before, current, &translation->accesses[i]);
   }
}

static Bool is_full(const Translation* translation)
{
   return translation->out->stmts_used + snippets_steps_outside_ir() >= FULL_BLOCK;
}

// Returns False if there was no room for one of its instructions.
static Bool emit_run(Translation* translation, Int start, Int end)
{
   Instruction* next = NULL;
   if (VG_(sizeXA)(outline) > 0) {
      Run* run =
         code_run(translation->place.function, array_begin(outline), (UInt)VG_(sizeXA)(outline));
      emit_count(translation->out, run);
      next = run->instructions;
      if (next->ticks[EVENT_IR] == 0)
         translation->instruction = next++;
      if (simulates_caches && switches.is_instrumenting)
         plan_accesses(translation, next, start, end);
   }
   for (Int i = start; i < end; i++) {
      IRStmt* statement = translation->in->stmts[i];
      if (statement->tag == Ist_IMark && translation->instruction && is_full(translation))
         return False;
      if (translation->accesses[i].size > 0)
         emit_access(translation, &translation->accesses[i]);
      if (statement->tag == Ist_Exit)
         emit_transfer(translation, statement->Ist.Exit.jk, IRExpr_Const(statement->Ist.Exit.dst),
                       statement->Ist.Exit.guard);
      addStmtToIRSB(translation->out, statement);
      if (statement->tag == Ist_IMark)
         emit_instruction(translation, next++);
      FOR_EACH_INSTRUMENTER (instrumenter, after_statement)
         instrumenter->after_statement(translation->out, translation->instruction, statement);
   }
   return True;
}

IRSB* instrument_block(VgCallbackClosure* closure, IRSB* in, const VexGuestLayout* layout,
                       const VexGuestExtents* extents, const VexArchInfo* host, IRType guest_word,
                       IRType host_word)
{
   speedups_note_tidy_block(NULL);
   Addr last_byte = extents->base[0] + VG_MAX(extents->len[0], 1) - 1;
   prune_block(in, !function_at(last_byte).function->passes_no_flags);
   const IRSB* original = in;
   in = rewrite_block(in);
   Translation translation = {in, find_accesses(in), deepCopyIRSBExceptStmts(in)};
   snippets_begin_block();
   Int start = 0;
   for (; start < in->stmts_used && in->stmts[start]->tag != Ist_IMark; start++)
      addStmtToIRSB(translation.out, in->stmts[start]); // Valgrind's own preamble
   if (block_counter && switches.is_instrumenting)
      ir_add_to_word(translation.out, ir_pointer(block_counter), 0, ir_word(1));

   while (start < in->stmts_used) {
      const IRStmt* first = in->stmts[start];
      if (first->tag == Ist_IMark && !is_inside(&translation, first->Ist.IMark.addr)) {
         if (translation.instruction)
            emit_transfer(&translation, Ijk_Boring, ir_word(first->Ist.IMark.addr), NULL);
         translation.place = function_at(first->Ist.IMark.addr);
         FOR_EACH_INSTRUMENTER (instrumenter, before_block)
            if (!translation.instruction)
               instrumenter->before_block(translation.out, translation.place, in);
         if (!translation.instruction)
            turns_emit_start(translation.out, translation.place, first->Ist.IMark.addr);
         if (!translation.instruction && translation.place.function->switches_stack)
            ir_call(translation.out, NULL, frames_reenter,
                    mkIRExprVec_3(IRExpr_GSPTR(), ir_pointer(translation.place.function),
                                  ir_word(first->Ist.IMark.addr)));
      }
      Int end = measure_run(&translation, start);
      if (!emit_run(&translation, start, end))
         return attempt_shorter_block(in, translation.n_instructions);
      start = end;
   }
   if (translation.instruction) {
      FOR_EACH_INSTRUMENTER (instrumenter, after_block)
         instrumenter->after_block(translation.out, translation.instruction, in->jumpkind);
      emit_transfer(&translation, in->jumpkind, in->next, NULL);
      turns_emit_end(translation.out, translation.place, translation.instruction->address,
                     in->jumpkind);
   }
   // With no more IR than a transfer's helper needs, there is nothing new to optimise.
   Bool has_little_ir = translation.out->tyenv->types_used <= in->tyenv->types_used + 2;
   if (in == original && has_little_ir)
      speedups_note_tidy_block(translation.out);
   return translation.out;
}
