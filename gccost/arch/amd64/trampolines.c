// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/amd64/trampolines.h"

// Each helper has a trampoline of its own, so that the processor can predict its call.
enum { MOST_HELPERS = 10 };
SnippetHelper* trampoline_helpers[MOST_HELPERS];
extern const Addr trampolines[MOST_HELPERS];

// VEX allocates XMM3 to XMM12. Helpers run no generated code, so one place will do to save them.
__asm__(".pushsection .text\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9\n"
        "   .p2align 6\n"
        "trampoline_\\n:\n"
        "   .irp saved, rsi, rdi, r8, r9, r10, r11, r11\n" // the last aligns the stack
        "      push %\\saved\n"
        "   .endr\n"
        "   mov %rax, %rdi\n"
        "   mov %rdx, %rsi\n"
        "   mov %r11, %rdx\n"
        "   call *trampoline_helpers + 8 * \\n(%rip)\n"
        "   .irp saved, r11, r11, r10, r9, r8, rdi, rsi\n"
        "      pop %\\saved\n"
        "   .endr\n"
        "   ret\n"
        ".endr\n"

        ".lcomm saved_vectors, 16 * 13\n"
        "save_vectors:\n"
        ".irp n, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12\n"
        "   movups %xmm\\n, saved_vectors + 16 * \\n(%rip)\n"
        ".endr\n"
        "   ret\n"
        "restore_vectors:\n"
        ".irp n, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12\n"
        "   movups saved_vectors + 16 * \\n(%rip), %xmm\\n\n"
        ".endr\n"
        "   ret\n"

        ".section .rodata\n"
        ".p2align 3\n"
        ".globl trampolines, trampoline_save_vectors, trampoline_restore_vectors\n"
        "trampolines:\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9\n"
        "   .quad trampoline_\\n\n"
        ".endr\n"
        "trampoline_save_vectors: .quad save_vectors\n"
        "trampoline_restore_vectors: .quad restore_vectors\n"
        ".popsection\n");

const void* trampoline_to(SnippetHelper* helper)
{
   UInt index = 0;
   while (index < MOST_HELPERS && trampoline_helpers[index] && trampoline_helpers[index] != helper)
      index++;
   tl_assert(index < MOST_HELPERS);
   trampoline_helpers[index] = helper;
   return &trampolines[index];
}
