// SPDX-License-Identifier: GPL-2.0-or-later
// In IR, a snippet is only a *marker*: a write of its input to a guest register that does not
// exist. VEX allocates registers as usual, and then encodes its instructions one at a time. The
// linker sends each through here (--wrap), where it is recognised by its bytes. A marker is
// replaced by its snippet, calls and jumps are improved, and the rest is copied.
#include "arch/host_code.h"

#include "arch/amd64/exits.h"
#include "arch/amd64/float_loads.h"
#include "arch/amd64/near_ticks.h"
#include "arch/amd64/partial_writes.h"
#include "arch/amd64/paths.h"
#include "arch/amd64/returns.h"
#include "arch/amd64/snippet_code.h"
#include "arch/pruning.h"

#include "valgrind.h"

// The newest Valgrind whose choice of registers and instructions has been checked.
enum { NEWEST_KNOWN_MINOR = 27 };

// A marker's offset among the guest's registers gives its snippet's number. A block is full
// (instrument.c) well before it has the most.
enum { FIRST_MARKER = 1 << 30, MARKER_SIZE = 8, MOST_MARKERS = 2048 };

static Bool is_on;

// Of the block that is being translated.
static struct {
   const VexTranslateArgs* translation;
   IRJumpKind jump_kind;
   UInt n_snippets, n_placed;
   Bool uses_vectors, may_fault;
   Int profile_counter; // where the instruction is that --profile-flags adds, or -1
} block;
static Snippet snippets[MOST_MARKERS];

Bool host_code_turn_on(TickPlace ticks)
{
   is_on = __VALGRIND_MAJOR__ == 3 && __VALGRIND_MINOR__ <= NEWEST_KNOWN_MINOR;
   if (is_on) {
      exits_turn_on();
      returns_init();
      near_ticks_turn_on(ticks);
   }
   return is_on;
}

void host_code_before_signal(void)
{
   near_ticks_put_away();
}

void host_code_add(IRSB* out, IRExpr* input, const Snippet* snippet)
{
   tl_assert(block.n_snippets < MOST_MARKERS);
   addStmtToIRSB(out, IRStmt_Put(FIRST_MARKER + MARKER_SIZE * block.n_snippets,
                                 input ? input : IRExpr_Const(IRConst_U64(0))));
   VG_(memcpy)(&snippets[block.n_snippets++], snippet, offsetof(Snippet, steps[snippet->n_steps]));
}

// The types after the integers are floats and vectors, which share the vector registers.
static Bool has_vectors(const IRTypeEnv* temporaries)
{
   for (Int i = 0; i < temporaries->types_used; i++)
      if (temporaries->types[i] > Ity_I128)
         return True;
   return False;
}

// Sees the block once it is instrumented, while its statements are still flat.
static IRSB* inspect_ir(void* closure, IRSB* flat, const VexGuestLayout* layout,
                        const VexGuestExtents* extents, const VexArchInfo* host, IRType guest_word,
                        IRType host_word)
{
   block.may_fault = block_may_fault_at_start(flat);
   return flat;
}

// Sees the block last, just before VEX chooses its instructions.
static IRSB* finish_ir(IRSB* trees)
{
   block.jump_kind = trees->jumpkind;
   block.uses_vectors = has_vectors(trees->tyenv);
   if (block.uses_vectors)
      float_loads_join(trees);
   partial_writes_widen(trees);
   return trees;
}

// The first three bytes of some of VEX's instructions, as a little-endian number. An offset and a
// constant follow, if the instruction has them, in four bytes each. RBP holds the guest's
// registers.
enum {
   STORE_CONSTANT = 0x85c748, // movq $CONSTANT, OFFSET(%rbp)
   STORE_RAX = 0x858948,      // movq %rax, OFFSET(%rbp)
   STORE_R11 = 0x9d894c,      // movq %r11, OFFSET(%rbp)
   SET_R11 = 0xc3c749,        // movq $CONSTANT, %r11
   CALL_R11 = 0xd3ff41,       // call *%r11
   JUMP_R11 = 0xe3ff41,       // jmp *%r11
};

enum { OPCODE_SIZE = 3, STORE_SIZE = OPCODE_SIZE + 4, SET_SIZE = OPCODE_SIZE + 4 };

static Int int_at(const UChar* bytes)
{
   Int value;
   __builtin_memcpy(&value, bytes, sizeof value);
   return value;
}

static Long word_at(const UChar* bytes)
{
   return (UInt)int_at(bytes) | (ULong)int_at(bytes + 4) << 32;
}

static UInt opcode_at(const UChar* bytes)
{
   return int_at(bytes) & 0xffffff;
}

// The register of a `movq %REGISTER, OFFSET(%rbp)`, or NO_BASE for any other instruction.
static HostRegister stored_register(const UChar* bytes)
{
   enum { REGISTER_BITS = 0x380004 }; // one in the first byte, and three in the third
   return (opcode_at(bytes) & ~REGISTER_BITS) == STORE_RAX
             ? (bytes[0] & 4) << 1 | (bytes[2] >> 3 & 7)
             : NO_BASE;
}

// Each function whose name starts with try_ places the instruction if it is of its kind.

static Bool try_marker(const UChar* bytes, UInt size)
{
   Bool has_constant = size == STORE_SIZE + 4 && opcode_at(bytes) == STORE_CONSTANT;
   Bool is_store = has_constant || (size == STORE_SIZE && stored_register(bytes) != NO_BASE);
   if (!is_store || int_at(bytes + OPCODE_SIZE) < FIRST_MARKER)
      return False;
   UInt index = (int_at(bytes + OPCODE_SIZE) - FIRST_MARKER) / MARKER_SIZE;
   SnippetInput input = {stored_register(bytes), has_constant ? int_at(bytes + STORE_SIZE) : 0};
   snippet_code_place(&snippets[index], input, block.uses_vectors);
   block.n_placed = index + 1;
   return True;
}

// To VEX, a whole jump out of the block is one instruction, and so is a call of a helper. One with
// a condition starts with a short jump over the rest. Returns that jump's size, or 0.
static UInt guard_size(const UChar* bytes, UInt size)
{
   return (bytes[0] & 0xf0) == 0x70 && bytes[1] == size - 2 ? 2 : 0;
}

static Condition skips_if(const UChar* guard)
{
   return guard[0] & 0xf;
}

// A jump to a known address sets R11 to that, stores it in the guest's instruction pointer, and
// ends in bytes that call the core to chain it. No other instruction has those.
static Bool try_direct_jump(const UChar* bytes, UInt size)
{
   enum { WIDE_OPCODE_SIZE = 2 };
   const UChar* chained = bytes + size - CHAINED_JUMP_SIZE;
   const void* chainer = size > CHAINED_JUMP_SIZE + STORE_SIZE
                            ? (const void*)word_at(chained + WIDE_OPCODE_SIZE)
                            : NULL;
   if (!chainer || (chainer != block.translation->disp_cp_chain_me_to_slowEP &&
                    chainer != block.translation->disp_cp_chain_me_to_fastEP))
      return False;
   UInt guard = guard_size(bytes, size);
   const UChar* set = bytes + guard;
   tl_assert(opcode_at(chained - STORE_SIZE) == STORE_R11);
   if (!guard && block.jump_kind == Ijk_Call)
      returns_place_call(block.translation);
   exits_place_jump(guard ? skips_if(bytes) ^ 1 : IF_ANYTHING,
                    opcode_at(set) == SET_R11 ? int_at(set + OPCODE_SIZE)
                                              : word_at(set + WIDE_OPCODE_SIZE),
                    chainer);
   return True;
}

// VEX takes ten bytes for any constant above a million, and seven for some below.
static Bool try_constant(const UChar* bytes, UInt size)
{
   Bool is_wide = size == 10 && (bytes[1] & 0xf8) == 0xb8;
   Bool is_signed = size == SET_SIZE && bytes[1] == 0xc7 && (bytes[2] & 0xf8) == 0xc0 &&
                    int_at(bytes + OPCODE_SIZE) >= 0;
   if ((bytes[0] & 0xfe) != 0x48 || !(is_wide || is_signed))
      return False;
   assemble_sum(&usual_path, (bytes[0] & 1) << 3 | (bytes[is_wide ? 1 : 2] & 7), NO_BASE,
                is_wide ? word_at(bytes + 2) : int_at(bytes + OPCODE_SIZE));
   return True;
}

// It stores a register in the guest's instruction pointer, and goes to Valgrind's look-up.
static Bool try_indirect_jump(const UChar* bytes, UInt size)
{
   if (size != STORE_SIZE + SET_SIZE + OPCODE_SIZE || stored_register(bytes) == NO_BASE ||
       opcode_at(bytes + STORE_SIZE + SET_SIZE) != JUMP_R11)
      return False;
   if (block.jump_kind == Ijk_Call)
      returns_place_call(block.translation);
   if (block.jump_kind == Ijk_Ret) {
      returns_place_return(&usual_path, stored_register(bytes));
   } else {
      assemble_bytes(&usual_path, bytes, size);
   }
   return True;
}

// VEX calls through the clock's register, and a helper may overwrite it too.
static void copy_call(Code* code, const UChar* bytes, UInt size)
{
   static Long saved_clock;
   Bool keeps_clock = block.n_placed < block.n_snippets;
   if (keeps_clock)
      assemble_memory(code, OPCODE_STORE, CLOCK_REGISTER, NO_BASE, (Long)&saved_clock);
   if (size == SET_SIZE + OPCODE_SIZE && opcode_at(bytes) == SET_R11) {
      assemble_sum(code, RAX, NO_BASE, int_at(bytes + OPCODE_SIZE)); // in fewer bytes
      assemble_call_to(code, RAX);
   } else {
      assemble_bytes(code, bytes, size);
   }
   if (keeps_clock)
      assemble_memory(code, OPCODE_LOAD, CLOCK_REGISTER, NO_BASE, (Long)&saved_clock);
}

// Such a call is taken to be rare.
static Bool try_guarded_call(const UChar* bytes, UInt size)
{
   UInt guard = guard_size(bytes, size);
   if (!guard || size != guard + SET_SIZE + OPCODE_SIZE ||
       opcode_at(bytes + guard + SET_SIZE) != CALL_R11)
      return False;
   paths_begin_detour(skips_if(bytes) ^ 1);
   copy_call(&rare_path, bytes + guard, size - guard);
   paths_end_detour();
   return True;
}

// A constant may have a call's bytes too. That does no harm, as long as this is tried last.
static Bool try_other_call(const UChar* bytes, UInt size)
{
   for (UInt i = SET_SIZE; i + OPCODE_SIZE <= size; i++) {
      if (opcode_at(bytes + i) == CALL_R11) {
         copy_call(&usual_path, bytes, size);
         return True;
      }
   }
   return False;
}

static void place_instruction(const UChar* bytes, UInt size)
{
   if (paths_usual_size() == 0)
      exits_place_entry(block.translation, block.may_fault);
   else if (!try_marker(bytes, size) && !try_constant(bytes, size) &&
            !try_direct_jump(bytes, size) && !try_indirect_jump(bytes, size) &&
            !try_guarded_call(bytes, size) && !try_other_call(bytes, size))
      assemble_bytes(&usual_path, bytes, size);
}

// `host` is an enumeration in some versions of VEX, and a pointer in others.
typedef Int Emitter(Bool* is_profile_counter, UChar* bytes, Int room, const void* instruction,
                    Bool is_64_bit, UWord host, const void* chain_to_slow_entry,
                    const void* chain_to_fast_entry, const void* indirect, const void* assisted);
Emitter __real_emit_AMD64Instr, __wrap_emit_AMD64Instr;

// Keeps the instruction, and tells VEX that it takes no space.
Int __wrap_emit_AMD64Instr(Bool* is_profile_counter, UChar* bytes, Int room,
                           const void* instruction, Bool is_64_bit, UWord host,
                           const void* chain_to_slow_entry, const void* chain_to_fast_entry,
                           const void* indirect, const void* assisted)
{
   Int size = __real_emit_AMD64Instr(is_profile_counter, bytes, room, instruction, is_64_bit, host,
                                     chain_to_slow_entry, chain_to_fast_entry, indirect, assisted);
   if (!is_on)
      return size;
   if (*is_profile_counter)
      block.profile_counter = paths_usual_size();
   paths_check_room();
   place_instruction(bytes, size);
   return 0;
}

VexTranslateResult host_code_translate(Translator* translate, VexTranslateArgs* arguments)
{
   if (!is_on)
      return translate(arguments);
   block = (__typeof__(block)){arguments, .profile_counter = -1};
   paths_begin_block();
   arguments->instrument2 = inspect_ir; // the core has it only for tools that follow the stack
   arguments->finaltidy = finish_ir;
   VexTranslateResult result = translate(arguments);
   if (result.status == VexTransOK) {
      *arguments->host_bytes_used = paths_join(arguments->host_bytes, arguments->host_bytes_size);
      result.offs_profInc = block.profile_counter;
   }
   return result;
}
