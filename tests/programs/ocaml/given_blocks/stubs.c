// SPDX-License-Identifier: GPL-2.0-or-later
#define CAML_INTERNALS
#define CAML_NAME_SPACE
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <caml/alloc.h>
#include <caml/backtrace_prim.h>
#include <caml/codefrag.h>
#include <caml/custom.h>
#include <caml/io.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <caml/skiplist.h>

// Only native code has these, and only OCaml 5 has the second.
void caml_register_frametable(intnat* table) __attribute__((weak));
void caml_register_frametables(void** tables, int n) __attribute__((weak));

enum { SIZE = 200, HEADER = 40 };

typedef struct {
   char* description;
   char padding[2000];
   struct custom_operations operations;
} Class;

static struct custom_operations* new_class(void (*finalize)(value))
{
   Class* class = calloc(1, sizeof *class);
   class->description = strdup("a class");
   class->operations.identifier = strdup("class");
   class->operations.finalize = finalize;
   return &class->operations;
}

static void free_class(value custom)
{
   Class* class = (Class*)((char*)Custom_ops_val(custom) - offsetof(Class, operations));
   free(class->description);
   free((char*)class->operations.identifier);
   free(class);
}

static void free_nothing(value custom)
{
}

static value new_value(struct custom_operations* operations)
{
   value custom = caml_alloc_custom(operations, sizeof(long), 0, 1);
   *(long*)Data_custom_val(custom) = 0;
   return custom;
}

static int register_code(char* block)
{
   return caml_register_code_fragment(block + HEADER, block + SIZE, DIGEST_IGNORE, NULL);
}

value keep_registered(value unit)
{
   caml_register_custom_operations(new_class(NULL));
   return unit;
}

value keep_in_value(value unit)
{
   return new_value(new_class(NULL));
}

value keep_for_finaliser(value unit)
{
   return new_value(new_class(free_class));
}

// It is too large for the minor heap, and the sweeper reads `finalize` only when it dies.
value keep_for_late_finaliser(value unit)
{
   struct custom_operations* operations = new_class(NULL);
   value custom = caml_alloc_custom(operations, 8000, 0, 1);
   memset(Data_custom_val(custom), 0, 8000);
   operations->finalize = free_class;
   return custom;
}

static void free_data(value custom)
{
   free(*(void**)Data_custom_val(custom));
}

// One table has no finaliser for its first value, as if malloc had given its address to another.
value keep_in_changed_table(value is_first)
{
   static struct custom_operations operations = {"changed"};
   operations.finalize = Bool_val(is_first) ? NULL : free_data;
   value custom = new_value(&operations);
   *(void**)Data_custom_val(custom) = calloc(1, SIZE);
   return custom;
}

// The runtime is passed each place in a buffer, and keeps none.
value show_buffer(value size)
{
   char* buffer = malloc(Long_val(size));
   for (long i = 0; i < Long_val(size); i++)
      caml_find_code_fragment_by_pc(buffer + i);
   free(buffer);
   return Val_unit;
}

value keep_code(value unit)
{
   register_code(calloc(1, SIZE));
   return unit;
}

value keep_wrapped_code(value unit)
{
   char* block = calloc(1, SIZE);
   register_code(block);
   return caml_copy_nativeint((intnat)block);
}

value keep_frames(value unit)
{
   if (caml_register_frametable)
      caml_register_frametable(calloc(1, SIZE));
   if (caml_register_frametables)
      caml_register_frametables((void*[]){calloc(1, SIZE), calloc(1, SIZE)}, 2);
   return unit;
}

value keep_in_tables(value unit)
{
   static struct ext_table table;
   static struct skiplist list;
   if (!table.contents)
      caml_ext_table_init(&table, 1);
   int index = caml_ext_table_add(&table, calloc(1, SIZE));
   caml_skiplist_insert(&list, index, (uintnat)calloc(1, SIZE));
   return unit;
}

value keep_name(value channel)
{
   caml_stat_free(Channel(channel)->name);
   Channel(channel)->name = caml_stat_strdup("name");
   return Val_unit;
}

value keep_in_state(value unit)
{
   Caml_state->backtrace_buffer = caml_stat_alloc(BACKTRACE_BUFFER_SIZE * sizeof(backtrace_slot));
   return unit;
}

value keep_in_variable(value unit)
{
   struct channel* channel = calloc(1, sizeof *channel);
   channel->fd = -1;
   channel->max = (char*)channel; // it is not for output
   channel->next = caml_all_opened_channels;
   channel->next->prev = channel;
   caml_all_opened_channels = channel;
   return unit;
}

value lose_with_value(value unit)
{
   struct custom_operations* operations = calloc(1, sizeof *operations);
   operations->identifier = "lost";
   return new_value(operations);
}

value lose_after_finaliser(value unit)
{
   struct custom_operations* operations = calloc(1, sizeof *operations);
   operations->identifier = "lost";
   operations->finalize = free_nothing;
   return new_value(operations);
}

value lose_code(value unit)
{
   caml_remove_code_fragment(caml_find_code_fragment_by_num(register_code(calloc(1, SIZE))));
   return unit;
}

value lose_table(value unit)
{
   struct ext_table table;
   caml_ext_table_init(&table, 1);
   caml_ext_table_add(&table, calloc(1, SIZE));
   return unit;
}

value lose_name(value channel)
{
   char* volatile* name = &Channel(channel)->name;
   char* before = *name;
   *name = caml_stat_strdup("lost");
   *name = before;
   return Val_unit;
}

// The channel's buffer then has the block's address.
value lose_written(value channel)
{
   void** block = calloc(1, SIZE);
   block[0] = block;
   caml_really_putblock(Channel(channel), (char*)block, SIZE);
   return Val_unit;
}
