// SPDX-License-Identifier: GPL-2.0-or-later
// The runtime's list of the variables that CAMLparam and CAMLlocal have registered.
#ifndef GCCOST_OCAML_LOCAL_ROOTS_H
#define GCCOST_OCAML_LOCAL_ROOTS_H

#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"

// Where the running domain keeps the head of the list, or 0.
ALWAYS_INLINE Addr ocaml_local_roots_head(void)
{
   Addr state = running_domain->state;
   return state ? state + ocaml_abi.version->state.local_roots : 0;
}

// Visits each variable, which is readable. Returns False if the list is damaged, or is too long to
// go through at every allocation.
ALWAYS_INLINE Bool ocaml_local_roots_visit(void (*visit)(Addr cell, void* context), void* context)
{
   enum { MOST_ROOTS = 512 };
   typedef struct {
      Addr next;
      UWord n_tables, n_items;
      Addr tables[];
   } Block; // struct caml__roots_block
   UWord room = MOST_ROOTS;
   Addr head = ocaml_local_roots_head();
   for (const Block* block = head ? *(const Block**)head : NULL; block;
        block = (const Block*)block->next) {
      if (!guest_is_readable((Addr)block, sizeof(Block) + MAX_LOCAL_ROOT_TABLES * sizeof(Addr)) ||
          block->n_tables > MAX_LOCAL_ROOT_TABLES || block->n_items >= room ||
          block->n_tables * block->n_items >= room)
         return False;
      room -= VG_MAX(block->n_tables * block->n_items, 1);
      for (UWord i = 0; i < block->n_tables; i++) {
         if (block->n_items && !guest_is_readable(block->tables[i], block->n_items * sizeof(UWord)))
            return False;
         for (UWord item = 0; item < block->n_items; item++)
            visit(block->tables[i] + item * sizeof(UWord), context);
      }
   }
   return True;
}

// Whether the value is in one of them. If that cannot be told, it is taken to be.
Bool ocaml_is_in_local_root(UWord value);

#endif
