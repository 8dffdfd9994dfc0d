// SPDX-License-Identifier: GPL-2.0-or-later
// Every instruction, read and write here is counted in test_engine.py.
        .text
        .globl  _start
        .type   _start, @function
_start: adr     x20, buffer
        mov     x19, 1000
1:      bl      touch
        subs    x19, x19, 1
        b.ne    1b
        bl      copy
        bl      stride
        mov     x8, 93
        mov     x0, 7
        svc     0
        .size   _start, . - _start

        .type   touch, @function
touch:
        ldr     x0, [x20]
        str     x0, [x20, 8]
        str     x0, [x20, 16]
        b       finish
        .size   touch, . - touch

        .type   finish, @function
finish:
        ret
        .size   finish, . - finish

        .type   copy, @function
copy:
        mov     x1, x20
        mov     x2, 10
2:      ldrb    w0, [x1]
        add     w0, w0, 1
        strb    w0, [x1, 32]
        add     x1, x1, 1
        subs    x2, x2, 1
        b.ne    2b
        ret
        .size   copy, . - copy

// Twice over 2,048 lines: more than D1 holds, and fewer than LL does.
        .type   stride, @function
stride:
        mov     x3, 2
3:      adr     x1, lines
        mov     x2, 2048
4:      ldr     x0, [x1], 64
        add     x4, x4, x0
        subs    x2, x2, 1
        b.ne    4b
        subs    x3, x3, 1
        b.ne    3b
        ret
        .size   stride, . - stride

        .data
        .byte   0       // Valgrind reads no debug information from a file without data
        .bss
        .balign 64
buffer: .skip   64
lines:  .skip   2048 * 64
        .section .note.GNU-stack, "", @progbits
