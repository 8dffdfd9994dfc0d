// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/amd64/paths.h"

// The core has room for 60,000 bytes. No instruction of VEX's is replaced by more than a piece.
enum { CODE_SIZE = 1 << 16, LONGEST_PIECE = 1024, SHORTEST_DETOUR = 11 };

// Offsets in the usual path, and in the rare one.
typedef struct {
   UInt after_jump, resume;
   UInt start, end;
} Detour;

Code usual_path, rare_path;

static UChar usual_bytes[CODE_SIZE + LONGEST_PIECE], rare_bytes[CODE_SIZE + LONGEST_PIECE];
static Detour detours[(CODE_SIZE + LONGEST_PIECE) / SHORTEST_DETOUR];
static UInt n_detours;

void paths_begin_block(void)
{
   usual_path.next = usual_bytes;
   rare_path.next = rare_bytes;
   n_detours = 0;
}

UInt paths_usual_size(void)
{
   return usual_path.next - usual_bytes;
}

static UInt rare_size(void)
{
   return rare_path.next - rare_bytes;
}

void paths_check_room(void)
{
   tl_assert(paths_usual_size() + rare_size() < CODE_SIZE);
}

void paths_begin_detour(Condition condition)
{
   assemble_jump(&usual_path, condition);
   detours[n_detours] = (Detour){.after_jump = paths_usual_size(), .start = rare_size()};
}

void paths_end_detour(void)
{
   assemble_jump(&rare_path, IF_ANYTHING);
   detours[n_detours].end = rare_size();
   detours[n_detours++].resume = paths_usual_size();
}

UInt paths_join(UChar* code, UInt room)
{
   UInt size = paths_usual_size() + rare_size();
   tl_assert(size <= room);
   UChar* rare = code + paths_usual_size();
   VG_(memcpy)(code, usual_bytes, paths_usual_size());
   VG_(memcpy)(rare, rare_bytes, rare_size());
   for (const Detour* detour = detours; detour != detours + n_detours; detour++) {
      assembler_aim(code + detour->after_jump, rare + detour->start);
      assembler_aim(rare + detour->end, code + detour->resume);
   }
   return size;
}
