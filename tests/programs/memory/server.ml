(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Answers each line on loopback, and prints its port. With "fixed", it does not leak. *)
open Lwt.Infix

type session = { id : int; buffer : Bytes.t }

let sessions : (int, session) Hashtbl.t = Hashtbl.create 16
let is_fixed = Array.mem "fixed" Sys.argv
let last_id = ref 0

let open_session () =
  incr last_id;
  let session = { id = !last_id; buffer = Bytes.make 16_384 ' ' } in
  Hashtbl.replace sessions session.id session;
  session

let close_session session = Hashtbl.remove sessions session.id

let rec answer session socket =
  Lwt_unix.read socket session.buffer 0 (Bytes.length session.buffer) >>= function
  | 0 -> if is_fixed then close_session session; Lwt.return_unit
  | _ when Bytes.sub_string session.buffer 0 4 = "quit" -> close_session session; Lwt.return_unit
  | n -> Lwt_unix.write socket session.buffer 0 n >>= fun _ -> answer session socket

let rec serve listener =
  Lwt_unix.accept listener >>= fun (socket, _) ->
  Lwt.async (fun () ->
      answer (open_session ()) socket >|= fun () -> Unix.close (Lwt_unix.unix_file_descr socket));
  serve listener

let () =
  let listener = Unix.socket PF_INET SOCK_STREAM 0 in
  Unix.bind listener (ADDR_INET (Unix.inet_addr_loopback, 0));
  Unix.listen listener 64;
  (match Unix.getsockname listener with
   | ADDR_INET (_, port) -> Printf.printf "%d\n%!" port
   | ADDR_UNIX _ -> ());
  Lwt_main.run (serve (Lwt_unix.of_unix_file_descr listener))
