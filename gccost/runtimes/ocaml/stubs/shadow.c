// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/shadow.h"

#include "arch/helper_calls.h"
#include "arch/shadow_registers.h"
#include "engine/translate/ir.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/stubs/calls.h"
#include "runtimes/ocaml/stubs/cells.h"

typedef struct {
   Bool is_wanted; // its provenance may reach a register, memory or an address
   IRExpr* shadow; // NULL for 0
} Temporary;

static Shadowing shadowing;
static XArray* temporaries; // Temporary, for those of the program's own block

Shadowing ocaml_shadowing(void)
{
   return shadowing;
}

static Temporary* temporary(IRTemp index)
{
   return ARRAY_SLOT(Temporary, temporaries, index);
}

static IRExpr* shadow_or_null(const IRExpr* atom)
{
   return atom->tag == Iex_RdTmp ? temporary(atom->Iex.RdTmp.tmp)->shadow : NULL;
}

static IRExpr* shadow_of(const IRSB* block, const IRExpr* atom)
{
   if (shadow_or_null(atom))
      return shadow_or_null(atom);
   return typeOfIRExpr(block->tyenv, atom) == Ity_V128 ? IRExpr_Const(IRConst_V128(0)) : ir_word(0);
}

// How many words a value has that may be pointers. Compilers move pairs in vector registers.
static UInt words_in(IRType type)
{
   return type == Ity_I64 ? 1 : type == Ity_V128 && shadowing == SHADOW_ALL ? 2 : 0;
}

static IRExpr* word_in(IRSB* block, IRExpr* atom, UInt index)
{
   if (typeOfIRExpr(block->tyenv, atom) != Ity_V128)
      return atom;
   return ir_assign(block, Ity_I64, IRExpr_Unop(index ? Iop_V128HIto64 : Iop_V128to64, atom));
}

ShadowedWord ocaml_shadowed_word(IRSB* block, IRExpr* atom, UInt index)
{
   IRExpr* shadow = shadow_or_null(atom);
   return (ShadowedWord){word_in(block, atom, index),
                         shadow ? word_in(block, shadow, index) : ir_word(0)};
}

static IRExpr* emit_table_slot(IRSB* block, const UChar* table, IRExpr* word, UInt shift)
{
   IRExpr* unmasked = ir_compute(block, Iop_Shr64, word, IRExpr_Const(IRConst_U8(shift)));
   IRExpr* mask = ir_load(block, ir_pointer(&stub_calls.mask));
   return ir_offset(block, ir_compute(block, Iop_And64, unmasked, mask), (UWord)table);
}

IRExpr* ocaml_emit_table_byte(IRSB* block, const UChar* table, IRExpr* word, UInt shift)
{
   IRExpr* slot = emit_table_slot(block, table, word, shift);
   IRExpr* byte = ir_assign(block, Ity_I8, IRExpr_Load(Iend_LE, Ity_I8, slot));
   return ir_assign(block, Ity_I64, IRExpr_Unop(Iop_8Uto64, byte));
}

Bool ocaml_is_on_stack_or_static(const IRSB* block, const IRExpr* address)
{
   Long offset;
   const IRExpr* base = ir_definition(block, ir_base(block, address, &offset));
   return base->tag == Iex_Const ||
          (base->tag == Iex_Get && base->Iex.Get.offset == OFFSET_STACK_POINTER);
}

static IRExpr* emit_may_be_pointer(IRSB* block, IRExpr* word)
{
   IRExpr* marks = ocaml_emit_table_byte(block, ocaml_value_pages, word, HEAP_PAGE_BITS);
   return ir_compare(block, Iop_CmpNE64, marks, ir_word(0));
}

static Bool is_followed(Int offset)
{
   RegisterClass kind = register_class(offset);
   return shadowing == SHADOW_ALL ? kind != REGISTER_OTHER : kind == REGISTER_SCRATCH;
}

// Whether the operation only aligns a pointer, or sets or clears flags in its low bits.
static Bool adjusts_low_bits(const IRExpr* value)
{
   enum { LOW = 4096 };
   IROp operation = value->Iex.Binop.op;
   const IRExpr* mask = value->Iex.Binop.arg2;
   if ((operation != Iop_And64 && operation != Iop_Or64) || mask->tag != Iex_Const)
      return False;
   ULong bits = mask->Iex.Const.con->Ico.U64;
   return (operation == Iop_And64 ? ~bits : bits) < LOW;
}

// Whether the result's provenance is that of the same operation on the operands'.
static Bool is_linear(IROp operation)
{
   switch (operation) {
   case Iop_Add64:
   case Iop_Sub64:
   case Iop_Add64x2:
   case Iop_Sub64x2:
   case Iop_64HLtoV128:
   case Iop_64UtoV128:
   case Iop_V128to64:
   case Iop_V128HIto64:
   case Iop_SetV128lo64:
   case Iop_ZeroHI64ofV128:
   case Iop_InterleaveLO64x2:
   case Iop_InterleaveHI64x2:
      return True;
   default:
      return False;
   }
}

// The atoms from which a value takes its provenance. Either may be NULL.
typedef struct {
   IRExpr *first, *second;
} Sources;

static Sources sources_of(IRExpr* value)
{
   switch (value->tag) {
   case Iex_RdTmp:
      return (Sources){value};
   case Iex_ITE:
      return (Sources){value->Iex.ITE.iftrue, value->Iex.ITE.iffalse};
   case Iex_Unop:
      return (Sources){is_linear(value->Iex.Unop.op) ? value->Iex.Unop.arg : NULL};
   case Iex_Binop:
      if (is_linear(value->Iex.Binop.op))
         return (Sources){value->Iex.Binop.arg1, value->Iex.Binop.arg2};
      return (Sources){adjusts_low_bits(value) ? value->Iex.Binop.arg1 : NULL};
   default:
      return (Sources){0};
   }
}

static void want(const IRExpr* atom)
{
   if (atom && atom->tag == Iex_RdTmp)
      temporary(atom->Iex.RdTmp.tmp)->is_wanted = True;
}

// VEX drops what is unused, but not a call of a helper, as for the address that `ret` loads.
static void find_wanted(const IRSB* block)
{
   for (Int i = block->stmts_used - 1; i >= 0; i--) {
      const IRStmt* statement = block->stmts[i];
      if (statement->tag == Ist_Put && is_followed(statement->Ist.Put.offset)) {
         want(statement->Ist.Put.data);
      } else if (statement->tag == Ist_Store) {
         want(statement->Ist.Store.addr);
         want(statement->Ist.Store.data);
      } else if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_Load) {
         want(statement->Ist.WrTmp.data->Iex.Load.addr);
      } else if (statement->tag == Ist_WrTmp && temporary(statement->Ist.WrTmp.tmp)->is_wanted) {
         Sources sources = sources_of(statement->Ist.WrTmp.data);
         want(sources.first);
         want(sources.second);
      }
   }
}

static IRExpr* emit_word_load(IRSB* block, IRExpr* address, IRExpr* word, IRExpr* of_address)
{
   IRExpr* guard = emit_may_be_pointer(block, word);
   IRExpr* found =
      helper_call_if(block, guard, ocaml_cells_load, mkIRExprVec_3(address, word, of_address));
   return ir_assign(block, Ity_I64, IRExpr_ITE(guard, found, ir_word(0)));
}

static IRExpr* emit_load(IRSB* block, IRExpr* address, IRExpr* loaded, IRType type)
{
   IRExpr* words[2] = {0};
   for (UInt i = 0; i < words_in(type); i++)
      words[i] = emit_word_load(block, ir_offset(block, address, i * sizeof(UWord)),
                                word_in(block, loaded, i), shadow_of(block, address));
   return words[1] ? ir_assign(block, type, IRExpr_Binop(Iop_64HLtoV128, words[1], words[0]))
                   : words[0];
}

// NULL for 0.
static IRExpr* emit_shadow(IRSB* block, IRTemp result, IRExpr* value)
{
   IRType type = typeOfIRTemp(block->tyenv, result);
   if (!temporary(result)->is_wanted || words_in(type) == 0)
      return NULL;
   if (value->tag == Iex_Get && is_followed(value->Iex.Get.offset))
      return ir_assign(block, type, IRExpr_Get(value->Iex.Get.offset + OFFSET_SHADOWS, type));
   if (value->tag == Iex_Load && shadowing == SHADOW_ALL)
      return emit_load(block, value->Iex.Load.addr, IRExpr_RdTmp(result), type);
   Sources sources = sources_of(value);
   if (!sources.first ||
       (!shadow_or_null(sources.first) && !(sources.second && shadow_or_null(sources.second))))
      return NULL;
   IRExpr* first = shadow_of(block, sources.first);
   if (value->tag == Iex_Unop)
      return ir_assign(block, type, IRExpr_Unop(value->Iex.Unop.op, first));
   if (!sources.second)
      return first;
   IRExpr* second = shadow_of(block, sources.second);
   return ir_assign(block, type,
                    value->tag == Iex_ITE ? IRExpr_ITE(value->Iex.ITE.cond, first, second)
                                          : IRExpr_Binop(value->Iex.Binop.op, first, second));
}

static void emit_put(IRSB* block, Int offset, const IRExpr* value)
{
   IRType type = typeOfIRExpr(block->tyenv, value);
   if (words_in(type) > 0) {
      addStmtToIRSB(block, IRStmt_Put(offset + OFFSET_SHADOWS, shadow_of(block, value)));
      return;
   }
   for (Int at = offset / 8 * 8; at < offset + sizeofIRType(type); at += 8)
      addStmtToIRSB(block, IRStmt_Put(at + OFFSET_SHADOWS, ir_word(0)));
}

static void emit_forgetting(IRSB* block, IRExpr* address, Int size)
{
   if (size < 8 || (shadowing == SHADOW_SCRATCH && ocaml_is_on_stack_or_static(block, address)))
      return;
   IRConst* zeros = size == 8 ? IRConst_U8(0) : size == 16 ? IRConst_U16(0) : IRConst_U32(0);
   ir_store(block, emit_table_slot(block, ocaml_cell_is_set, address, 3), IRExpr_Const(zeros));
}

static void emit_store(IRSB* block, const Instruction* instruction, IRExpr* address, IRExpr* value)
{
   IRType type = typeOfIRExpr(block->tyenv, value);
   if (shadowing != SHADOW_ALL || words_in(type) == 0) {
      emit_forgetting(block, address, sizeofIRType(type));
      return;
   }
   for (UInt i = 0; value->tag != Iex_Const && i < words_in(type); i++) {
      ShadowedWord stored = ocaml_shadowed_word(block, value, i);
      IRExpr* cell = ir_offset(block, address, i * sizeof(UWord));
      ir_call(block, emit_may_be_pointer(block, stored.word), ocaml_cells_store,
              mkIRExprVec_5(cell, stored.word, shadow_of(block, address), stored.provenance,
                            ir_pointer(instruction)));
   }
}

static void after_statement(IRSB* block, const Instruction* instruction, const IRStmt* statement)
{
   if (shadowing == SHADOW_NONE)
      return;
   if (statement->tag == Ist_WrTmp) {
      IRExpr* shadow = emit_shadow(block, statement->Ist.WrTmp.tmp, statement->Ist.WrTmp.data);
      temporary(statement->Ist.WrTmp.tmp)->shadow = shadow;
   } else if (statement->tag == Ist_Put && is_followed(statement->Ist.Put.offset)) {
      emit_put(block, statement->Ist.Put.offset, statement->Ist.Put.data);
   } else if (statement->tag == Ist_Store) {
      emit_store(block, instruction, statement->Ist.Store.addr, statement->Ist.Store.data);
   } else if (statement->tag == Ist_CAS) {
      emit_forgetting(block, statement->Ist.CAS.details->addr, sizeof(UWord));
   }
}

// As longjmp and swapcontext do: the callee-saved registers then hold another function's words.
static Bool leaves_for_another_frame(const IRSB* in)
{
   for (Int i = 0; i < in->stmts_used; i++) {
      const IRStmt* statement = in->stmts[i];
      if (statement->tag != Ist_Put || statement->Ist.Put.offset != OFFSET_STACK_POINTER)
         continue;
      Long offset;
      const IRExpr* base = ir_definition(in, ir_base(in, statement->Ist.Put.data, &offset));
      if (base->tag != Iex_Get || register_class(base->Iex.Get.offset) == REGISTER_SCRATCH)
         return True;
   }
   return False;
}

// The busiest parts of glibc's, which never touch a value.
static Bool is_allocator(const Function* function)
{
   return function->is_library &&
          (function_is_named(function, "malloc") || function_is_named(function, "free") ||
           function_is_named(function, "_int_malloc") || function_is_named(function, "_int_free"));
}

static void emit_clearing(IRSB* block, RegisterClass kind)
{
   for (Int at = OFFSET_GENERAL_REGISTERS; at < OFFSET_GENERAL_REGISTERS_END; at += 8)
      if (register_class(at) == kind)
         addStmtToIRSB(block, IRStmt_Put(at + OFFSET_SHADOWS, ir_word(0)));
}

static Shadowing shadowing_of(const Function* function)
{
   if (ocaml_origin(function) != ORIGIN_FOREIGN || ocaml_is_in_runtime(function) ||
       is_allocator(function))
      return SHADOW_NONE;
   // The dynamic linker's resolver keeps its arguments on the stack, as printf does.
   Bool is_resolver = function->glue == GLUE_JUMPS && !function->is_plt;
   Bool is_printf = function->name && VG_(strstr)(function->name, "printf");
   return function->is_library && !is_resolver && !is_printf ? SHADOW_SCRATCH : SHADOW_ALL;
}

static void before_block(IRSB* block, Placement place, const IRSB* in)
{
   shadowing = shadowing_of(place.function);
   array_clear(temporaries);
   if (shadowing != SHADOW_NONE)
      find_wanted(in);
   if (shadowing == SHADOW_SCRATCH && leaves_for_another_frame(in))
      emit_clearing(block, REGISTER_CALLEE_SAVED);
   if (in->jumpkind == Ijk_Ret && is_allocator(place.function))
      emit_clearing(block, REGISTER_SCRATCH);
}

void ocaml_shadow_init(void)
{
   static const Instrumenter instrumenter = {.before_block = before_block,
                                             .after_statement = after_statement};
   temporaries = NEW_ARRAY(Temporary);
   instrument_add(&instrumenter);
}
