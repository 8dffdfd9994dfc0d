// SPDX-License-Identifier: GPL-2.0-or-later
// CPython's containers: how large each is, and what it refers to. A type's own traversal function
// cannot be called, so the built-in types are read by their layouts, and the others word by word.
#ifndef GCCOST_CPYTHON_OBJECTS_H
#define GCCOST_CPYTHON_OBJECTS_H

#include "base/guest.h"

// Offsets in bytes, by the headers in Include/internal.
typedef struct {
   const HChar* version;
   UInt minor;
   UInt state_frame;    // in a thread's state
   Int frame_in_cframe; // if that leads to a _PyCFrame first; otherwise -1
   UInt frame_code, frame_caller, frame_owner, frame_slots;
   UInt code_first_line, code_instructions;
   UInt ascii_text, module_name;
} PythonLayout;

extern PythonLayout python_layout;

// Returns False for a version, perhaps NULL, whose layout is not known.
Bool python_choose_layout(const HChar* version);

// A tracked container comes just after its links in its generation's list.
enum { LINKS_BYTES = 16 };

// With its links, and with the memory that is only its own, such as a list's array. 0 if there is
// no container at the address.
UWord python_words(Addr object);
// As it is tracked, when a generator has no frame yet.
UWord python_words_when_new(Addr object);

// Calls `visit` with each word that may be a reference.
void python_scan(Addr object, void (*visit)(Addr word));
void python_scan_frame(Addr frame, void (*visit)(Addr word));

// A module's dictionary, or 0 for any other object.
Addr python_module_dictionary(Addr object);
Addr python_module_name(Addr module);

// A new string in UTF-8. It is empty if the object cannot be read.
HChar* python_text(Addr string);

// From 3.14, a reference in a frame has flags in its low bits.
ALWAYS_INLINE Addr python_untagged(UWord reference)
{
   return reference & ~(UWord)3;
}

#endif
