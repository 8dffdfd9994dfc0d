# SPDX-License-Identifier: GPL-2.0-or-later
# Every instruction, read and write here is counted in test_engine.py.
        .text
        .globl  _start
        .type   _start, @function
_start:
        mov     $1000, %ebx
1:      call    touch
        dec     %ebx
        jnz     1b
        call    copy
        call    stride
        mov     $60, %eax
        mov     $7, %edi
        syscall
        .size   _start, . - _start

        .type   touch, @function
touch:
        mov     buffer(%rip), %rax
        mov     %rax, buffer+8(%rip)
        incq    buffer+16(%rip)
        jmp     finish
        .size   touch, . - touch

        .type   finish, @function
finish:
        ret
        .size   finish, . - finish

        .type   copy, @function
copy:
        lea     buffer(%rip), %rsi
        lea     buffer+32(%rip), %rdi
        mov     $10, %ecx
        rep movsb
        ret
        .size   copy, . - copy

# Twice over 2,048 lines: more than D1 holds, and fewer than LL does.
        .type   stride, @function
stride:
        mov     $2, %edx
2:      lea     lines(%rip), %rsi
        mov     $2048, %ecx
3:      add     (%rsi), %rax
        add     $64, %rsi
        dec     %ecx
        jnz     3b
        dec     %edx
        jnz     2b
        ret
        .size   stride, . - stride

        .data
        .byte   0       # Valgrind reads no debug information from a file without data
        .bss
        .balign 64
buffer: .skip   64
lines:  .skip   2048 * 64
        .section .note.GNU-stack, "", @progbits
