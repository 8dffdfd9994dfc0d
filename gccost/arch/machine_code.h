// SPDX-License-Identifier: GPL-2.0-or-later
// The few things that are learned by decoding the guest's instructions. Any address is safe.
#ifndef GCCOST_ARCH_MACHINE_CODE_H
#define GCCOST_ARCH_MACHINE_CODE_H

#include "arch/registers.h"

// Of the system call that ends just before `next`.
Addr machine_code_system_call(Addr next);

// Whether a thread has stopped of its own accord, at a system call or a request to Valgrind.
Bool machine_code_has_yielded(const Registers* registers);

// Whether the instruction is a direct jump, with no condition.
Bool machine_code_is_jump(Addr instruction);

// Whether the code may hold a direct call of `target`. Bytes that only look like one count too.
Bool machine_code_calls(Range code, Addr target);

// Likewise for any instruction that names the address, such as one that loads from there. It
// may go by way of the GOT. For a call through the PLT, `target` is the function's slot in the GOT.
Bool machine_code_refers_to(Range code, Addr target);

// For a function like `void* get(State* s) { return s->field; }`, or one that sets the field, finds
// the field's offset. Returns False for any other function.
Bool machine_code_read_accessor(Addr function, UWord* offset);

#endif
