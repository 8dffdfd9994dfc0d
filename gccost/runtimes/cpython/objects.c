// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/cpython/objects.h"

static const PythonLayout layouts[] = {
   {"3.11", 11, 56, 8, 32, 48, 69, 72, 72, 184, 48, 48},
   {"3.12", 12, 56, 0, 0, 8, 70, 72, 68, 192, 40, 48},
   {"3.13", 13, 72, -1, 0, 8, 70, 72, 68, 200, 40, 48},
   {"3.14", 14, 72, -1, 0, 8, 74, 80, 68, 208, 40, 48},
   {"3.15", 15, 72, -1, 0, 8, 74, 80, 68, 208, 40, 40},
};

// These are the same in all of them.
enum {
   OBJECT_TYPE = 8,
   OBJECT_BODY = 16, // a variable object's length is here
   TYPE_NAME = 24,
   TYPE_BASIC_SIZE = 32,
   TYPE_FLAGS = 168,
   TYPE_BASE = 256,
   LIST_ITEMS = 24,
   LIST_ROOM = 32,
   DICT_KEYS = 32,
   DICT_VALUES = 40,
   SET_MASK = 32,
   SET_TABLE = 40,
   SET_SMALL_TABLE = 64,
   DEQUE_FIRST_BLOCK = 24,
   DEQUE_FIRST_INDEX = 40,
   DEQUE_BLOCK_ITEMS = 64,
   STRING_STATE = 32,
   FRAME_DATA = 24,
};

enum {
   HAS_INLINE_VALUES = 1 << 2,
   HAS_MANAGED_DICT = 1 << 4,
   IS_CONTAINER = 1 << 14,
   IS_LIST = 1 << 25,
   IS_TUPLE = 1 << 26,
   IS_DICT = 1 << 29,
};

enum { WORD = sizeof(UWord), LARGEST_BODY = 1 << 16, MOST_BASES = 64 };

typedef enum { OTHER, PLAIN, LIST, TUPLE, DICT, SET, DEQUE, GENERATOR, FRAME, WEAK, MODULE } Kind;

typedef struct {
   Addr address, name;
   UWord flags, bytes;
   Kind kind;
} Type;

typedef struct {
   UWord references;
   UChar log_size, log_index_bytes, has_only_strings;
   UInt version;
   UWord usable, n_entries;
} DictKeys;

PythonLayout python_layout;

Bool python_choose_layout(const HChar* version)
{
   for (UInt i = 0; version && i < COUNT_OF(layouts); i++)
      if (text_equals(layouts[i].version, version))
         python_layout = layouts[i];
   return python_layout.version != NULL;
}

static Kind kind_of(Addr type, UWord flags)
{
   static const struct {
      const HChar* name;
      Kind kind;
   } named[] = {{"set", SET},
                {"frozenset", SET},
                {"collections.deque", DEQUE},
                {"generator", GENERATOR},
                {"coroutine", GENERATOR},
                {"async_generator", GENERATOR},
                {"frame", FRAME},
                {"weakref.ReferenceType", WEAK},
                {"module", MODULE}};
   enum { IS_IMMUTABLE = 1 << 8 };
   if (flags & (IS_LIST | IS_TUPLE | IS_DICT))
      return flags & IS_LIST ? LIST : flags & IS_TUPLE ? TUPLE : DICT;
   for (UInt n = 0; type && n < MOST_BASES; type = guest_pointer_at(type + TYPE_BASE), n++)
      for (UInt i = 0; guest_pointer_at(type + TYPE_FLAGS) & IS_IMMUTABLE && i < COUNT_OF(named);
           i++)
         if (VG_STREQ(guest_text(guest_pointer_at(type + TYPE_NAME)), named[i].name))
            return named[i].kind;
   return PLAIN;
}

static NOINLINE const Type* read_type(Type* type, Addr address, Addr name)
{
   static const Type none;
   UWord flags = guest_pointer_at(address + TYPE_FLAGS);
   UWord bytes = guest_pointer_at(address + TYPE_BASIC_SIZE);
   if (!name || !(flags & IS_CONTAINER) || bytes < OBJECT_BODY || bytes > LARGEST_BODY)
      return &none;
   *type = (Type){address, name, flags, bytes, kind_of(address, flags)};
   return type;
}

// A class may die, and another take its address.
ALWAYS_INLINE const Type* type_of(Addr object)
{
   static Type recent[1024];
   Addr address = guest_pointer_at(object + OBJECT_TYPE);
   Addr name = guest_pointer_at(address + TYPE_NAME);
   Type* type = &recent[address / 32 % COUNT_OF(recent)];
   return LIKELY(type->address == address && type->name == name) ? type
                                                                 : read_type(type, address, name);
}

static UInt byte_at(Addr address)
{
   return guest_is_readable(address, 1) ? *(const UChar*)address : 0;
}

static const DictKeys* keys_of(Addr dict)
{
   Addr keys = guest_pointer_at(dict + DICT_KEYS);
   return keys % WORD == 0 && guest_is_readable(keys, sizeof(DictKeys)) ? (const DictKeys*)keys
                                                                        : NULL;
}

static UWord entry_words(const DictKeys* keys)
{
   return keys->has_only_strings ? 2 : 3;
}

// An instance's attributes, while it shares its keys with the rest of its class.
static Addr values_of(Addr object, const Type* type)
{
   if (python_layout.minor >= 13)
      return type->flags & HAS_INLINE_VALUES ? object + type->bytes : 0;
   if (!(type->flags & HAS_MANAGED_DICT))
      return 0;
   if (python_layout.minor == 11)
      return guest_pointer_at(object - 4 * WORD);
   Addr either = guest_pointer_at(object - 3 * WORD);
   return either & 1 ? either + 1 : 0;
}

// Until 3.12 their number is before them. Later their capacity is in a word of its own.
static UInt count_values(Addr values)
{
   return byte_at(python_layout.minor >= 13 ? values : values - 2);
}

// Its code tells how many slots it has.
static UWord frame_slots(Addr frame)
{
   Addr code = python_untagged(guest_pointer_at(frame + python_layout.frame_code));
   Long stack = 0, locals = 0;
   guest_read_integer(code + python_layout.code_first_line - 4, 4, &stack);
   guest_read_integer(code + python_layout.code_first_line + 4, 4, &locals);
   return (UWord)VG_MIN(stack + locals, LARGEST_BODY);
}

// Its basic size ends where the frame's slots begin.
static Addr frame_of(Addr generator, const Type* type)
{
   return generator + type->bytes - python_layout.frame_slots;
}

static UWord words_outside(Addr object, const Type* type)
{
   const DictKeys* keys;
   Addr values;
   switch (type->kind) {
   case TUPLE:
      return guest_pointer_at(object + OBJECT_BODY);
   case DEQUE:
      return VG_ROUNDUP(guest_pointer_at(object + OBJECT_BODY) + 1, DEQUE_BLOCK_ITEMS);
   case GENERATOR:
      return frame_slots(frame_of(object, type));
   case SET:
      return guest_pointer_at(object + SET_TABLE) == object + SET_SMALL_TABLE
                ? 0
                : 2 * (guest_pointer_at(object + SET_MASK) + 1);
   case DICT:
      values = guest_pointer_at(object + DICT_VALUES);
      keys = keys_of(object);
      if (values || !keys || keys->references != 1)
         return values ? count_values(values) + 1 : 0;
      return (sizeof(DictKeys) + (1UL << keys->log_index_bytes % 48)) / WORD +
             (keys->usable + keys->n_entries) * entry_words(keys);
   default:
      values = values_of(object, type);
      return values ? count_values(values) + 2 : 0;
   }
}

static UWord words_of(Addr object, Bool is_new)
{
   const Type* type = type_of(object);
   if (type->kind == OTHER)
      return 0;
   UWord outside = type->kind == LIST                  ? guest_pointer_at(object + LIST_ROOM)
                   : is_new && type->kind == GENERATOR ? 0
                                                       : words_outside(object, type);
   UWord before = LINKS_BYTES / WORD + (type->flags & HAS_MANAGED_DICT ? 2 : 0);
   return before + type->bytes / WORD + (outside >> 31 ? 0 : outside); // a list being sorted has -1
}

UWord python_words(Addr object)
{
   return words_of(object, False);
}

UWord python_words_when_new(Addr object)
{
   return words_of(object, True);
}

static void scan_words(Addr start, UWord count, void (*visit)(Addr word))
{
   if (count >> 32 || start % WORD || !guest_is_readable(start, count * WORD))
      return;
   for (const UWord* word = (const UWord*)start; count-- > 0; word++)
      if (*word)
         visit(*word);
}

static void scan_values(Addr values, void (*visit)(Addr word))
{
   enum { IS_EMBEDDED = 2, IS_VALID = 3 };
   if (python_layout.minor < 13)
      for (UInt i = 0; i < count_values(values); i++)
         scan_words(values + byte_at(values - 3 - i) * WORD, 1, visit);
   else if (!byte_at(values + IS_EMBEDDED) || byte_at(values + IS_VALID))
      scan_words(values + WORD, count_values(values), visit);
}

static void scan_dict(Addr dict, void (*visit)(Addr word))
{
   const DictKeys* keys = keys_of(dict);
   Addr values = guest_pointer_at(dict + DICT_VALUES);
   if (values)
      scan_values(values, visit);
   else if (keys)
      scan_words((Addr)(keys + 1) + (1UL << keys->log_index_bytes % 48),
                 keys->n_entries * entry_words(keys), visit);
}

// Each block has a link at both ends.
static void scan_deque(Addr deque, void (*visit)(Addr word))
{
   UWord left = guest_pointer_at(deque + OBJECT_BODY);
   UWord first = guest_pointer_at(deque + DEQUE_FIRST_INDEX) % DEQUE_BLOCK_ITEMS;
   for (Addr block = guest_pointer_at(deque + DEQUE_FIRST_BLOCK);
        block && left > 0 && left >> 32 == 0; first = 0) {
      UWord count = VG_MIN(left, DEQUE_BLOCK_ITEMS - first);
      scan_words(block + (1 + first) * WORD, count, visit);
      left -= count;
      block = guest_pointer_at(block + (1 + DEQUE_BLOCK_ITEMS) * WORD);
   }
}

void python_scan_frame(Addr frame, void (*visit)(Addr word))
{
   Addr slots = frame + python_layout.frame_slots;
   for (UWord i = frame_slots(frame), reference; i-- > 0;)
      if (guest_read_word(slots + i * WORD, &reference) && reference)
         visit(python_untagged(reference));
}

void python_scan(Addr object, void (*visit)(Addr word))
{
   const Type* type = type_of(object);
   UWord length = guest_pointer_at(object + OBJECT_BODY), first = OBJECT_BODY;
   switch (type->kind) {
   case OTHER:
      return;
   case LIST:
      scan_words(guest_pointer_at(object + LIST_ITEMS), length, visit);
      first = LIST_ROOM + WORD;
      break;
   case DICT:
      scan_dict(object, visit);
      break;
   case DEQUE:
      scan_deque(object, visit);
      break;
   case WEAK:
      first += WORD;
      break;
   case GENERATOR:
      python_scan_frame(frame_of(object, type), visit);
      break;
   case FRAME: // as in a traceback, which takes the variables over when the function is left
      if (guest_pointer_at(object + FRAME_DATA) == frame_of(object, type))
         python_scan_frame(frame_of(object, type), visit);
      break;
   case TUPLE:
      scan_words(object + (python_layout.minor >= 14 ? 4 : 3) * WORD, length, visit);
      first = type->bytes;
      break;
   case SET:
      if (words_outside(object, type) > 0)
         scan_words(guest_pointer_at(object + SET_TABLE), words_outside(object, type), visit);
      break;
   default:
      break;
   }
   if (first < type->bytes)
      scan_words(object + first, (type->bytes - first) / WORD, visit);
   if (type->flags & HAS_MANAGED_DICT)
      scan_words(object - 3 * WORD, 1, visit);
   if (values_of(object, type))
      scan_values(values_of(object, type), visit);
}

Addr python_module_dictionary(Addr object)
{
   return type_of(object)->kind == MODULE ? guest_pointer_at(object + OBJECT_BODY) : 0;
}

Addr python_module_name(Addr module)
{
   return guest_pointer_at(module + python_layout.module_name);
}

// A file's name may have lone surrogates, which stand for bytes that are not UTF-8.
static HChar* add_utf8(HChar* end, UInt letter)
{
   enum { ESCAPED_BYTES = 0xdc80 };
   UInt more = letter < 0x80 || letter - ESCAPED_BYTES < 0x80 ? 0
               : letter < 0x800                               ? 1
               : letter < 0x10000                             ? 2
                                                              : 3;
   *end++ = (HChar)(more ? 0xff80 >> more | letter >> 6 * more : letter);
   while (more-- > 0)
      *end++ = (HChar)(0x80 | (letter >> 6 * more & 0x3f));
   return end;
}

HChar* python_text(Addr string)
{
   enum { LONGEST = 4096, IS_COMPACT = 1 << 5, IS_ASCII = 1 << 6 };
   UInt state = byte_at(string + STRING_STATE), width = state >> 2 & 7;
   UWord length = state & IS_COMPACT && width <= 4
                     ? VG_MIN(guest_pointer_at(string + OBJECT_BODY), LONGEST)
                     : 0;
   UInt more_fields = state & IS_ASCII ? 0 : python_layout.minor == 11 ? 3 : 2;
   Addr letters = string + python_layout.ascii_text + more_fields * WORD;
   HChar *text = VG_(calloc)("gccost.text", 4 * length + 1, 1), *end = text;
   Long letter;
   for (UWord i = 0;
        width && i < length && guest_read_integer(letters + i * width, (Int)width, &letter); i++)
      end = add_utf8(end, (UInt)letter);
   return text;
}
