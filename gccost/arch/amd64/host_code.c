// SPDX-License-Identifier: GPL-2.0-or-later
// In IR, a snippet is only a marker: a write of its input to a guest register that does not exist.
// VEX allocates registers as usual, and then hands over its instructions one at a time. Each marker
// is replaced by its steps, in the four registers that VEX keeps for itself, and uses only within
// one statement. What is rarely run goes after the block, so the usual path takes no jump.
#include "arch/host_code.h"

#include "arch/amd64/assembler.h"
#include "arch/amd64/returns.h"
#include "arch/amd64/trampolines.h"
#include "arch/registers.h"

#include "libvex.h"
#include "valgrind.h"

// The newest Valgrind whose choice of registers and instructions has been checked.
enum { NEWEST_KNOWN_MINOR = 27 };

// VEX puts at most 100 instructions in a block, and the core has room for 60,000 bytes.
enum { FIRST_MARKER = 1 << 30, MOST_MARKERS = 2048, CODE_SIZE = 1 << 16, LONGEST_PIECE = 1024 };

// A jump from the usual path to a rare one, and the jump back. These are offsets in their paths.
typedef struct {
   UInt after_jump, start, end, resume;
} Detour;

static Bool is_on;

// Of the block that is being translated.
static struct {
   const VexTranslateArgs* translation;
   IRJumpKind jump_kind;
   UInt n_snippets, n_placed, n_detours;
   Bool uses_vectors;
   Int profile_counter; // where the instruction is that --profile-flags adds
   Code usual, rare;
} block;
static Snippet snippets[MOST_MARKERS];
static Detour detours[CODE_SIZE / 6];
static UChar usual_path[CODE_SIZE + LONGEST_PIECE], rare_path[CODE_SIZE + LONGEST_PIECE];

Bool host_code_turn_on(void)
{
   is_on = __VALGRIND_MAJOR__ == 3 && __VALGRIND_MINOR__ <= NEWEST_KNOWN_MINOR;
   if (is_on)
      returns_init();
   return is_on;
}

void host_code_add(IRSB* out, IRExpr* input, const Snippet* snippet)
{
   tl_assert(block.n_snippets < MOST_MARKERS);
   addStmtToIRSB(out, IRStmt_Put(FIRST_MARKER + 8 * block.n_snippets,
                                 input ? input : IRExpr_Const(IRConst_U64(0))));
   VG_(memcpy)(&snippets[block.n_snippets++], snippet, offsetof(Snippet, steps[snippet->n_steps]));
}

static Bool has_vectors(const IRTypeEnv* temporaries)
{
   for (Int i = 0; i < temporaries->types_used; i++)
      if (temporaries->types[i] > Ity_I128)
         return True;
   return False;
}

// VEX loads a float by zeroing the register and then writing its low half. The processor stalls
// when the whole is next read, unless one write has made it.
static void join_float_loads(IRSB* trees)
{
   Int zeroed = -1;
   for (Int i = 0; i < trees->stmts_used; i++) {
      IRStmt* statement = trees->stmts[i];
      if (statement->tag == Ist_WrTmp ||
          (statement->tag == Ist_Put && statement->Ist.Put.offset >= FIRST_MARKER))
         continue;
      const IRExpr* value = statement->tag == Ist_Put ? statement->Ist.Put.data : NULL;
      Int offset = value ? statement->Ist.Put.offset : -1;
      if (value && offset == zeroed && typeOfIRExpr(trees->tyenv, value) == Ity_I64)
         trees->stmts[i] = IRStmt_Put(offset, IRExpr_Unop(Iop_64UtoV128, statement->Ist.Put.data));
      Bool zeroes = value && value->tag == Iex_Const && value->Iex.Const.con->tag == Ico_V128 &&
                    value->Iex.Const.con->Ico.V128 == 0;
      zeroed = zeroes ? offset : offset == OFFSET_INSTRUCTION_POINTER ? zeroed : -1;
   }
}

// Sees the block last, just before VEX chooses its instructions.
static IRSB* finish_ir(IRSB* trees)
{
   block.jump_kind = trees->jumpkind;
   block.uses_vectors = has_vectors(trees->tyenv);
   if (block.uses_vectors)
      join_float_loads(trees);
   return trees;
}

static void begin_detour(Condition condition)
{
   assemble_jump(&block.usual, condition);
   detours[block.n_detours] = (Detour){block.usual.next - usual_path, block.rare.next - rare_path};
}

static void end_detour(void)
{
   assemble_jump(&block.rare, IF_ANYTHING);
   detours[block.n_detours].end = block.rare.next - rare_path;
   detours[block.n_detours++].resume = block.usual.next - usual_path;
}

// The input is a register plus an offset: a constant has NO_BASE.
static void place_step(const Step* step, HostRegister input, Long input_offset)
{
   const HostRegister homes[N_SLOTS] = {NO_BASE, input, RAX, RCX, R11};
   static const Opcode opcodes[] = {[STEP_LOAD] = OPCODE_LOAD,
                                    [STEP_STORE] = OPCODE_STORE,
                                    [STEP_ADD] = OPCODE_ADD,
                                    [STEP_SUBTRACT] = OPCODE_SUBTRACT,
                                    [STEP_AND] = OPCODE_AND};
   Code* code = &block.usual;
   HostRegister slot = homes[step->slot], base = homes[step->sum.base];
   Long offset = step->sum.offset;
   tl_assert(step->slot != SLOT_INPUT && (step->sum.base != SLOT_INPUT || step->kind == STEP_SET));
   switch (step->kind) {
   case STEP_SET:
      assemble_sum(code, slot, base, offset + (step->sum.base == SLOT_INPUT ? input_offset : 0));
      break;
   case STEP_BITS:
      assemble_bits(code, slot, base, offset, step->amount);
      break;
   case STEP_INCREASE:
      assemble_memory_constant(code, CONSTANT_ADD, base, offset, step->amount);
      break;
   case STEP_IF_ABOVE:
      assemble_constant(code, CONSTANT_COMPARE, slot, step->amount);
      begin_detour(IF_ABOVE);
      break;
   case STEP_IF_BELOW:
   case STEP_IF_DIFFERS:
      assemble_memory_constant(code, CONSTANT_COMPARE, base, offset, step->amount);
      begin_detour(step->kind == STEP_IF_BELOW ? IF_LESS : IF_DIFFERENT);
      break;
   default:
      assemble_memory(code, opcodes[step->kind], slot, base, offset);
   }
}

static void place_snippet(UInt index, HostRegister input, Long input_offset)
{
   const Snippet* snippet = &snippets[index];
   block.n_placed = index + 1;
   for (UInt i = 0; i < snippet->n_steps; i++)
      place_step(&snippet->steps[i], input, input_offset);
   if (!snippet->call.helper)
      return;
   if (block.uses_vectors)
      assemble_call_through(&block.rare, &trampoline_save_vectors);
   assemble_sum(&block.rare, RAX, input, input_offset + snippet->call.offset);
   assemble_sum(&block.rare, RDX, NO_BASE, snippet->call.argument);
   assemble_call_through(&block.rare, trampoline_to(snippet->call.helper));
   if (block.uses_vectors)
      assemble_call_through(&block.rare, &trampoline_restore_vectors);
   end_detour();
}

static Int int_at(const UChar* bytes)
{
   Int value;
   __builtin_memcpy(&value, bytes, sizeof value);
   return value;
}

// The first three bytes of VEX's instructions, in the order of a little-endian number.
enum {
   STORE_CONSTANT = 0x85c748, // movq $CONSTANT, OFFSET(%rbp)
   STORE_REGISTER = 0x858948, // movq %rax, OFFSET(%rbp)
   STORED_REGISTER = 0x380004,
   SET_R11 = 0xc3c749,   // movq $CONSTANT, %r11
   STORE_R11 = 0x9d894c, // movq %r11, OFFSET(%rbp)
   CALL_R11 = 0xd3ff41,
   JUMP_R11 = 0xe3ff41,
};

static UInt three_bytes(const UChar* bytes)
{
   return int_at(bytes) & 0xffffff;
}

// The register of a `movq %REGISTER, OFFSET(%rbp)`, or NO_BASE for any other instruction.
static HostRegister stored_register(const UChar* bytes)
{
   return (three_bytes(bytes) & ~STORED_REGISTER) == STORE_REGISTER
             ? (bytes[0] & 4) << 1 | (bytes[2] >> 3 & 7)
             : NO_BASE;
}

static Bool replace_marker(const UChar* bytes, UInt size)
{
   Bool has_constant = size == 11 && three_bytes(bytes) == STORE_CONSTANT;
   if (!(has_constant || (size == 7 && stored_register(bytes) != NO_BASE)) ||
       int_at(bytes + 3) < FIRST_MARKER)
      return False;
   place_snippet((int_at(bytes + 3) - FIRST_MARKER) / 8, stored_register(bytes),
                 has_constant ? int_at(bytes + 7) : 0);
   return True;
}

// VEX calls through R11, which may hold the clock.
static void copy_call(Code* code, const UChar* bytes, UInt size)
{
   static Long saved_clock;
   Bool keeps_clock = block.n_placed < block.n_snippets;
   if (keeps_clock)
      assemble_memory(code, OPCODE_STORE, R11, NO_BASE, (Long)&saved_clock);
   assemble_bytes(code, bytes, size);
   if (keeps_clock)
      assemble_memory(code, OPCODE_LOAD, R11, NO_BASE, (Long)&saved_clock);
}

static Bool may_call(const UChar* bytes, UInt size)
{
   for (UInt i = 7; i + 3 <= size; i++)
      if (three_bytes(bytes + i) == CALL_R11)
         return True;
   return False;
}

// To VEX, a call is one instruction, and so is a jump out of the block. A jump first sets the
// guest's instruction pointer. One to a known block ends in bytes that the core patches, and any
// other goes to Valgrind's look-up. A condition is a short jump over the rest.
static void place_instruction(const UChar* bytes, UInt size)
{
   enum { CALL_SIZE = 10, STORE_SIZE = 7, JUMP_SIZE = 14 + CHAINED_JUMP_SIZE, SAVING = 3 };
   UInt skip = (bytes[0] & 0xf0) == 0x70 && bytes[1] == size - 2 ? 2 : 0;
   const UChar* rest = bytes + skip;
   Bool is_direct = size - skip == JUMP_SIZE && three_bytes(rest) == SET_R11 &&
                    three_bytes(rest + 7) == STORE_R11;
   Bool is_indirect = size == STORE_SIZE + CALL_SIZE && stored_register(bytes) != NO_BASE &&
                      three_bytes(bytes + size - 3) == JUMP_R11;
   IRJumpKind kind = skip ? Ijk_Boring : block.jump_kind;
   if (kind == Ijk_Call && (is_direct || is_indirect))
      returns_place_call(&block.usual, block.translation);
   if (kind == Ijk_Ret && is_indirect) {
      assemble_bytes(&block.usual, bytes, STORE_SIZE);
      returns_place_return(&block.usual, stored_register(bytes));
   } else if (is_direct) {
      assemble_bytes(&block.usual, (UChar[]){bytes[0], JUMP_SIZE - SAVING}, skip);
      assemble_store_constant(&block.usual, RBP, int_at(rest + 10), int_at(rest + 3));
      assemble_bytes(&block.usual, bytes + size - CHAINED_JUMP_SIZE, CHAINED_JUMP_SIZE);
   } else if (skip && size - skip == CALL_SIZE && three_bytes(rest + 7) == CALL_R11) {
      begin_detour((bytes[0] & 0xf) ^ 1);
      copy_call(&block.rare, rest, CALL_SIZE);
      end_detour();
   } else if (may_call(bytes, size)) {
      copy_call(&block.usual, bytes, size);
   } else if (!replace_marker(bytes, size)) {
      assemble_bytes(&block.usual, bytes, size);
   }
}

static Int code_size(void)
{
   return (block.usual.next - usual_path) + (block.rare.next - rare_path);
}

typedef Int Emitter(Bool* is_profile_counter, UChar* bytes, Int room, const void* instruction,
                    Bool is_64_bit, VexEndness endness, const void* chain_to_slow_entry,
                    const void* chain_to_fast_entry, const void* indirect, const void* assisted);
Emitter __real_emit_AMD64Instr, __wrap_emit_AMD64Instr;

// Keeps the instruction, and tells VEX that it takes no space.
Int __wrap_emit_AMD64Instr(Bool* is_profile_counter, UChar* bytes, Int room,
                           const void* instruction, Bool is_64_bit, VexEndness endness,
                           const void* chain_to_slow_entry, const void* chain_to_fast_entry,
                           const void* indirect, const void* assisted)
{
   Int size =
      __real_emit_AMD64Instr(is_profile_counter, bytes, room, instruction, is_64_bit, endness,
                             chain_to_slow_entry, chain_to_fast_entry, indirect, assisted);
   if (!is_on)
      return size;
   if (*is_profile_counter)
      block.profile_counter = block.usual.next - usual_path;
   tl_assert(code_size() < CODE_SIZE);
   place_instruction(bytes, size);
   return 0;
}

__typeof__(LibVEX_Translate) __real_LibVEX_Translate, __wrap_LibVEX_Translate;

VexTranslateResult __wrap_LibVEX_Translate(VexTranslateArgs* arguments)
{
   block = (__typeof__(block)){arguments, .profile_counter = -1, .usual = {usual_path},
                               .rare = {rare_path}};
   if (is_on)
      arguments->finaltidy = finish_ir;
   VexTranslateResult result = __real_LibVEX_Translate(arguments);
   if (!is_on || result.status != VexTransOK)
      return result;
   tl_assert(code_size() <= arguments->host_bytes_size);
   UChar *usual = arguments->host_bytes, *rare = usual + (block.usual.next - usual_path);
   VG_(memcpy)(usual, usual_path, rare - usual);
   VG_(memcpy)(rare, rare_path, block.rare.next - rare_path);
   for (const Detour* detour = detours; detour != detours + block.n_detours; detour++) {
      assembler_aim(usual + detour->after_jump, rare + detour->start);
      assembler_aim(rare + detour->end, usual + detour->resume);
   }
   *arguments->host_bytes_used = code_size();
   result.offs_profInc = block.profile_counter;
   return result;
}
