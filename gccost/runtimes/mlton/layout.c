// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/mlton/layout.h"

#include "runtimes/described/lookup.h"

enum { STATE_STACK_TOP = 16, STACK_HEADER = 1, THREAD_TYPE = 1 };

typedef struct {
   UInt kind;
   Addr offsets; // their number, and then each
   UShort size;
   UInt sites;
} FrameEntry;

MltonLayout mlton_layout;

static const void* table_entry(const Symbol* table, UWord index, SizeT size)
{
   Addr entry = mlton_variable(table).start + index * size;
   return index < table->size / size && guest_is_readable(entry, size) ? (const void*)entry : NULL;
}

static Bool tables_look_right(void)
{
   const MltonType* thread = table_entry(mlton_layout.types, THREAD_TYPE, sizeof(MltonType));
   return thread && thread[-1].tag == MLTON_STACK && thread->tag == MLTON_NORMAL &&
          thread->n_pointers == 1 && mlton_layout.types->size % sizeof(MltonType) == 0 &&
          mlton_layout.frame_infos->size % sizeof(FrameEntry) == 0;
}

void mlton_layout_init(Binary* runtime)
{
   static const HChar* const accessors[MLTON_THREAD_ROOTS] = {
      "GC_getCurrentThread", "GC_getSavedThread", "GC_getCallFromCHandlerThread",
      "GC_setSignalHandlerThread"};
   MltonLayout* layout = &mlton_layout;
   *layout = (MltonLayout){runtime, binary_find_symbol(runtime, "MLton_jumpToSML") != NULL,
                           .state = lookup_variable(runtime, "gcState"),
                           .types = lookup_variable(runtime, "objectTypes"),
                           .frame_infos = lookup_variable(runtime, "frameInfos")};
   layout->is_known = layout->state && layout->types && layout->frame_infos && tables_look_right();
   for (UInt i = 0; i < MLTON_THREAD_ROOTS; i++)
      layout->is_known &= lookup_offset(runtime, accessors[i], &layout->threads[i]);
}

UWord mlton_word_at(Addr address)
{
   return guest_is_readable(address, sizeof(UWord)) ? *(const UWord*)address : 0;
}

const MltonType* mlton_type(UWord index)
{
   return table_entry(mlton_layout.types, index, sizeof(MltonType));
}

Bool mlton_shape_of(Addr object, MltonShape* shape)
{
   UWord header = object % 4 == 0 ? mlton_word_at(object - sizeof(UWord)) : 0;
   const MltonType* type = header & 1 ? mlton_type(header >> 1) : NULL;
   if (!type || type->tag > MLTON_WEAK)
      return False;
   UWord length = type->tag == MLTON_SEQUENCE ? mlton_word_at(object - 2 * sizeof(UWord)) : 1;
   *shape = (MltonShape){type->tag, length, type->plain_bytes, type->n_pointers};
   SizeT size;
   return !__builtin_mul_overflow(length, shape->plain_bytes + shape->n_pointers * sizeof(Addr),
                                  &size) &&
          guest_is_readable(object, size);
}

Bool mlton_stack_at(Addr object, MltonStack* extent)
{
   if (mlton_word_at(object - sizeof(UWord)) != STACK_HEADER ||
       !guest_is_readable(object, sizeof(MltonStackFields)))
      return False;
   const MltonStackFields* fields = (const MltonStackFields*)object;
   Addr bottom = object + sizeof(MltonStackFields);
   *extent = (MltonStack){bottom, bottom + fields->used, bottom + fields->reserved};
   return fields->used <= fields->reserved && guest_is_readable(bottom, fields->reserved);
}

Bool mlton_is_stack_bottom(Addr address)
{
   return mlton_word_at(address - sizeof(MltonStackFields) - sizeof(UWord)) == STACK_HEADER;
}

static Addr running_thread(void)
{
   return mlton_word_at(mlton_variable(mlton_layout.state).start + mlton_layout.threads[0]);
}

Addr mlton_running_stack(void)
{
   MltonShape shape;
   Addr thread = running_thread();
   return mlton_shape_of(thread, &shape) ? mlton_word_at(thread + shape.plain_bytes) : 0;
}

Addr mlton_saved_stack_top(void)
{
   return mlton_word_at(mlton_variable(mlton_layout.state).start + STATE_STACK_TOP);
}

Range mlton_heap(void)
{
   Addr thread = running_thread();
   const NSegment* segment = guest_is_readable(thread, 1) ? VG_(am_find_nsegment)(thread) : NULL;
   return segment ? (Range){segment->start, segment->end + 1} : (Range){0};
}

// Native code has a frame's index just before the return address. For C, that is the index.
Bool mlton_frame_below(Addr top, Addr stack_bottom, MltonFrame* frame)
{
   Addr return_address = top > stack_bottom ? mlton_word_at(top - sizeof(Addr)) : 0;
   Long index = (Long)return_address, n_pointers;
   if (top <= stack_bottom ||
       (mlton_layout.is_native && !guest_read_integer(return_address - 4, 4, &index)))
      return False;
   const FrameEntry* entry =
      table_entry(mlton_layout.frame_infos, (UWord)index, sizeof(FrameEntry));
   if (!entry || entry->size == 0 || entry->size > top - stack_bottom ||
       !guest_read_integer(entry->offsets, sizeof(UShort), &n_pointers) ||
       !guest_is_readable(entry->offsets, (SizeT)(n_pointers + 1) * sizeof(UShort)))
      return False;
   *frame = (MltonFrame){top - entry->size, return_address, (const UShort*)entry->offsets + 1,
                         (UInt)n_pointers};
   return True;
}
