(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Each of three domains forces 20 minor collections, and they never fill a minor heap. With
   "abandon", the main domain exits while the others go on collecting. *)
let[@inline never] force () = ignore (Sys.opaque_identity (Array.make 300 (ref 0)))
let work () = for _ = 1 to 20 do force () done

let () =
  let abandons = Sys.argv.(1) = "abandon" in
  let forever () = while true do force () done in
  let others = List.init 2 (fun _ -> Domain.spawn (if abandons then forever else work)) in
  work ();
  if not abandons then List.iter Domain.join others
