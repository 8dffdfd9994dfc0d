// SPDX-License-Identifier: GPL-2.0-or-later
// Adds counting to the program's code, as Valgrind translates it.
#ifndef GCCOST_INSTRUMENT_H
#define GCCOST_INSTRUMENT_H

#include "engine/costs/code.h"

#include "pub_tool_tooliface.h"

typedef struct {
   IRExpr* address;
   IRExpr* guard; // NULL unless the access is under a mask
   UInt size;
   Bool is_write;  // an instruction that modifies memory makes one access, a write
   IRExpr* stored; // NULL unless it is a plain store
} Access;

// One word for a helper's argument: an access's instruction, and above that its size, whether it
// is a write, and for the caches whether it reads a field (prefetch.h).
typedef UWord PackedAccess;

enum { PACKED_SIZE_SHIFT = 48, PACKED_FIELD_SHIFT = 62, PACKED_WRITE_SHIFT = 63 };

ALWAYS_INLINE PackedAccess access_pack(const Instruction* instruction, UWord size, Bool is_write)
{
   return (UWord)instruction | size << PACKED_SIZE_SHIFT | (UWord)is_write << PACKED_WRITE_SHIFT;
}

ALWAYS_INLINE Instruction* access_instruction(PackedAccess packed)
{
   return (Instruction*)(packed & ((1UL << PACKED_SIZE_SHIFT) - 1));
}

ALWAYS_INLINE UWord access_size(PackedAccess packed)
{
   return packed << 2 >> (PACKED_SIZE_SHIFT + 2);
}

ALWAYS_INLINE Bool access_is_write(PackedAccess packed)
{
   return packed >> PACKED_WRITE_SHIFT;
}

// Adds IR of its own (ir.h) just before an instruction or an access. Any function may be NULL.
// Within a block, guest registers other than the stack pointer may be out of date.
typedef struct {
   void (*before_instruction)(IRSB* block, Placement place, const Instruction* instruction);
   void (*before_access)(IRSB* block, Placement place, const Instruction* instruction,
                         const Access* access);
   // These follow the program's own block, `in`, statement by statement.
   void (*before_block)(IRSB* block, Placement place, const IRSB* in);
   void (*after_statement)(IRSB* block, const Instruction* instruction, const IRStmt* statement);
   void (*after_block)(IRSB* block, const Instruction* last, IRJumpKind kind); // before its jump
} Instrumenter;

// Sets the defaults for Valgrind's translator. Call it before options are parsed.
void instrument_configure_vex(void);

void instrument_init(Bool simulates_caches);
void instrument_add(const Instrumenter* instrumenter);

// Adds 1 to `counter` for each block that runs. Call it before the program starts.
void instrument_count_blocks(ULong* counter);

IRSB* instrument_block(VgCallbackClosure* closure, IRSB* in, const VexGuestLayout* layout,
                       const VexGuestExtents* extents, const VexArchInfo* host, IRType guest_word,
                       IRType host_word);

#endif
