// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/amd64/returns.h"

#include "arch/amd64/exits.h"
#include "arch/amd64/paths.h"
#include "arch/registers.h"

#include "pub_tool_tooliface.h"

// Sets the guest's instruction pointer to what RAX holds, and goes to Valgrind's look-up of the
// next translation.
void returns_look_up(void);
STATIC_ASSERT(OFFSET_INSTRUCTION_POINTER == 184);
__asm__(".pushsection .text\n"
        "returns_look_up:\n"
        "   mov %rax, 184(%rbp)\n"
        "   jmp vgPlain_disp_cp_xindir\n"
        ".popsection\n");

enum { N_LANDINGS = 2048 };
static void (*landings[N_LANDINGS])(void);

// A landing must not outlast its translation.
static void forget_landings(Addr discarded, VexGuestExtents extents)
{
   for (UInt i = 0; i < COUNT_OF(landings); i++)
      landings[i] = returns_look_up;
}

void returns_init(void)
{
   forget_landings(0, (VexGuestExtents){0});
   VG_(needs_superblock_discards)(forget_landings);
}

// Leaves in RCX the offset in `landings` for the guest's stack pointer plus `offset`.
static void find_landing(Code* code, Long offset)
{
   assemble_half_memory(code, OPCODE_LOAD, RCX, RBP, OFFSET_STACK_POINTER);
   assemble_sum(code, RCX, RCX, offset);
   assemble_bits(code, RCX, RCX, 0, (N_LANDINGS - 1) * sizeof landings[0]);
}

// The host calls over the landing, so that its address is what the processor expects a return to,
// and moves that address from its stack to `landings`. A return brings its target in RAX.
void returns_place_call(const VexTranslateArgs* translation)
{
   const VexGuestExtents* guest = translation->guest_extents;
   Addr after_call = guest->base[guest->n_used - 1] + guest->len[guest->n_used - 1];
   Code* code = &usual_path;
   assemble_call(code);
   UChar* landing = code->next;
   assemble_constant(code, CONSTANT_COMPARE, RAX, after_call);
   paths_begin_detour(IF_DIFFERENT);
   assemble_sum(&rare_path, RCX, NO_BASE, (Long)returns_look_up);
   assemble_jump_to(&rare_path, RCX);
   paths_end_detour();
   exits_place_jump(IF_ANYTHING, after_call, translation->disp_cp_chain_me_to_slowEP);
   assembler_aim(landing, code->next);
   find_landing(code, sizeof(Addr)); // as the stack pointer will be after the return
   assemble_pop(code, RCX, (Long)landings);
}

void returns_place_return(Code* code, HostRegister target)
{
   assemble_sum(code, RAX, target, 0);
   find_landing(code, 0);
   assemble_return_through(code, RCX, (Long)landings);
}
