// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/translate/probes.h"

#include "engine/translate/attempts.h"
#include "engine/translate/rewrite.h"

typedef struct {
   const Binary* binary;
   const Probe* probe;
   ProbeHook hook;
   void* context;
} HookedProbe;

static XArray* hooked; // HookedProbe

static void raise_semaphore(const HookedProbe* entry)
{
   Addr address = entry->probe->semaphore + entry->binary->bias;
   if (entry->probe->semaphore &&
       VG_(am_is_valid_for_client)(address, sizeof(UShort), VKI_PROT_READ | VKI_PROT_WRITE) &&
       *(UShort*)address == 0)
      *(UShort*)address = 1;
}

static void on_load(Binary* binary)
{
   FOR_EACH (const HookedProbe, entry, hooked)
      if (entry->binary == binary)
         raise_semaphore(entry);
}

static Bool is_at(const HookedProbe* entry, const Binary* binary, const IRStmt* statement)
{
   return statement->tag == Ist_IMark && entry->binary == binary &&
          entry->probe->address + binary->bias == statement->Ist.IMark.addr;
}

static Bool is_probe(const Binary* binary, const IRStmt* statement)
{
   FOR_EACH (const HookedProbe, entry, hooked)
      if (is_at(entry, binary, statement))
         return True;
   return False;
}

// A probe is a `nop`, so its hook can come straight after it.
static IRSB* add_hooks(IRSB* in, Placement place)
{
   const Binary* binary = place.function->binary;
   Bool has_probe = False;
   for (Int i = 0; i < in->stmts_used; i++)
      has_probe |= in->stmts[i]->tag == Ist_IMark && is_probe(binary, in->stmts[i]);
   IRSB* out = has_probe ? attempt_with_all_registers(in) : in;
   if (out)
      return out;

   out = deepCopyIRSBExceptStmts(in);
   for (Int i = 0; i < in->stmts_used; i++) {
      IRStmt* statement = in->stmts[i];
      addStmtToIRSB(out, statement);
      FOR_EACH (const HookedProbe, entry, hooked)
         if (is_at(entry, binary, statement))
            ir_call(out, NULL, entry->hook,
                    mkIRExprVec_2(IRExpr_GSPTR(), ir_pointer(entry->context)));
      if (is_probe(binary, statement))
         rewrite_end_run(out, statement->Ist.IMark.addr + statement->Ist.IMark.len);
   }
   return out;
}

void probes_init(void)
{
   hooked = NEW_ARRAY(HookedProbe);
   binaries_observe_load(on_load);
}

void probes_hook(const Binary* binary, const Probe* probe, ProbeHook hook, void* context)
{
   if (VG_(sizeXA)(hooked) == 0)
      rewrite_add(add_hooks);
   VG_(addToXA)(hooked, &(HookedProbe){binary, probe, hook, context});
   raise_semaphore(array_last(hooked));
}

Bool probe_is_named(const Probe* probe, const HChar* name)
{
   SizeT length = VG_(strlen)(probe->provider);
   if (!text_starts_with(name, probe->provider) || name[length] != ':')
      return False;
   const HChar* own = probe->name;
   for (name += length + 1; *name; name++) {
      if (*name == '-' && text_starts_with(own, "__"))
         own += 2;
      else if (*name != *own++)
         return False;
   }
   return *own == '\0';
}

Bool probe_argument_find(const Binary* binary, const Probe* probe, UInt index,
                         ProbeArgument* argument)
{
   if (!probe_argument_parse(probe->arguments, index, argument))
      return False;
   const Symbol* symbol = argument->symbol[0] ? binary_find_symbol(binary, argument->symbol) : NULL;
   if (symbol)
      argument->offset += (Long)symbol->address;
   return symbol || !argument->symbol[0];
}

static UWord register_value(const Registers* registers, Int number)
{
   Addr first = guest_general_registers(registers).start;
   return number == NO_REGISTER ? 0 : ((const UWord*)first)[number];
}

Bool probe_argument_read(const Binary* binary, const ProbeArgument* argument,
                         const Registers* registers, Long* value)
{
   UWord word = register_value(registers, argument->base) +
                register_value(registers, argument->index) * (UWord)argument->scale +
                (UWord)argument->offset + (argument->symbol[0] ? binary->bias : 0);
   if (argument->is_in_memory)
      return guest_read_integer(word, argument->size, value);
   *value = integer_of_size(word, argument->size);
   return True;
}
