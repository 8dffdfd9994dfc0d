(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* [early] and [late] promote as much as each other, but [late] under a tighter setting. With
   an argument, each has a line of its own, whose cost is not sampled. *)
let[@inline never] shared i = Some (float i)
let[@inline never] own_early i = Some (float i)
let[@inline never] own_late i = Some (float i)
let ring = Array.make 60_000 None and is_shared = Array.length Sys.argv = 1
let[@inline never] early () =
  for i = 1 to 1_000_000 do ring.(i mod 60_000) <- if is_shared then shared i else own_early i done
let[@inline never] late () =
  for i = 1 to 1_000_000 do ring.(i mod 60_000) <- if is_shared then shared i else own_late i done
let () =
  Gc.set { (Gc.get ()) with minor_heap_size = 16384; space_overhead = 400; max_overhead = 1_000_000 };
  early ();
  Gc.set { (Gc.get ()) with space_overhead = 20 };
  late ()
