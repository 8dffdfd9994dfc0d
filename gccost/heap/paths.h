// SPDX-License-Identifier: GPL-2.0-or-later
// Samples of allocation, by call path. A *path* is a spot with its context.
//
// A site's figures are exact, and samples only say how they divide among its paths. A sampled
// block is followed into the major heap, so that a walk can tell whose words are live.
#ifndef GCCOST_HEAP_PATHS_H
#define GCCOST_HEAP_PATHS_H

#include "heap/sites.h"

typedef enum {
   WEIGHT_YOUNG,    // words allocated in the minor heap
   WEIGHT_PROMOTED, // of those
   WEIGHT_MAJOR,    // words allocated in the major heap
   WEIGHT_PRESSURE, // major cycles asked for
   // The collector's instructions for the last three (causes/path_costs.h).
   WEIGHT_PROMOTION_COST,
   WEIGHT_MAJOR_COST,
   WEIGHT_PRESSURE_COST,
   WEIGHT_LIVE_AT_PEAK,
   WEIGHT_LIVE_AT_FLUSH,
   WEIGHT_LIVE_AT_WALK, // the last one
   N_WEIGHTS
} Weight;

typedef struct Path {
   struct Path* next_in_site;
   Culprit culprit;
   UInt id;   // dense, from 1
   UInt call; // its number in the profile's tree of calls, if a heap point has it
   double weights[N_WEIGHTS];
   Work direct;    // what it was seen to cause, with no sampling
   Work published; // what the call graph has been charged for it
} Path;

void paths_init(void);
// The spot has its site.
Path* path_of(Culprit culprit);
// The others follow by `next_in_site`. NULL if it has none.
Path* paths_of_site(UInt site);
Path* path_with_id(UInt id);
Bool path_has_siblings(const Path* path); // other paths lead to its site
void path_weigh(Path* path, Weight weight, double amount);
// Weighs, and tells the observers, who price it by the ledger (causes/path_costs.h). This is for
// what makes a paced collector run: WEIGHT_PROMOTED, WEIGHT_MAJOR or WEIGHT_PRESSURE.
void path_borrow(Path* path, Weight weight, double amount);
void paths_observe_borrowing(void (*observer)(Path* path, Weight weight, double amount));

// Counts words allocated down to the next sample. Generated code uses it directly.
extern Long words_until_sample;
// Call it when the count is below 0. Returns the words that this sample stands for.
ULong paths_take_sample(void);

// The sampled block is the one that was last added to block_records.
void paths_follow_old_block(Path* path, double words);
// The path of the block with this record, and the words that it stands for. NULL if it has none.
Path* paths_of_old_block(UWord index, double* words);
// Or it is in a minor heap. This holds for one walk.
void paths_follow_young_block(Path* path, double words, Addr block);
void paths_forget_young_blocks(void);
// Sets one of the weights of live words, from the walk that has just been made.
void paths_weigh_live(Weight weight);
// Copies WEIGHT_LIVE_AT_WALK to WEIGHT_LIVE_AT_PEAK.
void paths_keep_walk_as_peak(void);

typedef struct {
   Path* path;
   ULong words;
} LivePath;

// A new array of LivePath: a few that stand for all with that weight.
XArray* paths_pick_live(Weight weight);

// While block_records is being compacted: the index of the next record that is followed, or ~0.
// Say where that record goes, if it is kept, and then ask again.
UWord paths_begin_moving(void);
UWord paths_move_record(Bool is_kept, UWord new_index);
void paths_end_moving(void);

void paths_zero(void);
void paths_forget(void); // in a forked child

#endif
