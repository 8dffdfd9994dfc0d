// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/holders.h"

#include "base/scratch.h"
#include "heap/dominator_tree.h"
#include "heap/sites.h"

enum {
   LARGE_PERCENT = 1, // of live data: anything smaller is only contents
   MOST_PERCENT = 80, // of a container: a spine that retains this much is folded into it
   LEAST_KIN = 8,     // blocks of one site, joined in the tree, that make a spine
   MANY_ALIKE = 5,    // large blocks of one site, such as ten Bigarrays, are entries
   MOST_NESTED = 150, // with at most 100 at the top, an index fits in a byte
   DEEPEST = 12,
};

typedef struct {
   UInt site, own_words;
   UInt weight; // retained words, with C memory as words too
   Moment born;
   UChar container; // its index plus 1; 0 for none
   UChar kin : 4;   // up to LEAST_KIN: itself, and those of its own site that it leads to unbroken
   UChar root_kind : 3; // the first kind of root that points to it, plus 1; or 0
   Bool dominates : 1;
} Node;

// What is known of a container only while the tree exists.
typedef struct {
   UInt node, depth;
   UInt rooted_node;
   Bool has_spine;
   UInt spine_site;
} Draft;

static DominatorTree tree;
static Node* nodes;
static XArray *containers, *drafts;
static VgHashTable* shares;
static Share* recent_shares[1024];

static Container* container_at(UInt index)
{
   return VG_(indexXA)(containers, index);
}

static Draft* draft_at(UInt index)
{
   return VG_(indexXA)(drafts, index);
}

ALWAYS_INLINE void add_weight(UInt* sum, ULong more)
{
   *sum = (UInt)VG_MIN(*sum + more, ~0U);
}

ALWAYS_INLINE void weigh_block(const BlockRecord* record, Bool is_inherited)
{
   UInt node = dominator_tree_node(&tree, record->address);
   if (!node)
      return;
   nodes[node].site = record->site;
   nodes[node].weight = nodes[node].own_words = record->words;
   nodes[node].born = is_inherited ? 0 : record->born;
}

static void weigh(const XArray* young)
{
   for (UWord i = 0; i < block_records.count; i++)
      weigh_block(block_record(i), i < block_records.n_inherited);
   FOR_EACH (const BlockRecord, record, young)
      weigh_block(record, False);
   FOR_EACH (const OwnedMemory, memory, walker.owned) {
      UInt node = dominator_tree_node(&tree, memory->object);
      if (node) {
         nodes[node].site = nodes[tree.parent[node]].site;
         add_weight(&nodes[node].weight, memory->bytes / sizeof(UWord));
      }
   }
   for (UInt node = tree.n_nodes; node-- > 1;) {
      UInt above = tree.dominator[node];
      add_weight(&nodes[above].weight, nodes[node].weight);
      nodes[node].kin = VG_MIN(nodes[node].kin + 1, LEAST_KIN);
      nodes[above].dominates = True;
      if (nodes[above].site == nodes[node].site)
         nodes[above].kin = VG_MIN(nodes[above].kin + nodes[node].kin, LEAST_KIN);
   }
}

// Returns its index plus 1.
static UChar new_container(UInt node, Int parent, Bool is_group)
{
   Draft draft = {node, parent == NO_PARENT ? 0 : draft_at(parent)->depth + 1,
                  .has_spine = is_group || nodes[node].kin == LEAST_KIN,
                  .spine_site = nodes[node].site};
   VG_(addToXA)(drafts, &draft);
   Word index = VG_(addToXA)(containers,
                             &(Container){parent, nodes[node].site, is_group, False, !is_group,
                                          is_group ? 0 : nodes[node].own_words, nodes[node].born});
   tl_assert(index < 255);
   return (UChar)(index + 1);
}

static Bool is_site_on_the_way(UInt site, Int index)
{
   for (; index != NO_PARENT; index = container_at(index)->parent)
      if (container_at(index)->site == site || draft_at(index)->spine_site == site)
         return True;
   return False;
}

// Whether a large node beneath a container is one too, as a table in a record of settings is. The
// table's array is not: it is most of the table, and so becomes its spine.
static Bool stands_alone(UInt node, UInt index, UInt n_alike)
{
   Draft* draft = draft_at(index);
   if (container_at(index)->is_group || nodes[tree.dominator[node]].site == nodes[node].site ||
       is_site_on_the_way(nodes[node].site, index))
      return False;
   // A Buffer's bytes are all of its spine.
   Bool is_spine = nodes[node].kin == LEAST_KIN || !nodes[node].dominates;
   if (is_spine && nodes[node].weight * 100ULL >= nodes[draft->node].weight * (ULong)MOST_PERCENT) {
      if (!draft->has_spine)
         draft->spine_site = nodes[node].site;
      draft->has_spine = True;
      return False;
   }
   return n_alike < MANY_ALIKE && nodes[node].site != 0 && draft->depth < DEEPEST &&
          VG_(sizeXA)(containers) < MOST_NESTED;
}

static void choose_containers(void)
{
   struct {
      UInt n_large;      // that are not beneath one of the same site
      UInt group_weight; // of those at the top that are no containers by themselves
      UChar group;
   }* sites = VG_(calloc)("gccost.holders", site_count(), sizeof *sites);
   UInt least = nodes[0].weight / (100 / LARGE_PERCENT) + 1;
   for (UInt node = 1; node < tree.n_nodes; node++)
      if (nodes[node].weight >= least &&
          (tree.dominator[node] == 0 || nodes[tree.dominator[node]].site != nodes[node].site))
         sites[nodes[node].site].n_large++;
   for (UInt node = 1; node < tree.n_nodes; node++)
      if (tree.dominator[node] == 0 &&
          (nodes[node].weight < least || sites[nodes[node].site].n_large >= MANY_ALIKE))
         add_weight(&sites[nodes[node].site].group_weight, nodes[node].weight);

   for (UInt node = 1; node < tree.n_nodes; node++) {
      UInt above = tree.dominator[node];
      UChar container = nodes[above].container;
      __typeof__(sites) site = &sites[nodes[node].site];
      if (above != 0) {
         if (nodes[node].weight >= least && container &&
             stands_alone(node, container - 1, site->n_large))
            container = new_container(node, container - 1, False);
      } else if (VG_(sizeXA)(containers) == 254) {
         // Only a heap of over 32 GiB, whose weights have been cut short, can get here.
      } else if (nodes[node].weight >= least && site->n_large < MANY_ALIKE) {
         container = new_container(node, NO_PARENT, False);
      } else if (site->group_weight >= least) {
         container = site->group = site->group ? site->group : new_container(node, NO_PARENT, True);
         container_at(container - 1)->blocks++;
      }
      nodes[node].container = container;
   }
   VG_(free)(sites);
}

static NOINLINE Share* find_share(UWord key, UInt site)
{
   Share* share = VG_(HT_lookup)(shares, key);
   if (!share) {
      share = NEW(Share);
      share->node.key = key;
      share->content.site = site;
      VG_(HT_add_node)(shares, share);
   }
   return share;
}

// The key is the site, and then the container's index plus 1.
ALWAYS_INLINE Share* share_of(UInt node)
{
   UWord key = (UWord)nodes[node].site << 8 | nodes[node].container;
   Share** recent =
      &recent_shares[(nodes[node].site + 61 * nodes[node].container) % COUNT_OF(recent_shares)];
   if (UNLIKELY(!*recent || (*recent)->node.key != key))
      *recent = find_share(key, nodes[node].site);
   return *recent;
}

static double periods_per_instruction;

ALWAYS_INLINE void count_block(UInt node)
{
   Share* share = share_of(node);
   UInt dominator = tree.dominator[node], above = nodes[dominator].site;
   Bool is_tail =
      nodes[dominator].own_words == CELL_WORDS && nodes[node].weight > nodes[dominator].weight / 2;
   Long period = (Long)((double)(Long)moment_time(nodes[node].born) * periods_per_instruction);
   share_add(share, nodes[node].own_words, (UInt)VG_MIN(period, BIRTH_PERIODS - 1),
             above == nodes[node].site ? nodes[dominator].own_words : 0, is_tail);
   if (!nodes[node].container)
      return;
   const Draft* draft = (const Draft*)array_begin(drafts) + nodes[node].container - 1;
   share->upper_cells += is_tail && nodes[node].own_words == CELL_WORDS &&
                         nodes[node].weight > nodes[draft->node].weight / 2;
   share->children += above != nodes[node].site && above == nodes[draft->node].site;
}

static ULong bytes_in(Content content)
{
   return content.words * sizeof(UWord) + content.c_bytes;
}

static void add_content(Container* container, Content content)
{
   container->retained_words += content.words;
   container->retained_c_bytes += content.c_bytes;
   UInt place = container->n_contents;
   container->n_contents = VG_MIN(place + 1, SITES_IN_CONTENTS);
   for (; place > 0 && bytes_in(container->contents[place - 1]) < bytes_in(content); place--)
      if (place < SITES_IN_CONTENTS)
         container->contents[place] = container->contents[place - 1];
   if (place < SITES_IN_CONTENTS)
      container->contents[place] = content;
}

// With no spine, as for an array that was made large enough, the adder is whichever site made most
// of the container's children.
static Bool is_better_adder(const Share* share, const Share* best, const Draft* draft)
{
   if (!draft->has_spine && (share->children > 0 || (best && best->children > 0)))
      return !best || share->children > best->children;
   return share->content.site == draft->spine_site;
}

static void count_contents(Holders* holders)
{
   shares = VG_(HT_construct)("gccost.holders");
   VG_(memset)(recent_shares, 0, sizeof recent_shares);
   periods_per_instruction = BIRTH_PERIODS / (double)VG_MAX(holders->time, 1);
   for (UInt node = 1; node < tree.n_nodes; node++)
      if (nodes[node].own_words > 0)
         count_block(node);
   FOR_EACH (const OwnedMemory, memory, walker.owned) {
      UInt node = dominator_tree_node(&tree, memory->object);
      if (node)
         share_of(node)->content.c_bytes += memory->bytes;
   }
   const Share *adders[256] = {NULL}, *most_linked[256] = {NULL};
   VG_(HT_ResetIter)(shares);
   for (const Share* share; (share = VG_(HT_Next)(shares));) {
      holders->live_words += share->content.words;
      holders->live_c_bytes += share->content.c_bytes;
      Int index = (UChar)share->node.key - 1;
      if (index == NO_PARENT)
         continue;
      add_content(container_at(index), share->content);
      if (is_better_adder(share, adders[index], draft_at(index)))
         adders[index] = share;
      if (share_links(share) > share_links(most_linked[index]))
         most_linked[index] = share;
   }
   for (Word index = VG_(sizeXA)(containers); index-- > 0;) {
      Container* container = container_at(index);
      if (share_is_only_the_top(adders[index], most_linked[index])) {
         if (container->site == adders[index]->content.site)
            container->site = most_linked[index]->content.site;
         adders[index] = most_linked[index];
      }
      container->n_entries = adders[index] ? share_entries(adders[index]) : 0;
      container->entries = adders[index] ? adders[index]->content : (Content){container->site};
      for (UInt period = 0; adders[index] && period < BIRTH_PERIODS; period++)
         container->born[period] = adders[index]->born[period];
      if (container->parent != NO_PARENT) {
         container_at(container->parent)->retained_words += container->retained_words;
         container_at(container->parent)->retained_c_bytes += container->retained_c_bytes;
      }
   }
   VG_(HT_destruct)(shares, VG_(free));
}

// Going back the way that the search came, the nearest block with the best kind of root. A frame
// that happens to be using a global's table is not what keeps it.
static UInt rooted_node_above(UInt node)
{
   UInt best = 0;
   for (; node && nodes[best].root_kind != ROOT_GLOBAL + 1; node = tree.parent[node])
      if (nodes[node].root_kind && (!best || nodes[node].root_kind < nodes[best].root_kind))
         best = node;
   return best;
}

static void find_path(Container* container, Draft* draft)
{
   UInt node = draft->node, seen[SITES_IN_PATH], n_seen = 0;
   draft->rooted_node = rooted_node_above(node);
   while (node != draft->rooted_node) {
      node = tree.parent[node];
      Bool is_new = nodes[node].site != container->site && n_seen < SITES_IN_PATH;
      for (UInt i = n_seen; is_new && i-- > 0;)
         is_new = seen[i] != nodes[node].site;
      if (is_new)
         seen[n_seen++] = nodes[node].site;
   }
   container->rooted_site = nodes[node].site;
   while (n_seen-- > 0)
      container->path[container->path_length++] = seen[n_seen];
}

static RootLabel label_of(const RootEdge* root)
{
   return *(const RootLabel*)VG_(indexXA)(walker.labels, root->label);
}

static void find_roots(void)
{
   FOR_EACH (const RootEdge, root, walker.roots) {
      UInt node = dominator_tree_node(&tree, root->block), kind = label_of(root).kind + 1;
      if (node && (!nodes[node].root_kind || kind < nodes[node].root_kind))
         nodes[node].root_kind = kind;
   }
   Word n_containers = VG_(sizeXA)(containers);
   for (Word i = 0; i < n_containers; i++)
      if (container_at(i)->parent == NO_PARENT)
         find_path(container_at(i), draft_at(i));
   // From here on, a kind marks the blocks whose roots are still wanted. Of several roots of that
   // kind the first is taken; but of frames the last, which is the outermost.
   UChar kinds[256];
   for (Word i = 0; i < n_containers; i++)
      kinds[i] = nodes[draft_at(i)->rooted_node].root_kind;
   FOR_EACH (const RootEdge, root, walker.roots)
      nodes[dominator_tree_node(&tree, root->block)].root_kind = 0;
   for (Word i = 0; i < n_containers; i++)
      nodes[draft_at(i)->rooted_node].root_kind = kinds[i];
   FOR_EACH (const RootEdge, root, walker.roots) {
      UInt node = dominator_tree_node(&tree, root->block);
      if (nodes[node].root_kind != label_of(root).kind + 1)
         continue;
      for (Word i = 0; i < n_containers; i++)
         if (draft_at(i)->rooted_node == node)
            container_at(i)->root = label_of(root);
      if (label_of(root).kind != ROOT_STACK)
         nodes[node].root_kind = 0;
   }
   FOR_EACH (Container, container, containers) {
      if (container->parent != NO_PARENT) {
         container->root = container_at(container->parent)->root;
         container->rooted_site = container_at(container->parent)->rooted_site;
      }
   }
}

// Finds the address of each container that may be a Buffer (buffers.h). A node does not know its
// block, so that takes a search of the records.
static void find_buffers(void)
{
   for (Word index = 0; index < VG_(sizeXA)(containers); index++) {
      Container* container = container_at(index);
      if (container->is_group || container->own_words > LINK_WORDS || container->entries.blocks > 2)
         continue;
      for (UWord i = 0; i < block_records.count && !container->buffer; i++)
         if (block_record(i)->site == container->site &&
             dominator_tree_node(&tree, block_record(i)->address) == draft_at(index)->node)
            container->buffer = block_record(i)->address;
   }
}

Holders holders_find(const XArray* young)
{
   Holders holders = {.time = work_done()};
   if (!dominator_tree_build(&tree))
      return holders;
   static Scratch scratch;
   nodes = scratch_zeroed(&scratch, tree.n_nodes * sizeof(Node));
   holders.containers = containers = NEW_ARRAY(Container);
   drafts = NEW_ARRAY(Draft);
   weigh(young);
   choose_containers();
   count_contents(&holders);
   find_roots();
   find_buffers();
   VG_(deleteXA)(drafts);
   scratch_put_away(&scratch);
   dominator_tree_free();
   return holders;
}

void holders_release(Holders* holders)
{
   if (holders->containers)
      VG_(deleteXA)(holders->containers);
   *holders = (Holders){NULL};
}
