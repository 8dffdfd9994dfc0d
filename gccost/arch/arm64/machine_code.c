// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/machine_code.h"

#include "arch/arm64/encoding.h"

#define FORM_ADDRESS ((Form){0x9f000000, 0x10000000}) // adr
#define FORM_ACCESS ((Form){0x3f000000, 0x39000000})  // as FORM_LOAD or FORM_STORE, of any size
#define FORM_HINT ((Form){0xfffff01f, 0xd503201f})    // such as bti and paciasp

Addr machine_code_system_call(Addr next)
{
   return next - INSTRUCTION_SIZE;
}

// A system call that is to be restarted is still ahead.
Bool machine_code_has_yielded(const Registers* registers)
{
   const UInt system_call = 0xd4000001, client_request = 0xaa0a014a;
   Addr next = guest_instruction_pointer(registers);
   UInt last = instruction_at(next - INSTRUCTION_SIZE);
   return last == system_call || last == client_request || instruction_at(next) == system_call;
}

Bool machine_code_is_jump(Addr instruction)
{
   return has_form(instruction_at(instruction), FORM_BRANCH);
}

Bool machine_code_calls(Range code, Addr target)
{
   for (Addr at = code.start; at < code.end; at += INSTRUCTION_SIZE)
      if (has_form(instruction_at(at), FORM_CALL) && branch_target(at) == target)
         return True;
   return False;
}

// An address is made in two steps, the first of which gives its 4 KiB page. Returns 0 for any other
// instruction. The linker may turn `adrp` into `adr`.
static Addr page_named_at(Addr address)
{
   UInt instruction = instruction_at(address);
   Addr distance = signed_field_of(instruction, 5, 19) << 2 | field_of(instruction, 29, 2);
   if (has_form(instruction, FORM_PAGE))
      return ((address >> 12) + distance) << 12;
   return has_form(instruction, FORM_ADDRESS) ? address + distance : 0;
}

// What an instruction adds to register_n, to make an address or to use it.
static Bool read_offset(UInt instruction, UWord* offset)
{
   Bool is_access = has_form(instruction, FORM_ACCESS);
   *offset = (UWord)field_of(instruction, 10, 12) << (is_access ? field_of(instruction, 30, 2) : 0);
   return is_access || has_form(instruction, FORM_ADD_CONSTANT);
}

static Addr after_hints(Addr code)
{
   while (has_form(instruction_at(code), FORM_HINT))
      code += INSTRUCTION_SIZE;
   return code;
}

// An entry of the PLT starts by loading its slot. Otherwise returns 0.
static Addr slot_of_plt_entry(Addr entry)
{
   enum { PLT_REGISTER = 16 };
   entry = after_hints(entry);
   UInt load = instruction_at(entry + INSTRUCTION_SIZE);
   UWord offset;
   return page_named_at(entry) && register_n(load) == PLT_REGISTER && read_offset(load, &offset)
             ? page_named_at(entry) + offset
             : 0;
}

// The second step may be anywhere in the function, as when the first is taken out of a loop.
static Bool completes_address(Range code, UInt base, Addr page, Addr target)
{
   for (Addr at = code.start; at < code.end; at += INSTRUCTION_SIZE) {
      UInt instruction = instruction_at(at);
      UWord offset;
      if (register_n(instruction) == base && read_offset(instruction, &offset) &&
          (page + offset == target || guest_pointer_at(page + offset) == target))
         return True;
   }
   return False;
}

Bool machine_code_refers_to(Range code, Addr target)
{
   for (Addr at = code.start; at < code.end; at += INSTRUCTION_SIZE) {
      UInt instruction = instruction_at(at);
      Addr page = page_named_at(at);
      if (page && completes_address(code, register_d(instruction), page, target))
         return True;
      if ((has_form(instruction, FORM_CALL) || has_form(instruction, FORM_BRANCH)) &&
          (branch_target(at) == target || slot_of_plt_entry(branch_target(at)) == target))
         return True;
   }
   return False;
}

// Without optimisation, the argument goes by way of the frame.
Bool machine_code_read_accessor(Addr function, UWord* offset)
{
   // sub sp, sp, #16; str x0, [sp, #8]; ldr x0, [sp, #8]
   static const UInt through_frame[] = {0xd10043ff, 0xf90007e0, 0xf94007e0};
   Addr code = after_hints(function);
   Bool has_frame = guest_is_readable(code, sizeof through_frame) &&
                    VG_(memcmp)((const void*)code, through_frame, sizeof through_frame) == 0;
   code += has_frame ? sizeof through_frame : 0;
   UInt access = instruction_at(code);
   return (has_form(access, FORM_LOAD) || has_form(access, FORM_STORE)) &&
          register_n(access) == 0 && read_offset(access, offset) &&
          (!has_frame || has_form(instruction_at(code + 2 * INSTRUCTION_SIZE), FORM_RETURN));
}
