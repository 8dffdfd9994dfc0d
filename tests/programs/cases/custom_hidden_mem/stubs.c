#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <stdlib.h>
#include <string.h>

#define FRAME_BYTES 65536
#define Frame(v) (*(long**)Data_custom_val(v))
static long held, peak;

static void frame_finalize(value v)
{
   free(Frame(v));
   held -= FRAME_BYTES;
}
static struct custom_operations ops = {.identifier = "case.frame", .finalize = frame_finalize};

static long* frame_new(long n)
{
   long* p = malloc(FRAME_BYTES);
   for (size_t i = 0; i < FRAME_BYTES / sizeof *p; i += 512)
      p[i] = n; /* touch each page */
   if ((held += FRAME_BYTES) > peak)
      peak = held;
   return p;
}

value frame_create_hides_memory(value n)
{
   value v = caml_alloc_custom(&ops, sizeof(long*), 0, 1); /* FAULT */
   Frame(v) = frame_new(Long_val(n));
   return v;
}

value frame_create_declares_memory(value n)
{
   value v = caml_alloc_custom_mem(&ops, sizeof(long*), FRAME_BYTES);
   Frame(v) = frame_new(Long_val(n));
   return v;
}

value frame_first(value v)
{
   return Val_long(Frame(v)[0]);
}
value frame_peak_bytes(value unit)
{
   return Val_long(peak);
}
