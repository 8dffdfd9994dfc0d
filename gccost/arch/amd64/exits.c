// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/amd64/exits.h"

#include "arch/amd64/paths.h"
#include "arch/registers.h"

#include "pub_tool_tooliface.h"

enum { COUNT_DOWN_SIZE = 9, NEAR_SETTING_SIZE = 11, FAR_SETTING_SIZE = 17, JUMP_BACK_SIZE = 5 };

static Bool is_on;

void exits_turn_on(void)
{
   is_on = True;
}

static Bool is_near(Addr address)
{
   return address < 1UL << 31;
}

static void set_instruction_pointer(Code* code, Addr address)
{
   if (is_near(address)) {
      assemble_store_constant(code, RBP, OFFSET_INSTRUCTION_POINTER, (Int)address);
   } else {
      assemble_wide_constant(code, RAX, address);
      assemble_memory(code, OPCODE_STORE, RAX, RBP, OFFSET_INSTRUCTION_POINTER);
   }
}

// The core may have redirected the address that the program jumped to. It then needs that one.
void exits_place_entry(const VexTranslateArgs* translation, Bool may_fault)
{
   const UChar count_down[] = {0xff, 0x4d, offsetof(Registers, host_EvC_COUNTER)},
               leave[] = {0xff, 0x65, offsetof(Registers, host_EvC_FAILADDR)};
   Addr address = ((const VgCallbackClosure*)translation->callback_opaque)->nraddr;
   assemble_bytes(&usual_path, count_down, sizeof count_down);
   paths_begin_detour(IF_NEGATIVE);
   tl_assert(paths_usual_size() == COUNT_DOWN_SIZE);
   set_instruction_pointer(&rare_path, address);
   assemble_bytes(&rare_path, leave, sizeof leave);
   paths_end_detour();
   if (may_fault)
      set_instruction_pointer(&usual_path, address);
}

// The detour never takes its jump back, which serves to find the usual path's jump.
void exits_place_jump(Condition condition, Addr target, const void* chainer)
{
   paths_begin_detour(condition);
   set_instruction_pointer(&rare_path, target);
   assemble_chained_jump(&rare_path, chainer);
   paths_end_detour();
}

static UChar* end_of_usual_jump(UChar* patched)
{
   return assembler_target(patched + CHAINED_JUMP_SIZE + JUMP_BACK_SIZE);
}

__typeof__(LibVEX_evCheckSzB) __real_LibVEX_evCheckSzB, __wrap_LibVEX_evCheckSzB;
__typeof__(LibVEX_Chain) __real_LibVEX_Chain, __wrap_LibVEX_Chain;
__typeof__(LibVEX_UnChain) __real_LibVEX_UnChain, __wrap_LibVEX_UnChain;

// A forward jump is chained to just after the count-down.
Int __wrap_LibVEX_evCheckSzB(VexArch host)
{
   return is_on ? COUNT_DOWN_SIZE : __real_LibVEX_evCheckSzB(host);
}

// A target that is too far for the usual path's jump is reached through the rare one.
VexInvalRange __wrap_LibVEX_Chain(VexArch host, VexEndness endness, void* patched,
                                  const void* chainer, const void* target)
{
   Long distance = is_on ? (const UChar*)target - end_of_usual_jump(patched) : 0;
   if (is_on && distance == (Int)distance)
      assembler_aim(end_of_usual_jump(patched), target);
   return __real_LibVEX_Chain(host, endness, patched, chainer, target);
}

// Six bytes before its end, a near setting of the instruction pointer has a high byte of the
// offset, which is 0, and a far one has its opcode.
VexInvalRange __wrap_LibVEX_UnChain(VexArch host, VexEndness endness, void* patched,
                                    const void* target, const void* chainer)
{
   const UChar* start = patched;
   if (is_on)
      assembler_aim(end_of_usual_jump(patched),
                    start - (start[-6] == 0 ? NEAR_SETTING_SIZE : FAR_SETTING_SIZE));
   return __real_LibVEX_UnChain(host, endness, patched, target, chainer);
}
