(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Ends as its argument says. *)
let work () = ignore (Sys.opaque_identity (List.init 100_000 (fun i -> (i, i))))
let in_child action = match Unix.fork () with 0 -> action (); exit 0 | pid -> pid
let wait pid = ignore (Unix.waitpid [] pid)

let () =
  match Sys.argv.(1) with
  | "raise" -> failwith "planted"
  | "exit" -> exit 2
  | "abort" -> Unix.kill (Unix.getpid ()) Sys.sigabrt
  | "term" -> Unix.kill (Unix.getpid ()) Sys.sigterm
  | "command" -> ignore (Sys.command "true")
  | "worker-raises" -> wait (in_child (fun () -> failwith "planted"))
  | "worker-killed" ->
    let from_child, to_parent = Unix.pipe () in
    let pid =
      in_child (fun () ->
          work ();
          ignore (Unix.write_substring to_parent "!" 0 1);
          Unix.sleep 300)
    in
    ignore (Unix.read from_child (Bytes.create 1) 0 1);
    Unix.kill pid Sys.sigkill;
    wait pid
  | _ -> ()
