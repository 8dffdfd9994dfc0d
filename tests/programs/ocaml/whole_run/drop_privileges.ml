(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Started as root, as a service is. *)
let () =
  Unix.setgid 65534;
  Unix.setuid 65534;
  print_int (List.length (List.init 300_000 (fun i -> (i, i))))
