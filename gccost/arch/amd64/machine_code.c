// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/machine_code.h"

#include "base/guest.h"

Addr machine_code_system_call(Addr next)
{
   return next - 2;
}

static Bool is_code_at(Addr address, const HChar* code)
{
   SizeT size = VG_(strlen)(code);
   return guest_is_readable(address, size) && VG_(memcmp)((const void*)address, code, size) == 0;
}

// A system call that is to be restarted is still ahead.
Bool machine_code_has_yielded(const Registers* registers)
{
   const HChar *system_call = "\x0f\x05", *client_request = "\x48\x87\xdb";
   Addr next = registers->guest_RIP;
   return is_code_at(next - 2, system_call) || is_code_at(next, system_call) ||
          is_code_at(next - 3, client_request);
}

Bool machine_code_is_jump(Addr instruction)
{
   return is_code_at(instruction, "\xe9") || is_code_at(instruction, "\xeb");
}

static Addr operand_at(Addr address)
{
   Int operand;
   VG_(memcpy)(&operand, (const void*)address, sizeof operand);
   return (Addr)(Long)operand;
}

Bool machine_code_calls(Range code, Addr target)
{
   enum { CALL = 0xe8, CALL_SIZE = 5 };
   if (!guest_is_readable(code.start, code.end - code.start))
      return False;
   for (Addr at = code.start; at + CALL_SIZE <= code.end; at++)
      if (*(const UChar*)at == CALL && at + CALL_SIZE + operand_at(at + 1) == target)
         return True;
   return False;
}

// An entry of the PLT is `jmp *SLOT(%rip)`, perhaps after endbr64 and bnd. Otherwise returns 0.
static Addr slot_of_plt_entry(Addr entry)
{
   entry += is_code_at(entry, "\xf3\x0f\x1e\xfa") ? 4 : 0;
   entry += is_code_at(entry, "\xf2") ? 1 : 0;
   Bool is_jump = is_code_at(entry, "\xff\x25") && guest_is_readable(entry, 6);
   return is_jump ? entry + 6 + operand_at(entry + 2) : 0;
}

// The operand has 32 bits, and is absolute or relative to its own end.
Bool machine_code_refers_to(Range code, Addr target)
{
   if (!guest_is_readable(code.start, code.end - code.start))
      return False;
   for (Addr at = code.start; at + sizeof(Int) <= code.end; at++) {
      Addr named = at + sizeof(Int) + operand_at(at);
      if (named == target || operand_at(at) == target || guest_pointer_at(named) == target ||
          slot_of_plt_entry(named) == target)
         return True;
   }
   return False;
}

static Bool skip_code(const HChar** code, const HChar* expected)
{
   Bool is_there = text_starts_with(*code, expected);
   *code += is_there ? VG_(strlen)(expected) : 0;
   return is_there;
}

// Without optimisation, the argument goes to %rax by way of the frame, and the fields of a larger
// function are loaded in no particular order.
Bool machine_code_read_accessor(Addr function, UWord* offset)
{
   const HChar* code = (const HChar*)function;
   static const HChar endbr64[] = "\xf3\x0f\x1e\xfa", pop_and_return[] = "\x5d\xc3";
   static const HChar through_frame[] = "\x55\x48\x89\xe5\x48\x89\x7d\xf8\x48\x8b\x45\xf8";
   enum { LOOKED_AT = 32, RAX = 0, RDI = 7, BYTE_OFFSET = 1, WORD_OFFSET = 2 };
   if (!guest_is_readable((Addr)code, LOOKED_AT))
      return False;
   skip_code(&code, endbr64);
   Bool has_frame = skip_code(&code, through_frame);
   if (!skip_code(&code, "\x48\x8b") && !skip_code(&code, "\x48\x89")) // a load, or a store
      return False;
   UInt form = (UChar)*code >> 6, base = (UChar)*code % 8;
   Int size = form == BYTE_OFFSET ? 1 : 4;
   Long displacement;
   if (base != (has_frame ? RAX : RDI) || (form != BYTE_OFFSET && form != WORD_OFFSET) ||
       !guest_read_integer((Addr)code + 1, -size, &displacement))
      return False;
   *offset = (UWord)displacement;
   return displacement >= 0 && (!has_frame || text_starts_with(code + 1 + size, pop_and_return));
}
