// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/symbols/elf.h"

#include "arch/platform.h"

#include <elf.h>

typedef struct {
   const ElfInput* input;
   Elf64_Shdr* sections;
   UInt n_sections;
   HChar* section_names;
   ULong section_names_size;
} Reader;

// A copy of part of the file, with a NUL after it, or NULL.
static void* read_part(const ElfInput* input, ULong offset, ULong size)
{
   if (offset > input->size || size > input->size - offset)
      return NULL;
   HChar* bytes = VG_(malloc)("gccost.elf", size + 1);
   bytes[size] = '\0';
   if (input->read(input->handle, bytes, size, offset))
      return bytes;
   VG_(free)(bytes);
   return NULL;
}

static void* read_section(const Reader* reader, const Elf64_Shdr* section)
{
   if (!section || section->sh_type == SHT_NOBITS)
      return NULL;
   return read_part(reader->input, section->sh_offset, section->sh_size);
}

static const HChar* section_name(const Reader* reader, const Elf64_Shdr* section)
{
   Bool is_valid = reader->section_names && section->sh_name < reader->section_names_size;
   return is_valid ? reader->section_names + section->sh_name : "";
}

static const Elf64_Shdr* find_section(const Reader* reader, const HChar* name)
{
   for (UInt i = 0; i < reader->n_sections; i++)
      if (text_equals(section_name(reader, &reader->sections[i]), name))
         return &reader->sections[i];
   return NULL;
}

static void read_segments(ElfImage* image, const ElfInput* input, const Elf64_Ehdr* header)
{
   Elf64_Phdr* table = read_part(input, header->e_phoff, header->e_phnum * sizeof *table);
   if (!table)
      return;
   for (const Elf64_Phdr* entry = table; entry < table + header->e_phnum; entry++) {
      FileSegment segment = {entry->p_offset, entry->p_filesz, entry->p_vaddr};
      if (entry->p_type == PT_LOAD && (entry->p_flags & PF_X))
         VG_(addToXA)(image->segments, &segment);
      if (entry->p_type == PT_LOAD && (entry->p_flags & PF_W)) {
         VG_(addToXA)(image->data, &(Range){entry->p_vaddr, entry->p_vaddr + entry->p_memsz});
         VG_(addToXA)(image->initial_data, &segment);
      }
      image->is_executable |= entry->p_type == PT_INTERP;
      if (entry->p_type == PT_TLS) {
         SizeT alignment = VG_MAX(entry->p_align, 1);
         image->thread_local_size = VG_ROUNDUP(entry->p_memsz, alignment);
         image->thread_locals_offset = thread_locals_offset(image->thread_local_size, alignment);
      }
   }
   VG_(free)(table);
}

static void read_code_sections(ElfImage* image, const Reader* reader)
{
   for (UInt i = 0; i < reader->n_sections; i++) {
      const Elf64_Shdr* section = &reader->sections[i];
      const HChar* name = section_name(reader, section);
      CodeSection code = {{section->sh_addr, section->sh_addr + section->sh_size},
                          text_starts_with(name, ".plt") || text_equals(name, ".iplt")};
      if (section->sh_flags & SHF_EXECINSTR)
         VG_(addToXA)(image->sections, &code);
   }
}

static Int compare_symbols(const void* a, const void* b)
{
   return compare_words(((const Symbol*)a)->address, ((const Symbol*)b)->address);
}

// The full table holds all that the dynamic one does, unless it was partly stripped.
static const Elf64_Shdr* larger_symbol_table(const Reader* reader)
{
   const Elf64_Shdr* full = find_section(reader, ".symtab");
   const Elf64_Shdr* dynamic = find_section(reader, ".dynsym");
   return full && (!dynamic || full->sh_size >= dynamic->sh_size) ? full : dynamic;
}

// The assembler for arm64 marks each stretch of code with $x, and of data with $d.
static Bool is_name(const HChar* text)
{
   Bool is_mark =
      text[0] == '$' && (text[1] == 'x' || text[1] == 'd') && (!text[2] || text[2] == '.');
   return text[0] && !is_mark;
}

static void read_symbols(ElfImage* image, const Reader* reader)
{
   const Elf64_Shdr* section = larger_symbol_table(reader);
   if (!section || section->sh_link >= reader->n_sections)
      return;
   const Elf64_Shdr* names = &reader->sections[section->sh_link];
   image->names = read_section(reader, names);
   Elf64_Sym* table = image->names ? read_section(reader, section) : NULL;
   if (!table)
      return;

   SizeT count = section->sh_size / sizeof *table;
   VG_(hintSizeXA)(image->symbols, (Word)count + 1);
   Bool is_in_file = True; // the linker lists what it has made local after a file without a name
   for (const Elf64_Sym* entry = table; entry < table + count; entry++) {
      UInt type = ELF64_ST_TYPE(entry->st_info);
      if (type == STT_FILE)
         is_in_file = entry->st_name < names->sh_size && image->names[entry->st_name];
      Bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
      if ((!is_function && type != STT_OBJECT && type != STT_NOTYPE && type != STT_TLS) ||
          entry->st_shndx == SHN_UNDEF || entry->st_shndx >= reader->n_sections ||
          entry->st_name >= names->sh_size || !is_name(image->names + entry->st_name))
         continue;
      Bool in_code = (reader->sections[entry->st_shndx].sh_flags & SHF_EXECINSTR) != 0;
      Symbol symbol = {.address = entry->st_value,
                       .name = image->names + entry->st_name,
                       .size = (UInt)entry->st_size,
                       .is_code = in_code && (type != STT_OBJECT || entry->st_size > 0),
                       .is_typed = is_function,
                       .is_local = ELF64_ST_BIND(entry->st_info) == STB_LOCAL};
      symbol.is_private =
         symbol.is_local && is_in_file && ELF64_ST_VISIBILITY(entry->st_other) == STV_DEFAULT;
      VG_(addToXA)(type == STT_TLS ? image->thread_locals : image->symbols, &symbol);
   }
   VG_(free)(table);
   VG_(setCmpFnXA)(image->symbols, compare_symbols);
   VG_(sortXA)(image->symbols);
}

static void read_imports(ElfImage* image, const Reader* reader)
{
   const Elf64_Shdr *slots = find_section(reader, ".rela.plt"),
                    *symbols = find_section(reader, ".dynsym"),
                    *names = find_section(reader, ".dynstr");
   Elf64_Rela* relocations = read_section(reader, slots);
   Elf64_Sym* table = relocations ? read_section(reader, symbols) : NULL;
   image->import_names = table ? read_section(reader, names) : NULL;
   for (SizeT i = 0; image->import_names && i < slots->sh_size / sizeof *relocations; i++) {
      SizeT index = ELF64_R_SYM(relocations[i].r_info);
      if (index >= symbols->sh_size / sizeof *table || table[index].st_name >= names->sh_size)
         continue;
      Symbol import = {relocations[i].r_offset, image->import_names + table[index].st_name};
      VG_(addToXA)(image->imports, &import);
   }
   VG_(free)(table);
   VG_(free)(relocations);
}

static Bool is_within_code(const ElfImage* image, Range range)
{
   FOR_EACH (const CodeSection, section, image->sections)
      if (section->range.start <= range.start && range.end <= section->range.end)
         return range.start < range.end;
   return False;
}

// Toolchains give a function's start as 32 bits relative to the field itself. An entry in
// another encoding falls outside the code, and is dropped.
static void read_unwind_ranges(ElfImage* image, const Reader* reader)
{
   const Elf64_Shdr* section = find_section(reader, ".eh_frame");
   UChar* bytes = read_section(reader, section);
   if (!bytes)
      return;
   struct {
      UInt length, common_entry;
      Int start;
      UInt size;
   } entry;
   for (ULong at = 0; at + sizeof entry <= section->sh_size; at += 4ULL + entry.length) {
      VG_(memcpy)(&entry, bytes + at, sizeof entry);
      Addr start = section->sh_addr + at + 8 + (Addr)(Long)entry.start;
      Range range = {start, start + entry.size};
      if (entry.length >= 12 && entry.common_entry != 0 && is_within_code(image, range))
         VG_(addToXA)(image->unwind_ranges, &range);
   }
   VG_(free)(bytes);
}

// A probe's note holds three addresses (probe, base, semaphore), then its provider, its name and
// its arguments.
static void read_probe(ElfImage* image, const HChar* body, SizeT size)
{
   Addr addresses[3];
   if (size <= sizeof addresses || body[size - 1] != '\0')
      return;
   VG_(memcpy)(addresses, body, sizeof addresses);
   const HChar* provider = body + sizeof addresses;
   const HChar* name = provider + VG_(strlen)(provider) + 1;
   if (name >= body + size)
      return;
   const HChar* arguments = name + VG_(strlen)(name) + 1;
   Probe probe = {provider, name, arguments < body + size ? arguments : "", addresses[0],
                  addresses[2]};
   VG_(addToXA)(image->probes, &probe);
}

static void read_probes(ElfImage* image, const Reader* reader)
{
   enum { PROBE_NOTE = 3 };
   const Elf64_Shdr* section = find_section(reader, ".note.stapsdt");
   image->notes = read_section(reader, section);
   Elf64_Nhdr note;
   for (ULong at = 0; image->notes && at + sizeof note <= section->sh_size;) {
      VG_(memcpy)(&note, image->notes + at, sizeof note);
      ULong body = at + sizeof note + VG_ROUNDUP((ULong)note.n_namesz, 4);
      if (note.n_type == PROBE_NOTE && body + note.n_descsz <= section->sh_size)
         read_probe(image, image->notes + body, note.n_descsz);
      at = body + VG_ROUNDUP((ULong)note.n_descsz, 4);
   }
}

static void read_build_id(ElfImage* image, const Reader* reader)
{
   enum { ID_AT = sizeof(Elf64_Nhdr) + sizeof "GNU", LONGEST = 64 };
   const Elf64_Shdr* section = find_section(reader, ".note.gnu.build-id");
   UChar* note = read_section(reader, section);
   if (note && section->sh_size > ID_AT && section->sh_size <= ID_AT + LONGEST) {
      HChar* digit = image->build_id = VG_(calloc)("gccost.elf", 2 * LONGEST + 1, 1);
      for (ULong at = ID_AT; at < section->sh_size; at++) {
         *digit++ = "0123456789abcdef"[note[at] / 16];
         *digit++ = "0123456789abcdef"[note[at] % 16];
      }
   }
   VG_(free)(note);
}

void elf_read(ElfImage* image, const ElfInput* input)
{
   *image = (ElfImage){.symbols = NEW_ARRAY(Symbol),
                       .unwind_ranges = NEW_ARRAY(Range),
                       .sections = NEW_ARRAY(CodeSection),
                       .imports = NEW_ARRAY(Symbol),
                       .segments = NEW_ARRAY(FileSegment),
                       .probes = NEW_ARRAY(Probe),
                       .data = NEW_ARRAY(Range),
                       .initial_data = NEW_ARRAY(FileSegment),
                       .thread_locals = NEW_ARRAY(Symbol)};
   Elf64_Ehdr header;
   if (input->size < sizeof header || !input->read(input->handle, &header, sizeof header, 0) ||
       VG_(memcmp)(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
      return;
   Reader reader = {.input = input, .n_sections = header.e_shnum};
   image->is_executable = header.e_type == ET_EXEC;
   read_segments(image, input, &header);
   reader.sections = read_part(input, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
   if (!reader.sections)
      return;
   if (header.e_shstrndx < reader.n_sections) {
      reader.section_names = read_section(&reader, &reader.sections[header.e_shstrndx]);
      reader.section_names_size = reader.sections[header.e_shstrndx].sh_size;
   }
   read_code_sections(image, &reader);
   read_symbols(image, &reader);
   read_imports(image, &reader);
   read_unwind_ranges(image, &reader);
   read_probes(image, &reader);
   read_build_id(image, &reader);
   image->is_stripped = !find_section(&reader, ".symtab");
   const Elf64_Shdr* constants = find_section(&reader, ".rodata");
   if (constants)
      image->constants = (Range){constants->sh_addr, constants->sh_addr + constants->sh_size};
   VG_(free)(reader.section_names);
   VG_(free)(reader.sections);
}

void elf_release(ElfImage* image)
{
   VG_(deleteXA)(image->symbols);
   VG_(deleteXA)(image->unwind_ranges);
   VG_(deleteXA)(image->sections);
   VG_(deleteXA)(image->segments);
   VG_(deleteXA)(image->probes);
   VG_(deleteXA)(image->thread_locals);
   VG_(deleteXA)(image->data);
   VG_(deleteXA)(image->initial_data);
   VG_(deleteXA)(image->imports);
   VG_(free)(image->import_names);
   VG_(free)(image->names);
   VG_(free)(image->notes);
   VG_(free)(image->build_id);
}
