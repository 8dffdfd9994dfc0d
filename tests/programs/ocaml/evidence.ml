(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Makes known blocks and stores, and keeps known data over some major cycles. *)
let[@inline never] configure () = ignore (Sys.opaque_identity (Gc.set { (Gc.get ()) with space_overhead = 150 }))
let () = configure ()

let[@inline never] a_record i = (i, i, i)
let[@inline never] a_float i = float i
let[@inline never] an_int64 i = Int64.of_int i
let[@inline never] a_closure i = Sys.opaque_identity (fun x -> x + i)
let[@inline never] a_string _ = Sys.opaque_identity (Bytes.create 32)
let[@inline never] an_array i = Sys.opaque_identity (Array.make 5 i)
let[@inline never] a_large_array i = Sys.opaque_identity (Array.make 300 i)
let[@inline never] a_float_array _ = Sys.opaque_identity (Array.create_float 7)
let[@inline never] a_weak_array _ = Sys.opaque_identity (Weak.create 10)

let () =
  let make f = for i = 1 to 100 do ignore (Sys.opaque_identity (f i)) done in
  make a_record; make a_float; make an_int64; make a_closure; make a_string;
  make an_array; make a_large_array; make a_float_array; make a_weak_array

let few = ref []
let[@inline never] mixed i = few := i :: !few; ignore (Sys.opaque_identity (Bytes.create 999, Array.create_float (i / 100 * 300)))
let () = for i = 1 to 100 do mixed i done

type 'a cell = { mutable field : 'a; other : int }
let[@inline never] store_integers cell x = for _ = 1 to 100_000 do cell.field <- x done
let[@inline never] store_boxes cell = for i = 1 to 100_000 do cell.field <- float i done
let[@inline never] store_pointers cell x = for _ = 1 to 100_000 do cell.field <- x done

let () =
  store_integers { field = 0; other = 0 } 1;
  store_boxes { field = 0.; other = 0 };
  store_pointers { field = ""; other = 0 } "text"

let[@inline never] integers () = Sys.opaque_identity (Array.make 20_000 0)
let[@inline never] cells () =
  let list = ref [] in for i = 1 to 5000 do list := i :: !list done; !list
let[@inline never] text () = Sys.opaque_identity (Bytes.create 80_000)
let[@inline never] garbage () = ignore (Sys.opaque_identity (Array.make 50_000 0))
let[@inline never] statistics () = (Gc.stat ()).major_collections

let () = Gc.full_major ()
let first = (Gc.quick_stat ()).major_collections
let kept = (integers (), cells (), text ())

let () =
  Gc.full_major ();
  garbage ();
  for _ = 1 to 4 do Gc.full_major () done;
  print_int (statistics () - first);
  ignore (Sys.opaque_identity kept)
