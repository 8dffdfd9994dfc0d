// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/minor_heap.h"

#include "engine/stacks/thread.h"
#include "heap/block_records.h"
#include "heap/survey.h"
#include "runtimes/ocaml/abi/machine.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/following.h"
#include "runtimes/ocaml/heap/kinds.h"
#include "runtimes/ocaml/heap/tagging.h"
#include "runtimes/ocaml/sites.h"

typedef struct {
   Addr at, end;
   Tags tags;
   Spot* spot;
   Bool is_counted;
   GuestWindow copies;
   const YoungSample *first_sample, *sample_end; // those that are no newer than the last block
   Moment emptied;
   Addr allocation; // the first of the blocks that were allocated with the last one
} Walk;

typedef struct {
   Addr header_address;
   Addr copy; // its header's address in the major heap, or 0
   UWord header, words;
   Spot* spot;
   Bool is_by_c;
} YoungBlock;

static XArray* touched; // Site*

static Bool begin_walk(Walk* walk, const Domain* domain, Addr young_ptr)
{
   Addr end = domain->inherited_from ? domain->inherited_from : domain->minor_heap.end;
   *walk = (Walk){young_ptr,    end,
                  domain->tags, code_whole_spot(function_root()),
                  True,         .emptied = domain->emptied};
   if (domain->samples) {
      walk->first_sample = array_begin(domain->samples);
      walk->sample_end = walk->first_sample + VG_(sizeXA)(domain->samples);
   }
   return young_ptr % sizeof(UWord) == 0 && domain->minor_heap.start <= young_ptr &&
          young_ptr <= end && guest_is_readable(young_ptr, end - young_ptr);
}

// Returns False at the end, or at anything that is not a block.
ALWAYS_INLINE Bool next_block(Walk* walk, YoungBlock* block)
{
   if (walk->at + 2 * sizeof(UWord) > walk->end)
      return False;
   const UWord* words = (const UWord*)walk->at;
   UWord header = words[0];
   block->copy = 0;
   if (header == 0) {
      block->copy = words[1] - sizeof(UWord);
      if (!guest_window_covers(&walk->copies, block->copy, sizeof(UWord)))
         return False;
      header = *(const UWord*)block->copy;
   }
   if (header_words(header) - 1 >= MAX_YOUNG_WORDS)
      return False;

   Tag tag = *tags_slot(walk->tags, walk->at);
   if (tag) {
      walk->spot = tag_spot(tag);
      walk->is_counted = !(tag & TAG_UNCOUNTED);
      walk->allocation = walk->at;
   } else if (spot_next_block(walk->spot)) {
      walk->spot = spot_next_block(walk->spot);
   }
   block->spot = walk->spot;
   block->header_address = walk->at;
   block->header = header;
   block->is_by_c = (tag & TAG_BY_C) != 0;
   block->words = header_words_with_header(header);
   walk->at += block->words * sizeof(UWord);
   return True;
}

// When the last block was allocated, going by the last sample before it. The heap fills downward,
// so a walk meets the newest blocks first.
ALWAYS_INLINE Moment birth_of(Walk* walk)
{
   while (walk->sample_end != walk->first_sample && walk->sample_end[-1].address < walk->allocation)
      walk->sample_end--;
   return walk->sample_end != walk->first_sample ? walk->sample_end[-1].moment : walk->emptied;
}

// Call it after birth_of. NULL unless the block's allocation was sampled.
ALWAYS_INLINE const YoungSample* sample_of(const Walk* walk)
{
   Bool is_sampled =
      walk->sample_end != walk->first_sample && walk->sample_end[-1].address == walk->allocation;
   return is_sampled ? &walk->sample_end[-1] : NULL;
}

static Path* path_of_block(const YoungSample* sample, Spot* spot)
{
   Culprit first = sample->path->culprit;
   return spot == first.spot ? sample->path : path_of((Culprit){spot, first.context});
}

static NOINLINE void follow_promoted(const YoungSample* sample, Spot* spot, UWord words)
{
   Path* path = path_of_block(sample, spot);
   path_borrow(path, WEIGHT_PROMOTED, sample->weight * (double)words);
   paths_follow_old_block(path, sample->weight * (double)words);
}

static void take_sums(Site* site, XArray* young)
{
   YoungWords words = {site, site->young_words - site->uncounted_young_words,
                       site->promoted_words - site->uncounted_promoted_words, site->promoted_words};
   VG_(addToXA)(young, &words);
   inflow_add_words(site->id, site->promoted_words);
   site->young_words = site->uncounted_young_words = 0;
   site->promoted_words = site->uncounted_promoted_words = 0;
}

void ocaml_minor_heap_collected(Domain* domain, XArray* young)
{
   Walk walk;
   YoungBlock block;
   Bool is_sound = begin_walk(&walk, domain, domain->young_ptr);
   while (is_sound && next_block(&walk, &block)) {
      *tags_slot(walk.tags, block.header_address) = 0;
      Site* site = ocaml_site_of(block.spot);
      if (UNLIKELY(site->young_words == 0)) {
         VG_(addToXA)(touched, &site);
         site->last_allocated = VG_MAX(site->last_allocated, birth_of(&walk));
      }
      site->young_words += block.words;
      if (block.copy) {
         site->promoted_words += block.words;
         block_records_add((BlockRecord){block.copy, birth_of(&walk), (UInt)block.words, site->id,
                                         False, walk.is_counted});
         if (UNLIKELY(sample_of(&walk) != NULL))
            follow_promoted(sample_of(&walk), block.spot, block.words);
      }
      if (UNLIKELY(!walk.is_counted)) {
         site->uncounted_young_words += block.words;
         site->uncounted_promoted_words += block.copy ? block.words : 0;
      } else {
         ocaml_count_block(site, (block.copy ? block.copy : block.header_address) + sizeof(UWord),
                           block.header, block.is_by_c, block.copy ? ROUTE_PROMOTED : ROUTE_NONE);
      }
   }
   domain->inherited_from = 0;
   domain->emptied = work_now();
   if (domain->samples)
      array_clear(domain->samples);

   FOR_EACH (Site*, site, touched)
      take_sums(*site, young);
   array_clear(touched);
   if (!is_sound || walk.at != walk.end)
      ocaml_heap_give_up("the minor heap did not look as expected");
}

static Bool leads_to(const Domain* domain, Addr first, Addr last)
{
   Walk walk;
   YoungBlock block;
   for (Bool goes_on = begin_walk(&walk, domain, first); goes_on && walk.at < last;)
      goes_on = next_block(&walk, &block);
   return walk.at == last;
}

// Native code keeps the young pointer in a register, and may be in the middle of an allocation. The
// newest whole block is the first with a tag.
static void notice_unsaved_blocks(ThreadId tid, const Segment* segment, Bool is_top)
{
   Registers registers;
   thread_registers(tid, &registers);
   FOR_EACH (Domain*, known, ocaml_domains()) {
      Domain* domain = *known;
      Addr at = ocaml_young_ptr_in(&registers), last = at + (MAX_YOUNG_WORDS + 1) * sizeof(UWord);
      if (!is_top || !range_contains((Range){domain->minor_heap.start, domain->newest}, at))
         continue;
      while (at <= last && !(*tags_slot(domain->tags, at) && leads_to(domain, at, domain->newest)))
         at += sizeof(UWord);
      if (at <= last)
         domain->newest = at;
   }
}

void ocaml_minor_heap_count(void)
{
   FOR_EACH (Domain*, domain, ocaml_domains())
      (*domain)->newest = guest_pointer_at((*domain)->state + STATE_YOUNG_PTR);
   threads_visit_segments(notice_unsaved_blocks);
   FOR_EACH (Domain*, known, ocaml_domains()) {
      const Domain* domain = *known;
      if (domain->newest == domain->young_ptr && !*tags_slot(domain->tags, domain->newest))
         continue; // it has been summed, and is about to be emptied
      Walk walk;
      YoungBlock block;
      for (Bool goes_on = begin_walk(&walk, domain, domain->newest);
           goes_on && next_block(&walk, &block);) {
         Site* site = ocaml_site_of(block.spot);
         Moment born = birth_of(&walk);
         site->last_allocated = VG_MAX(site->last_allocated, born);
         survey_count_young_block((BlockRecord){block.header_address, born, (UInt)block.words,
                                                site->id, False, walk.is_counted});
         const YoungSample* sample = sample_of(&walk);
         if (sample)
            paths_follow_young_block(path_of_block(sample, block.spot),
                                     sample->weight * (double)block.words, block.header_address);
      }
   }
}

void ocaml_minor_heap_forget(void)
{
   FOR_EACH (Domain*, domain, ocaml_domains()) {
      (*domain)->emptied = 0;
      (*domain)->inherited_from = guest_pointer_at((*domain)->state + STATE_YOUNG_PTR);
      VG_(memset)((*domain)->tags.slots, 0, (*domain)->tags.mask + sizeof(Tag));
      if ((*domain)->samples)
         array_clear((*domain)->samples);
   }
}

void ocaml_minor_heap_init(void)
{
   touched = NEW_ARRAY(Site*);
}
