// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/machine.h"

#include "arch/arm64/encoding.h"
#include "runtimes/ocaml/abi/versions.h"

Addr ocaml5_saved_registers(const Registers* registers)
{
   return ocaml_saved_registers(ocaml_state_in(registers));
}

// Not every callee saves x30 in the same place, so the call's address is taken from its edge.
// Glue's calls have the edges of its caller. It calls only OCaml code, which saves x30 at the top
// of its frame.
Addr ocaml_return_address(const Segment* segment, UInt depth, Addr low)
{
   if (depth == segment_depth(segment))
      return 0; // C code has just returned straight to it, so the call was one that cannot collect
   const Spot* call = frame_at(segment, depth + 1).edge->spot;
   return frame_at(segment, depth).edge->callee->glue == GLUE_NONE
             ? call->address + call->size
             : guest_pointer_at(low - sizeof(Addr));
}

// OCaml 5 puts a function's call of caml_call_realloc_stack before its symbol, and falls into the
// function afterwards. The handler of exceptions in caml_start_program lies after that one's end.
Fragment ocaml_fragment(Range code)
{
   enum { TRAP_POINTER = 26, DOMAIN_STATE = 28 };
   const UInt restore_link = 0xa8c17bf0;   // ldp x16, x30, [sp], #16
   const UInt mark_exception = 0xb27f0000; // orr x0, x0, #2
   if (instruction_at(code.end - INSTRUCTION_SIZE) == restore_link)
      return FRAGMENT_OF_NEXT;
   UInt first = instruction_at(code.start);
   Bool is_handler = has_form(first, FORM_STORE) && register_d(first) == TRAP_POINTER &&
                     register_n(first) == DOMAIN_STATE &&
                     instruction_at(code.start + INSTRUCTION_SIZE) == mark_exception;
   return is_handler ? FRAGMENT_OF_PREVIOUS : FRAGMENT_NONE;
}

// An allocation of 24 bytes has one of two forms:
//
//       ldr  x16, young_limit               bl   caml_alloc2
//       sub  x27, x27, #24                  add  REG, x27, #8
//       cmp  x27, x16
//       b.lo slow
//    1: add  REG, x27, #8
//       ...
// slow: bl   caml_call_gc
//       b    1b
//
// Where `slow` is too far for `b.lo`, a `b` leads there, and `b.hs` skips that.
UInt ocaml_allocation_returns(Addr instruction, UInt size, Addr returns[MAX_ALLOCATION_RETURNS])
{
   const Form take_block = {0xffffffe0, 0x91002360}, branch_if_lower = {0xff00001f, 0x54000003};
   if (!has_form(instruction_at(instruction), take_block))
      return 0;
   Addr before = instruction - INSTRUCTION_SIZE;
   UInt branch = instruction_at(before);
   if (has_form(branch, branch_if_lower))
      returns[0] = instruction + signed_field_of(branch, 5, 19) * INSTRUCTION_SIZE;
   else if (has_form(branch, FORM_BRANCH))
      returns[0] = branch_target(before) + INSTRUCTION_SIZE;
   else
      returns[0] = instruction;
   return 1;
}

// An untagged int is tagged by `lsl`, or by an `add` that shifts its second operand left.
RegisterUse ocaml_register_use(Addr instruction)
{
   const Form move = {0xffe0ffe0, 0xaa0003e0};
   const Form untag = {0xfffffc00, 0x9341fc00};         // asr #1
   const Form shift = {0x9f800000, 0x93000000};         // lsl, lsr, asr and sbfm
   const Form with_constant = {0x9f800000, 0x91000000}; // add, sub and cmp
   const Form with_register = {0x9f200000, 0x8b000000}; // likewise
   const Form constant = {0x1f800000, 0x12800000}, bit_pattern = {0xff8003e0, 0xb20003e0};
   const Form load_nearby = {0xffe00000, 0xf8400000}, store_nearby = {0xffe00000, 0xf8000000};
   const Form load_pair = {0xfe400000, 0xa8400000};
   enum { NOT_GENERAL = 31 }; // sp or xzr
   UInt code = instruction_at(instruction);
   UInt d = register_d(code) == NOT_GENERAL ? 0 : 1U << register_d(code);
   UInt n = 1U << register_n(code), m = 1U << register_m(code);
   RegisterUse use = {INSTRUCTION_SIZE, .written = d};
   if (has_form(code, move)) {
      use.copied = m;
   } else if (has_form(code, untag)) {
      use.untagged = n;
   } else if (has_form(code, shift)) {
      use.as_numbers = n;
   } else if (has_form(code, with_register)) {
      Bool shifts_left = field_of(code, 22, 2) == 0 && field_of(code, 10, 6) == 1;
      use.as_numbers = shifts_left ? m : 0;
      use.read = d ? 0 : n | m;
      use.is_last = !shifts_left;
   } else if (has_form(code, with_constant) || has_form(code, FORM_LOAD) ||
              has_form(code, load_nearby) || has_form(code, load_pair)) {
      use.read = n;
   } else if (has_form(code, FORM_STORE) || has_form(code, store_nearby)) {
      use = (RegisterUse){INSTRUCTION_SIZE, .read = d};
   } else if (!has_form(code, constant) && !has_form(code, bit_pattern) &&
              !has_form(code, FORM_PAGE)) {
      use = (RegisterUse){.returns = has_form(code, FORM_RETURN), .is_last = True};
   }
   return use;
}
