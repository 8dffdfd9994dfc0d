// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/cpython/containers.h"

#include "base/core.h"
#include "engine/translate/instrument.h"
#include "engine/translate/ir.h"
#include "heap/marking.h"
#include "runtimes/cpython/gc_state.h"
#include "runtimes/cpython/lines.h"
#include "runtimes/cpython/objects.h"

typedef enum { UNKNOWN, YOUNG, RECORDED } Status;

typedef union {
   struct {
      ULong status : 2, is_counted : 1, is_sampled : 1, born : 16, words : 20;
      ULong owner : 24; // a path's id if it was sampled, and otherwise a site's
   };
   struct {
      ULong : 2, index : 32; // of its record
      ULong place : 2;       // its word within the grain
      ULong seen_in : 28;    // the last walk that found it tracked
   };
} Note;

enum {
   GRAIN = 32, // no two containers are closer
   REGION_BITS = 20,
   MOST_NOTED_WORDS = (1 << 20) - 1,
   SAMPLING_WORDS = 2, // for each container, which is sampled by number since its size changes
   LEAST_OFFSET_IN_INTERPRETER = 100,
};

static const Binary* binary;
static Note** regions;
static Addr tail; // the word that points to the last of generation 0
static Addr half_tracked;
static UInt walk_number;
static void (*observer)(void);
static double blocks_per_sample;
static Moment last_activity;
static ULong fills_until;       // in work done, for the last large list that was given room
static Site* interpreters_site; // for what it makes with no Python code running

ALWAYS_INLINE Note** region_of(Addr object)
{
   return &regions[object % (1UL << USUAL_ADDRESS_BITS) >> REGION_BITS];
}

static Note* note_of(Addr object)
{
   Note** region = region_of(object);
   if (UNLIKELY(!*region))
      *region = core_map_zeroed((1 << REGION_BITS) / GRAIN * sizeof(Note));
   return &(*region)[object % (1 << REGION_BITS) / GRAIN];
}

Word python_record_at(Addr object)
{
   const Note* region =
      object >> USUAL_ADDRESS_BITS || object % sizeof(Addr) ? NULL : *region_of(object);
   Note note = region ? region[object % (1 << REGION_BITS) / GRAIN] : (Note){0};
   if (note.status != RECORDED || note.place != object % GRAIN / sizeof(Addr))
      return NO_RECORD;
   // One that is not tracked may have been freed.
   return note.seen_in == walk_number || (block_record(note.index)->address == object &&
                                          guest_pointer_at(object) != 0 && python_words(object) > 0)
             ? (Word)note.index
             : NO_RECORD;
}

void python_begin_walk(void)
{
   walk_number = walk_number % ((1 << 28) - 1) + 1;
}

// The container that was here has died. No walk will reach its record.
static void displace(Note* note)
{
   if (note->status == RECORDED)
      block_record(note->index)->address = 0;
   *note = (Note){0};
}

// A list's room grows by an eighth each time. So if it fills at a steady pace, it will go on
// filling for an eighth as long as the program has run.
void python_note_growing_list(void)
{
   last_activity = work_now();
   fills_until = work_done() + work_done() / 8;
}

// A list or a dictionary that has grown counts as newly allocated. The growth may have come long
// before this walk, so it is dated to the last allocation, unless a large list is still filling.
static void resize(BlockRecord* record, UWord words)
{
   if (words > record->words) {
      Site* site = site_with_id(record->site);
      record->born = work_done() <= fills_until ? work_now() : VG_MAX(record->born, last_activity);
      site->last_allocated = VG_MAX(site->last_allocated, record->born);
      inflow_add_words(site->id, words - record->words);
      heap_listener->major_allocation(site, words - record->words);
   }
   record->words = (UInt)words;
}

Word python_record_container(Addr object)
{
   UWord words = python_words(object);
   if (words == 0)
      return NO_RECORD;
   Note* note = note_of(object);
   if (note->status == RECORDED && block_record(note->index)->address != object)
      displace(note);
   if (note->status != RECORDED) {
      Path* path = note->is_sampled ? path_with_id(note->owner) : NULL;
      Site* site = path ? spot_site(path->culprit.spot) : site_with_id(note->owner);
      UWord more = words - VG_MIN(words, note->words);
      survivors_count_young(site, more, note->is_counted);
      survivors_add_record(
         (BlockRecord){object, note->born, (UInt)words, site->id, False, note->is_counted},
         (Sampled){path, blocks_per_sample});
      note->status = RECORDED;
      note->index = block_records.count - 1;
      note->place = object % GRAIN / sizeof(Addr);
   } else if (words != block_record(note->index)->words) {
      resize(block_record(note->index), words);
   }
   note->seen_in = walk_number;
   return (Word)note->index;
}

static UWord n_kept;

// Garbage in a cycle is dead, but a collection has yet to examine it. So it keeps its site, and is
// not counted again.
static Marking judge(BlockRecord* record)
{
   Note* note = record->address ? note_of(record->address) : NULL;
   if (note && record->is_dead)
      *note = (Note){{YOUNG, False, False, record->born, VG_MIN(record->words, MOST_NOTED_WORDS),
                      record->site}};
   if (!note || record->is_dead)
      return BLOCK_UNMARKED;
   note->index = n_kept++;
   return BLOCK_KEPT;
}

void python_drop_dead_records(void)
{
   n_kept = 0;
   marking_drop_dead(judge, 0);
}

static NOINLINE void take_sample(Note* note, UWord words)
{
   blocks_per_sample = (double)paths_take_sample() / SAMPLING_WORDS;
   Culprit culprit = python_current_culprit();
   if (!culprit.spot)
      return;
   Path* path = path_of(culprit);
   path_weigh(path, WEIGHT_YOUNG, blocks_per_sample * (double)words);
   note->owner = path->id;
   note->is_sampled = True;
}

static void on_track(Addr object)
{
   UWord words = python_words_when_new(object);
   if (words == 0)
      return;
   Spot* spot = python_current_spot();
   Site* site = spot ? spot_site(spot) : interpreters_site;
   Note* note = note_of(object);
   displace(note);
   words = VG_MIN(words, MOST_NOTED_WORDS);
   site->last_allocated = last_activity = work_now();
   *note = (Note){{YOUNG, counters.counting != 0, False, site->last_allocated, words, site->id}};
   survivors_count_young(site, words, note->is_counted);
   if (UNLIKELY((words_until_sample -= SAMPLING_WORDS) < 0)) {
      take_sample(note, words);
      half_tracked = object - LINKS_BYTES;
      observer();
      half_tracked = 0;
   }
}

// The same word is written to unlink the last container, or to empty the list. And an instance that
// is being freed is tracked again for a moment, with no references.
static void on_tail_store(Addr links)
{
   Addr head = tail - sizeof(Addr), last = guest_pointer_at(tail) & ~(Addr)LIST_FLAGS;
   links &= ~(Addr)LIST_FLAGS;
   if (role_is_phase(counters.role) || !survivors_are_followed() || links == head ||
       links == (guest_pointer_at(last + sizeof(Addr)) & ~(Addr)LIST_FLAGS))
      return;
   if (guest_pointer_at(links + LINKS_BYTES) != 0)
      on_track(links + LINKS_BYTES);
}

void python_adopt_early_container(UWord record)
{
   block_record(record)->site = interpreters_site->id;
}

Addr python_half_tracked(void)
{
   return half_tracked;
}

static Bool is_stack_pointer(const IRExpr* value)
{
   return value->tag == Iex_Get && value->Iex.Get.offset == OFFSET_STACK_POINTER;
}

// Tracking stores a plain address. The other writers of a link keep its flags.
static Bool has_flags(const IRExpr* value)
{
   IROp op = value->tag == Iex_Binop ? value->Iex.Binop.op : Iop_INVALID;
   return op == Iop_Or64 || op == Iop_And64;
}

// Tracking finds the list through the interpreter, and never by a link or an object's first fields.
static Bool is_from_a_link(const IRSB* block, const IRExpr* pointer)
{
   enum { FIRST_FIELDS = 32 };
   if (pointer->tag != Iex_Load)
      return False;
   Long offset;
   const IRExpr* base = ir_definition(block, ir_base(block, pointer->Iex.Load.addr, &offset));
   return base->tag != Iex_Const && !is_stack_pointer(base) && offset >= 0 && offset < FIRST_FIELDS;
}

// The word is the second of the list's head, which may be addressed from the interpreter's state.
static void before_access(IRSB* block, Placement place, const Instruction* instruction,
                          const Access* access)
{
   if (!access->stored || place.function->binary != binary || access->stored->tag == Iex_Const ||
       typeOfIRExpr(block->tyenv, access->stored) != Ity_I64)
      return;
   Long offset;
   const IRExpr* base = ir_definition(block, ir_base(block, access->address, &offset));
   if (is_stack_pointer(base) || has_flags(ir_definition(block, access->stored)) ||
       (offset == sizeof(Addr) && is_from_a_link(block, base)) ||
       (base->tag != Iex_Const && offset != sizeof(Addr) && offset < LEAST_OFFSET_IN_INTERPRETER))
      return;
   IRExpr* word = tail ? ir_word(tail) : ir_load(block, ir_pointer(&tail));
   ir_call(block, ir_compare(block, Iop_CmpEQ64, access->address, word), on_tail_store,
           mkIRExprVec_1(access->stored));
}

void python_containers_start(Addr first_generation, void (*new_observer)(void))
{
   tail = first_generation + sizeof(Addr);
   observer = new_observer;
   regions = core_map_zeroed(sizeof(Note*) << (USUAL_ADDRESS_BITS - REGION_BITS));
   interpreters_site = spot_site(spot_new_outside_code("(the interpreter)"));
}

void python_containers_init(const Binary* interpreter)
{
   static const Instrumenter instrumenter = {.before_access = before_access};
   binary = interpreter;
   instrument_add(&instrumenter);
}
