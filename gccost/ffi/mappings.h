// SPDX-License-Identifier: GPL-2.0-or-later
// Memory that the program gets from the kernel, rather than from malloc.
//
// What `mmap` returns is a block, which mremap may move and munmap may cut into pieces. The rest is
// scanned like C's globals, since the program needs no pointer to find it again: memory from sbrk,
// shmat or a bare system call, and any mapping at an address of the program's choosing.
#ifndef GCCOST_MAPPINGS_H
#define GCCOST_MAPPINGS_H

#include "ffi/blocks.h"

void mappings_init(void);

// A call of `mmap` has asked for the address `wanted`, and has returned these pages.
void mappings_add(Range pages, Addr wanted, Bool is_file);

// It has turned out to be part of malloc's heap.
void mappings_forget(const Block* block);

// The call has succeeded. `is_allocators` if it was made within malloc, mmap or their kin.
void mappings_after_syscall(UInt number, const UWord* arguments, UWord result, Bool is_allocators);

void mappings_visit_roots(void (*visit)(Range range));

// After munmap has cut a mapping, the program may still know the rest by its first address.
typedef struct {
   Addr origin;
   Block* block;
} Piece;

// A new array of Piece, sorted by origin.
XArray* mappings_pieces(void);

#endif
