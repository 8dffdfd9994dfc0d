(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* A fork calls the faulty stub, and does not exit. Usage: prog killed|exec|idle *)
external stub_bad : string -> string = "stub_bad"
external stub_good : string -> string = "stub_good"

let call stub = ignore (stub (String.make 3 'a'))

let () =
  if Sys.argv.(1) <> "idle" then begin
    call stub_good;
    let ready, tell = Unix.pipe () in
    match Unix.fork () with
    | 0 ->
      call stub_bad;
      if Sys.argv.(1) = "exec" then Unix.execvp "true" [| "true" |];
      Unix.close tell;
      Unix.sleep 100
    | child ->
      Unix.close tell;
      ignore (Unix.read ready (Bytes.create 1) 0 1);
      if Sys.argv.(1) = "killed" then Unix.kill child Sys.sigkill;
      ignore (Unix.wait ())
  end
