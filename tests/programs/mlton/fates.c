// SPDX-License-Identifier: GPL-2.0-or-later
#include <stdlib.h>

static void* cache[8];

void* make_freed(void)
{
   return malloc(100);
}

void* make_kept(void)
{
   return malloc(200);
}

void* make_on_thread(void)
{
   return malloc(250);
}

void* make_cached(void)
{
   static int count;
   return cache[count++] = malloc(300);
}

void* make_nested(void)
{
   void** outer = malloc(sizeof *outer);
   *outer = malloc(400);
   return outer;
}

void* make_inner(void)
{
   return (char*)malloc(450) + 32;
}

void make_into(void** result)
{
   *result = malloc(500);
}

void* make_shared(void)
{
   return malloc(600);
}

void release(void* block)
{
   free(block);
}

int look(void* block)
{
   return block == cache[0];
}

void quit(void)
{
   exit(0);
}
