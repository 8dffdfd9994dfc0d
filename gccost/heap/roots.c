// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/roots.h"

#include "base/observers.h"
#include "engine/stacks/backtrace.h"

#include "pub_tool_poolalloc.h"

static VgHashTable* roots;
static PoolAlloc* pool;
static OBSERVERS(Root* root) added_observers, removed_observers;

void roots_init(void)
{
   roots = VG_(HT_construct)("gccost.roots");
   pool = VG_(newPA)(sizeof(Root), 1024, VG_(malloc), "gccost.roots", VG_(free));
}

void roots_observe_added(void (*observer)(Root* root))
{
   OBSERVE(added_observers, observer);
}

void roots_observe_removed(void (*observer)(Root* root))
{
   OBSERVE(removed_observers, observer);
}

void roots_add(Addr cell, Bool is_plain)
{
   Root* root = roots_find(cell);
   if (root) {
      NOTIFY(removed_observers, root);
   } else {
      root = VG_(allocEltPA)(pool);
      *root = (Root){{NULL, cell}};
      VG_(HT_add_node)(roots, root);
   }
   root->is_plain = is_plain;
   root->spot = stack_user_spot()->function == function_root() ? NULL : stack_user_spot();
   NOTIFY(added_observers, root);
}

void roots_remove(Addr cell)
{
   Root* root = VG_(HT_remove)(roots, cell);
   if (!root)
      return;
   NOTIFY(removed_observers, root);
   VG_(freeEltPA)(pool, root);
}

Root* roots_find(Addr cell)
{
   return VG_(HT_lookup)(roots, cell);
}

void roots_visit(void (*visit)(Root* root, void* context), void* context)
{
   VG_(HT_ResetIter)(roots);
   for (Root* root; (root = VG_(HT_Next)(roots));)
      visit(root, context);
}
