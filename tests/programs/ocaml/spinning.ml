(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Takes each argument as a step. A step that makes or replaces a process leaves the rest to it. *)
let spin () =
  let until = Sys.time () +. 0.2 in
  while Sys.time () < until do
    for i = 1 to 10_000 do ignore (Sys.opaque_identity (ref i)) done
  done

let exec program steps = Unix.execv program (Array.of_list (program :: steps))
let in_child action = if Unix.fork () = 0 then (action (); exit 0) else ignore (Unix.wait ())

let rec follow = function
  | [] -> ()
  | "spin" :: rest -> spin (); follow rest
  | "exec-self" :: rest -> exec Sys.executable_name rest
  | "start-self" :: rest -> in_child (fun () -> exec Sys.executable_name rest)
  | "start-copy" :: rest -> in_child (fun () -> exec "./copy" rest)
  | "fork" :: rest -> in_child (fun () -> follow rest)
  | "fork-and-go-on" :: rest -> in_child spin; follow rest
  | step :: _ -> failwith step

let () = follow (List.tl (Array.to_list Sys.argv))
