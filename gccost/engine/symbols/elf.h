// SPDX-License-Identifier: GPL-2.0-or-later
// Reads from an ELF file what Valgrind's own reader drops: aliases, symbols of size 0, the bounds
// of unnamed functions, and probe notes. Addresses are as linked. Any input is safe.
#ifndef GCCOST_ELF_H
#define GCCOST_ELF_H

#include "base/support.h"

typedef struct {
   Addr address;
   const HChar* name;
   UInt size;
   Bool is_code;  // lies in an executable section
   Bool is_typed; // declared as a function, so more than a label
   Bool is_local;
   Bool is_private; // local to its source file, rather than hidden by the linker
} Symbol;

typedef struct {
   Range range;
   Bool is_plt;
} CodeSection;

typedef struct {
   ULong offset, size; // in the file
   Addr address;
} FileSegment;

// A SystemTap or DTrace probe. Its semaphore is 0 if it has none.
typedef struct {
   const HChar *provider, *name;
   const HChar* arguments; // see probe_argument.h
   Addr address, semaphore;
} Probe;

typedef struct {
   XArray* symbols;       // Symbol, by address
   XArray* imports;       // Symbol: each function that the PLT leads to, at its slot in the GOT
   XArray* unwind_ranges; // Range: one for each function with unwinding data
   XArray* sections;      // CodeSection
   XArray* segments;      // FileSegment: the code
   XArray* probes;        // Probe
   XArray* data;          // Range: each writable segment
   XArray* initial_data;  // FileSegment: the part of each that the file fills
   ULong thread_local_size;
   Addr thread_locals_offset; // of an executable: from the thread pointer to its block of them
   XArray* thread_locals;     // Symbol, with addresses relative to that block
   Range constants;           // the read-only data
   Bool is_executable, is_stripped;
   HChar* build_id;                     // in hexadecimal, or NULL
   HChar *names, *import_names, *notes; // the text that symbols and probes point into
} ElfImage;

typedef struct {
   Bool (*read)(void* handle, void* buffer, SizeT size, ULong offset);
   void* handle;
   ULong size;
} ElfInput;

// Whatever is missing or malformed is left empty.
void elf_read(ElfImage* image, const ElfInput* input);
void elf_release(ElfImage* image);

#endif
