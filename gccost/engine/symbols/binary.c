// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/symbols/binary.h"

#include "base/core.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_vki.h"

static XArray* objects;  // Object*
static XArray* mappings; // Mapping: those in which code has been looked up
static XArray *load_observers, *unload_observers;
static Object* no_file;

static void notify(const XArray* observers, Object* object)
{
   FOR_EACH (const ObjectObserver, observer, observers)
      (*observer)(object);
}

static Bool read_file(void* handle, void* buffer, SizeT size, ULong offset)
{
   return core_read_at(*(Int*)handle, buffer, size, offset);
}

static Object* new_object(const HChar* path, Int fd, const struct vg_stat* status)
{
   Object* object = NEW(Object);
   object->path = path ? VG_(strdup)("gccost.path", path) : NULL;
   object->id = 1 + (UInt)VG_(addToXA)(objects, &object);
   object->file_size = status->size;
   object->file_time = status->mtime * 1000000000 + status->mtime_nsec;
   elf_read(&object->image, &(ElfSource){read_file, &fd, status->size});
   return object;
}

static Object* known_object(const HChar* path, const struct vg_stat* status)
{
   FOR_EACH (Object*, known, objects)
      if (VG_STREQ((*known)->path, path) && (*known)->file_size == (ULong)status->size &&
          (*known)->file_time == status->mtime * 1000000000 + status->mtime_nsec)
         return *known;
   return NULL;
}

// A file that cannot be opened any more is an object without symbols.
static Object* object_for_file(const HChar* path)
{
   struct vg_stat status = {0};
   Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
   if (fd >= 0)
      VG_(fstat)(fd, &status);
   Object* object = known_object(path, &status);
   if (!object)
      object = new_object(path, fd, &status);
   if (fd >= 0)
      VG_(close)(fd);
   return object;
}

// Without a program header to go by, the addresses of an object are offsets in its file.
static Addr bias_of(const Object* object, const NSegment* segment)
{
   ULong first = segment->offset, last = first + (segment->end - segment->start);
   FOR_EACH (const CodeSegment, code, object->image.segments)
      if (code->offset <= last && first < code->offset + code->size)
         return segment->start - first + code->offset - code->address;
   return segment->start - first;
}

static Bool is_mapped(const Object* object)
{
   FOR_EACH (const Mapping, mapping, mappings)
      if (mapping->object == object)
         return True;
   return False;
}

Mapping object_mapping_at(Addr address)
{
   FOR_EACH (const Mapping, mapping, mappings)
      if (range_contains(mapping->range, address))
         return *mapping;

   const NSegment* segment = VG_(am_find_nsegment)(address);
   Bool is_file = segment && segment->kind == SkFileC && segment->hasX;
   const HChar* path = is_file ? VG_(am_get_filename)(segment) : NULL;
   if (!path) {
      Range range = segment ? (Range){segment->start, segment->end + 1} : (Range){address, address};
      return (Mapping){range, 0, no_file};
   }

   NSegment place = *segment; // allocating can move the core's table of segments
   Object* object = object_for_file(path);
   Mapping mapping = {{place.start, place.end + 1}, bias_of(object, &place), object};
   Bool is_new = !is_mapped(object);
   VG_(addToXA)(mappings, &mapping);
   if (is_new) {
      object->bias = mapping.bias;
      notify(load_observers, object);
   }
   return mapping;
}

static void on_unmap(Addr start, SizeT size)
{
   for (Word i = VG_(sizeXA)(mappings) - 1; i >= 0; i--) {
      Mapping mapping = *(Mapping*)VG_(indexXA)(mappings, i);
      if (mapping.range.start >= start + size || start >= mapping.range.end)
         continue;
      VG_(removeIndexXA)(mappings, i);
      if (!is_mapped(mapping.object))
         notify(unload_observers, mapping.object);
   }
}

static void on_map(Addr start, SizeT size, Bool readable, Bool writable, Bool executable,
                   ULong debug_handle)
{
   on_unmap(start, size);
}

void objects_init(void)
{
   objects = NEW_ARRAY(Object*);
   mappings = NEW_ARRAY(Mapping);
   load_observers = NEW_ARRAY(ObjectObserver);
   unload_observers = NEW_ARRAY(ObjectObserver);
   no_file = new_object(NULL, -1, &(struct vg_stat){0});
   VG_(track_new_mem_mmap)(on_map);
   VG_(track_die_mem_munmap)(on_unmap);
}

void objects_observe_load(ObjectObserver observer)
{
   VG_(addToXA)(load_observers, &observer);
}

void objects_observe_unload(ObjectObserver observer)
{
   VG_(addToXA)(unload_observers, &observer);
}

void objects_visit_loaded(void (*visit)(const Object* object))
{
   FOR_EACH (const Mapping, mapping, mappings)
      visit(mapping->object);
}

Bool object_read_debug_symbols(Object* object)
{
   ElfImage *own = &object->image, debug;
   if (!own->is_stripped || !own->build_id || object->layout)
      return False;
   const HChar* id = own->build_id;
   HChar* path = text_format("/usr/lib/debug/.build-id/%c%c/%s.debug", id[0], id[1], id + 2);
   Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
   VG_(free)(path);
   if (fd < 0)
      return False;
   struct vg_stat status = {0};
   VG_(fstat)(fd, &status);
   elf_read(&debug, &(ElfSource){read_file, &fd, status.size});
   VG_(close)(fd);

   Bool has_more = VG_(sizeXA)(debug.symbols) > VG_(sizeXA)(own->symbols);
   if (has_more) {
      ElfImage stripped = *own;
      own->symbols = debug.symbols;
      own->names = debug.names;
      own->thread_locals = debug.thread_locals;
      own->is_stripped = False;
      debug.symbols = stripped.symbols;
      debug.names = stripped.names;
      debug.thread_locals = stripped.thread_locals;
   }
   elf_release(&debug);
   return has_more;
}

void object_retire_variable(Object* object, const Symbol* variable)
{
   FOR_EACH (Range, data, object->image.data) {
      Range rest = {variable->address + variable->size, data->end};
      if (range_contains(*data, variable->address) && rest.start <= rest.end) {
         data->end = variable->address;
         VG_(addToXA)(object->image.data, &rest);
         return;
      }
   }
}

const Symbol* object_find_symbol(const Object* object, const HChar* name)
{
   FOR_EACH (const Symbol, symbol, object->image.symbols)
      if (text_equals(symbol->name, name))
         return symbol;
   return NULL;
}

Addr object_address_of(const Object* object, const HChar* name)
{
   const Symbol* symbol = object_find_symbol(object, name);
   return symbol ? symbol->address + object->bias : 0;
}

const Symbol* object_symbols_end(const Object* object)
{
   return (const Symbol*)array_begin(object->image.symbols) + VG_(sizeXA)(object->image.symbols);
}

const Symbol* object_symbols_from(const Object* object, Addr linked)
{
   const Symbol *low = array_begin(object->image.symbols), *high = object_symbols_end(object);
   while (low < high) {
      const Symbol* middle = low + (high - low) / 2;
      if (middle->address < linked)
         low = middle + 1;
      else
         high = middle;
   }
   return low;
}

const HChar* object_base_name(const Object* object)
{
   const HChar* slash = object->path ? VG_(strrchr)(object->path, '/') : NULL;
   return slash ? slash + 1 : "???";
}
