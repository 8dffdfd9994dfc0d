// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/mlton/spaces.h"

enum { STATE_ALIGNMENT = 40, TYPE_MASK = (1 << 19) - 1 };

const MltonSpace *mlton_space, *mlton_spare_space;

static const MltonType* types;
static UWord n_types;
static GuestWindow copies;

Addr mlton_frontier(void)
{
   return guest_pointer_at(mlton_variable(mlton_layout.state).start);
}

static Bool is_the_heap(const MltonSpace* space)
{
   Range whole = {space->start, space->start + space->bytes};
   return space->start % VKI_PAGE_SIZE == 0 && space->mapped_bytes >= space->bytes &&
          range_contains(whole, mlton_running_stack()) && range_contains(whole, space->nursery) &&
          space->nursery >= space->start + space->old_bytes && mlton_frontier() >= space->nursery &&
          guest_is_readable(space->start, space->bytes);
}

// No accessor leads to the heap, so it is found by its shape. The fields are in alphabetical order,
// which puts the spare one just before the thread for signals.
const HChar* mlton_spaces_init(void)
{
   Range state = mlton_variable(mlton_layout.state), table = mlton_variable(mlton_layout.types);
   if (guest_pointer_at(state.start + STATE_ALIGNMENT) != sizeof(UWord))
      return "objects are not aligned to 8 bytes; build without -align 4";
   types = (const MltonType*)table.start;
   n_types = (table.end - table.start) / sizeof(MltonType);
   mlton_spare_space =
      (const MltonSpace*)(state.start + mlton_layout.threads[MLTON_THREAD_ROOTS - 1]) - 1;
   for (Addr at = state.start + mlton_layout.threads[0]; at < (Addr)mlton_spare_space;
        at += sizeof(Addr)) {
      if (is_the_heap((const MltonSpace*)at)) {
         mlton_space = (const MltonSpace*)at;
         return NULL;
      }
   }
   return MLTON_UNKNOWN_LAYOUT;
}

void mlton_spaces_refresh(void)
{
   copies = (GuestWindow){0};
}

Bool mlton_object_at(Addr address, Range space, MltonObject* object)
{
   if (!range_contains(space, address - sizeof(UWord)))
      return False;
   UWord header = ((const UWord*)address)[-1];
   Addr contents = address;
   object->address = address;
   object->copy = 0;
   if (!(header & 1)) {
      contents = object->copy = header;
      if (!guest_window_covers(&copies, contents - sizeof(UWord), sizeof(UWord)))
         return False;
      header = ((const UWord*)contents)[-1];
   }
   object->type = header >> 1 & TYPE_MASK;
   object->is_marked = (header & MLTON_MARK_BIT) != 0;
   if (!(header & 1) || object->type >= n_types)
      return False;
   const MltonType* type = &types[object->type];
   UWord bytes = type->plain_bytes + type->n_pointers * sizeof(Addr);
   if (UNLIKELY(type->tag == MLTON_SEQUENCE)) {
      UWord length = mlton_word_at(address - 2 * sizeof(UWord));
      bytes = __builtin_mul_overflow(length, bytes, &bytes) ? ~0UL / 2 : bytes + 2 * sizeof(UWord);
   } else if (UNLIKELY(type->tag == MLTON_STACK)) {
      bytes =
         sizeof(MltonStackFields) + mlton_word_at(address + offsetof(MltonStackFields, reserved));
   }
   object->words = 1 + (bytes + sizeof(UWord) - 1) / sizeof(UWord);
   return bytes <= space.end - space.start;
}

Bool mlton_object_from(Addr start, Range space, MltonObject* object)
{
   if (!range_contains(space, start))
      return False;
   return mlton_object_at(start + (*(const UWord*)start ? sizeof(UWord) : MLTON_SEQUENCE_PREFIX),
                          space, object);
}
