// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/symbols/binary.h"

#include "base/core.h"
#include "base/observers.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_vki.h"

static XArray* binaries; // Binary*
static XArray* mappings; // Mapping: those in which code has been looked up
static OBSERVERS(Binary* binary) load_observers, unload_observers;
static Binary* no_file;

static Bool read_file(void* handle, void* buffer, SizeT size, ULong offset)
{
   return core_read_at(*(Int*)handle, buffer, size, offset);
}

// Where the name is in the index, or the empty place where it would go.
static const Symbol** place_of_name(const Binary* binary, const HChar* name)
{
   UInt hash = 0;
   for (const HChar* c = name; *c; c++)
      hash = 31 * hash + *c;
   for (UWord i = (UWord)(hash * 0x9e3779b1U) * binary->n_name_places >> 32;; i++) {
      const Symbol** place = &binary->by_name[i < binary->n_name_places ? i : (i = 0)];
      if (!*place || text_equals((*place)->name, name))
         return place;
   }
}

// Of several symbols with one name, the first is found.
static void index_names(Binary* binary)
{
   VG_(free)(binary->by_name);
   binary->n_name_places = 1 + 3 * VG_(sizeXA)(binary->image.symbols);
   binary->by_name = VG_(calloc)("gccost.names", binary->n_name_places, sizeof(Symbol*));
   FOR_EACH (const Symbol, symbol, binary->image.symbols) {
      const Symbol** place = place_of_name(binary, symbol->name);
      *place = *place ? *place : symbol;
   }
}

static Binary* new_binary(const HChar* path, Int fd, const struct vg_stat* status)
{
   Binary* binary = NEW(Binary);
   binary->path = path ? VG_(strdup)("gccost.path", path) : NULL;
   binary->id = 1 + (UInt)VG_(addToXA)(binaries, &binary);
   binary->file_size = status->size;
   binary->file_time = status->mtime * 1000000000 + status->mtime_nsec;
   elf_read(&binary->image, &(ElfInput){read_file, &fd, status->size});
   index_names(binary);
   return binary;
}

static Binary* known_binary(const HChar* path, const struct vg_stat* status)
{
   FOR_EACH (Binary*, known, binaries)
      if (VG_STREQ((*known)->path, path) && (*known)->file_size == (ULong)status->size &&
          (*known)->file_time == status->mtime * 1000000000 + status->mtime_nsec)
         return *known;
   return NULL;
}

// A file that cannot be opened any more is a binary without symbols.
static Binary* binary_for_file(const HChar* path)
{
   struct vg_stat status = {0};
   Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
   if (fd >= 0)
      VG_(fstat)(fd, &status);
   Binary* binary = known_binary(path, &status);
   if (!binary)
      binary = new_binary(path, fd, &status);
   if (fd >= 0)
      VG_(close)(fd);
   return binary;
}

// Without a program header to go by, the addresses of a binary are offsets in its file.
static Addr bias_of(const Binary* binary, const NSegment* segment)
{
   ULong first = segment->offset, last = first + (segment->end - segment->start);
   FOR_EACH (const FileSegment, code, binary->image.segments)
      if (code->offset <= last && first < code->offset + code->size)
         return segment->start - first + code->offset - code->address;
   return segment->start - first;
}

static Bool is_mapped(const Binary* binary)
{
   FOR_EACH (const Mapping, mapping, mappings)
      if (mapping->binary == binary)
         return True;
   return False;
}

Mapping binary_mapping_at(Addr address)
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
   Binary* binary = binary_for_file(path);
   Mapping mapping = {{place.start, place.end + 1}, bias_of(binary, &place), binary};
   Bool is_new = !is_mapped(binary);
   VG_(addToXA)(mappings, &mapping);
   if (is_new) {
      binary->bias = mapping.bias;
      NOTIFY(load_observers, binary);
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
      if (!is_mapped(mapping.binary))
         NOTIFY(unload_observers, mapping.binary);
   }
}

static void on_map(Addr start, SizeT size, Bool readable, Bool writable, Bool executable,
                   ULong debug_handle)
{
   on_unmap(start, size);
}

void binaries_init(void)
{
   binaries = NEW_ARRAY(Binary*);
   mappings = NEW_ARRAY(Mapping);

   no_file = new_binary(NULL, -1, &(struct vg_stat){0});
   VG_(track_new_mem_mmap)(on_map);
   VG_(track_die_mem_munmap)(on_unmap);
}

void binaries_observe_load(BinaryObserver observer)
{
   OBSERVE(load_observers, observer);
}

void binaries_observe_unload(BinaryObserver observer)
{
   OBSERVE(unload_observers, observer);
}

void binaries_visit_loaded(void (*visit)(const Binary* binary))
{
   FOR_EACH (const Mapping, mapping, mappings)
      visit(mapping->binary);
}

Bool binary_read_debug_symbols(Binary* binary)
{
   ElfImage *own = &binary->image, debug;
   if (!own->is_stripped || !own->build_id || binary->table)
      return False;
   const HChar* id = own->build_id;
   HChar* path = text_format("/usr/lib/debug/.build-id/%c%c/%s.debug", id[0], id[1], id + 2);
   Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
   VG_(free)(path);
   if (fd < 0)
      return False;
   struct vg_stat status = {0};
   VG_(fstat)(fd, &status);
   elf_read(&debug, &(ElfInput){read_file, &fd, status.size});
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
      index_names(binary);
   }
   elf_release(&debug);
   return has_more;
}

Bool binary_word_is_initial(const Binary* binary, Addr address, UWord word)
{
   FOR_EACH (const FileSegment, segment, binary->image.initial_data) {
      ULong offset = address - binary->bias - segment->address;
      Int fd = offset < segment->size ? VG_(fd_open)(binary->path, VKI_O_RDONLY, 0) : -1;
      if (fd < 0)
         continue;
      UWord initial;
      Bool is_read = core_read_at(fd, &initial, sizeof initial, segment->offset + offset);
      VG_(close)(fd);
      return is_read && initial == word;
   }
   return False;
}

void binary_retire_variable(Binary* binary, const Symbol* variable)
{
   FOR_EACH (Range, data, binary->image.data) {
      Range rest = {variable->address + variable->size, data->end};
      if (range_contains(*data, variable->address) && rest.start <= rest.end) {
         data->end = variable->address;
         VG_(addToXA)(binary->image.data, &rest);
         return;
      }
   }
}

const Symbol* binary_find_symbol(const Binary* binary, const HChar* name)
{
   return *place_of_name(binary, name);
}

Addr binary_address_of(const Binary* binary, const HChar* name)
{
   const Symbol* symbol = binary_find_symbol(binary, name);
   return symbol ? symbol->address + binary->bias : 0;
}

const Symbol* binary_symbols_end(const Binary* binary)
{
   return (const Symbol*)array_begin(binary->image.symbols) + VG_(sizeXA)(binary->image.symbols);
}

const Symbol* binary_symbols_from(const Binary* binary, Addr linked)
{
   const Symbol *low = array_begin(binary->image.symbols), *high = binary_symbols_end(binary);
   while (low < high) {
      const Symbol* middle = low + (high - low) / 2;
      if (middle->address < linked)
         low = middle + 1;
      else
         high = middle;
   }
   return low;
}

const HChar* binary_base_name(const Binary* binary)
{
   const HChar* slash = binary->path ? VG_(strrchr)(binary->path, '/') : NULL;
   return slash ? slash + 1 : "???";
}
