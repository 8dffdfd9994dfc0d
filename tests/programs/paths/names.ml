(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Inlined calls, namesakes, anonymous functions, and a deep recursion. *)
let[@inline always] inner i = Sys.opaque_identity (i, i)
let[@inline always] outer i = fst (inner i) + 1
let[@inline never] inlining () = for i = 1 to 100_000 do ignore (Sys.opaque_identity (outer i)) done
let[@inline never] first n =
  let[@inline never] rec loop i = if i < n then (ignore (Sys.opaque_identity (Some i)); loop (i + 1)) in
  loop 0; ignore (Sys.opaque_identity n)
let[@inline never] second n =
  let[@inline never] rec loop i = if i < n then (ignore (Sys.opaque_identity [ i ]); loop (i + 1)) in
  loop 0; ignore (Sys.opaque_identity n)
let[@inline never] keep x = ignore (Sys.opaque_identity (ref x))
let[@inline never] each f = for i = 1 to 100_000 do f i done
let[@inline never] anonymous n =
  each (fun i -> ignore (Sys.opaque_identity (i, n, n)));
  each (fun i ->
    keep i)
let rec even n = if n = 0 then [] else n :: odd (n - 1)
and odd n = if n = 0 then [] else n :: even (n - 1)
let () = inlining (); first 100_000; second 100_000; anonymous 1; ignore (even 50_000)
