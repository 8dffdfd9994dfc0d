// SPDX-License-Identifier: GPL-2.0-or-later
// Which words point to a C block. Each function reaches the blocks that it finds (search.h).
//
// Missing a pointer makes a false leak, and taking a number for one hides a true leak. So the test
// depends on what the memory is likely to hold. Every range must be readable.
#ifndef GCCOST_FFI_POINTERS_H
#define GCCOST_FFI_POINTERS_H

#include "ffi/objects.h"

// Of unknown meaning, as on a stack or in a custom block. A pointer anywhere into a block counts.
void pointers_in_word(UWord word);
void pointers_in_words(Range range);

// A managed value's field that does not point into the managed heap.
void pointers_in_field(UWord word);

// The elements of an array of integers or of bytes.
void pointers_in_numbers(Range range, Bool is_bytes);

// C's own data. `owner` is that of the block that it is in, or NULL.
void pointers_in_data(Range range, const Object* owner);

// The data that follows is this binary's variables, until the next call. NULL for any other data.
void pointers_expect_variables(const Binary* binary);

// Only those that are not aligned, as from Bytes.set_int64_le or in a packed struct.
void pointers_unaligned(Range range, Bool is_bytes);

#endif
