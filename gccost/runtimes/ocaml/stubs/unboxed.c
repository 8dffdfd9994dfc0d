// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/unboxed.h"

#include "arch/machine_code.h"
#include "runtimes/ocaml/abi/descriptors.h"
#include "runtimes/ocaml/abi/result_use.h"
#include "runtimes/ocaml/abi/versions.h"

#include "pub_tool_wordfm.h"

enum { NEIGHBOURS = 6, BOXING_BYTES = 96, LARGEST_TWIN = 1024 };

// `names` are symbols of the runtime, which may be in another binary than the code.
static Bool refers_to(Range code, const HChar* const* names)
{
   Mapping mapping = binary_mapping_at(code.start);
   FOR_EACH (const Symbol, import, mapping.binary->image.imports)
      if (text_is_among(import->name, names) &&
          machine_code_refers_to(code, import->address + mapping.bias))
         return True;
   for (; *names; names++) {
      Addr target = ocaml_variable(*names);
      if (target && machine_code_refers_to(code, target))
         return True;
   }
   return False;
}

// Native code lists the address of every external that it declares.
static Bool is_listed_in_data(const Binary* binary, Addr function)
{
   FOR_EACH (const Range, linked, binary->image.data) {
      Addr start = VG_ROUNDUP(linked->start + binary->bias, sizeof(Addr)),
           end = linked->end + binary->bias;
      if (start > end || !guest_is_readable(start, end - start))
         continue;
      for (Addr at = start; at + sizeof(Addr) <= end; at += sizeof(Addr))
         if (*(const Addr*)at == function)
            return True;
   }
   return False;
}

static SizeT stem_length(const HChar* name)
{
   static const HChar* const endings[] = {"_native", "_nat", "_untagged", "_unboxed", "_opt"};
   SizeT length = VG_(strlen)(name);
   for (UInt i = 0; i < COUNT_OF(endings); i++) {
      SizeT size = VG_(strlen)(endings[i]);
      if (length > size && text_equals(name + length - size, endings[i]))
         return length - size;
   }
   return length;
}

// As `f_byte` and `f_bc` are after `f`, or `f` and `f_bytecode` after `f_native`.
static Bool has_namesake(const Function* stub)
{
   static const HChar* const endings[] = {"", "_byte", "_bytecode", "_bc", "_tagged", "_boxed"};
   Bool is_found = False;
   for (UInt i = 0; stub->name && i < COUNT_OF(endings) && !is_found; i++) {
      HChar* name = text_format("%s_bytecode", stub->name); // the longest
      VG_(strcpy)(name + stem_length(stub->name), endings[i]);
      const Symbol* other = binary_find_symbol(stub->binary, name);
      is_found = other && !other->is_local && other->address != stub->linked.start &&
                 !is_listed_in_data(stub->binary, other->address + stub->binary->bias);
      VG_(free)(name);
   }
   return is_found;
}

// `external f : ... -> (int64 [@unboxed]) = "f_byte" "f"` needs a second stub, for bytecode. That
// one is usually next to the first in the file, calls it or caml_copy_int64 or its
// kin, and is not an external of the native program. So too for [@untagged].
static Bool has_bytecode_twin(const Function* stub)
{
   static const HChar* const boxing[] = {"caml_copy_nativeint", "caml_copy_int64",
                                         "caml_copy_int32", "caml_copy_double", NULL};
   const Binary* binary = stub->binary;
   const Symbol* own = binary_symbols_from(binary, stub->linked.start);
   const Symbol* first =
      own - VG_MIN(NEIGHBOURS, own - (const Symbol*)array_begin(binary->image.symbols));
   for (const Symbol* other = first;
        other < binary_symbols_end(binary) && other <= own + NEIGHBOURS; other++) {
      Addr start = other->address + binary->bias;
      if (other->is_typed && !other->is_local && other->address != stub->linked.start &&
          !text_starts_with(other->name, "caml_copy_") && other->size <= LARGEST_TWIN &&
          (refers_to((Range){start, start + other->size}, boxing) ||
           machine_code_calls((Range){start, start + other->size},
                              stub->linked.start + binary->bias)) &&
          !is_listed_in_data(binary, start))
         return True;
   }
   return False;
}

static Bool decide(const Edge* edge)
{
   static const HChar* const boxes[] = {"caml_nativeint_ops", "caml_int64_ops", "caml_int32_ops",
                                        NULL};
   Addr next = edge->spot->address + edge->spot->size;
   ResultUse use = ocaml_code_use_of_result(next);
   if (use == RESULT_IS_RETURNED)
      return True;
   Descriptor descriptor;
   Bool may_allocate = ocaml_descriptor_at(next, &descriptor); // most unboxed stubs are noalloc
   return may_allocate && use != RESULT_IS_NUMBER &&
          !refers_to((Range){next, next + BOXING_BYTES}, boxes) &&
          !has_bytecode_twin(edge->callee) && !has_namesake(edge->callee);
}

Bool ocaml_returns_value(const Edge* edge)
{
   static WordFM* decided;
   if (!ocaml_abi.is_native)
      return True;
   if (!decided)
      decided = VG_(newFM)(VG_(malloc), "gccost.unboxed", VG_(free), NULL);
   UWord answer;
   if (!VG_(lookupFM)(decided, NULL, &answer, (UWord)edge)) {
      answer = decide(edge);
      VG_(addToFM)(decided, (UWord)edge, answer);
   }
   return answer != 0;
}

Bool ocaml_result_is_used_as_value(const Edge* edge)
{
   return !ocaml_abi.is_native ||
          (ocaml_returns_value(edge) &&
           ocaml_code_use_of_result(edge->spot->address + edge->spot->size) != RESULT_UNKNOWN);
}
