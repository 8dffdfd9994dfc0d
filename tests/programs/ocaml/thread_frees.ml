(* SPDX-License-Identifier: GPL-2.0-or-later *)
let work () =
  for _ = 1 to 10 do ignore (Sys.opaque_identity Bigarray.(Array1.create char c_layout 64)) done;
  Gc.full_major ()

let () =
  Thread.join (Thread.create work ());
  Thread.delay 0.2
