// SPDX-License-Identifier: GPL-2.0-or-later
// MLton's state, objects and stack frames, as they have been since version 20200817.
//
// An object follows a header that gives its index in the program's table of types. It has plain
// bytes first, and then pointers to other objects. A stack is an object too. Its frames grow
// upward, and each ends with a return address that leads to its entry in the program's table of
// frames.
#ifndef GCCOST_MLTON_LAYOUT_H
#define GCCOST_MLTON_LAYOUT_H

#include "base/guest.h"
#include "engine/symbols/binary.h"

#define MLTON_UNKNOWN_LAYOUT "the layout of this version of MLton is not known"

enum { MLTON_THREAD_ROOTS = 4 };

typedef struct {
   Binary* runtime;
   Bool is_native;
   Bool is_known; // if not, the rest is not to be used
   const Symbol *state, *types, *frame_infos;
   UWord threads[MLTON_THREAD_ROOTS]; // offsets in the state; the running thread's is first
} MltonLayout;

extern MltonLayout mlton_layout;

void mlton_layout_init(Binary* runtime);

// Where one of the runtime's variables is loaded.
static inline Range mlton_variable(const Symbol* symbol)
{
   Addr start = symbol->address + mlton_layout.runtime->bias;
   return (Range){start, start + symbol->size};
}

// The word at an address that may be aligned to only 4 bytes, or 0.
UWord mlton_word_at(Addr address);

typedef enum { MLTON_NORMAL, MLTON_SEQUENCE, MLTON_STACK, MLTON_WEAK } MltonTag;

typedef struct {
   UInt tag;
   Bool has_identity;
   UShort plain_bytes, n_pointers;
} MltonType;

// NULL if there is no such type.
const MltonType* mlton_type(UWord index);

typedef struct {
   UWord mark_top, mark_index, reserved, used;
} MltonStackFields;

// A normal object is like a sequence of one element. All its elements are readable.
typedef struct {
   MltonTag tag;
   UWord n_elements, plain_bytes, n_pointers;
} MltonShape;

// Returns False if there is no object at the address.
Bool mlton_shape_of(Addr object, MltonShape* shape);

typedef struct {
   Addr bottom, used_end, reserved_end;
} MltonStack;

Bool mlton_stack_at(Addr object, MltonStack* extent);
Bool mlton_is_stack_bottom(Addr address);

// The running thread's stack object, or 0.
Addr mlton_running_stack(void);

// Its top, as ML code left it when it last called something that might collect.
Addr mlton_saved_stack_top(void);

// The mapping that holds the heap.
Range mlton_heap(void);

typedef struct {
   Addr bottom, return_address;
   const UShort* pointers; // offsets from the bottom
   UInt n_pointers;
} MltonFrame;

// The frame that ends at `top`. Returns False if there is none within the stack.
Bool mlton_frame_below(Addr top, Addr stack_bottom, MltonFrame* frame);

#endif
