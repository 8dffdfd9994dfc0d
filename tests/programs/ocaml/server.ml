(* A server on loopback. It prints its port, and answers one client's lines until that client leaves.
   "light" computes and hardly allocates. "heavy" replaces sessions, which outlive the minor heap. *)
let sessions = Array.make 256 []
let next = ref 0

let[@inline never] checksum () =
  let sum = ref 1 in
  for i = 1 to 400_000 do sum := ((!sum * 31) + i) land 0xffffff done;
  !sum

let[@inline never] renew_sessions () =
  for _ = 1 to 8 do
    next := (!next + 1) mod Array.length sessions;
    sessions.(!next) <- List.init 1000 (fun i -> (i, !next))
  done;
  !next

let () =
  let listener = Unix.socket PF_INET SOCK_STREAM 0 in
  Unix.bind listener (ADDR_INET (Unix.inet_addr_loopback, 0));
  Unix.listen listener 1;
  (match Unix.getsockname listener with
   | ADDR_INET (_, port) -> Printf.printf "%d\n%!" port
   | ADDR_UNIX _ -> assert false);
  let client, _ = Unix.accept listener in
  let requests = Unix.in_channel_of_descr client and replies = Unix.out_channel_of_descr client in
  try
    while true do
      let handle = if input_line requests = "heavy" then renew_sessions else checksum in
      Printf.fprintf replies "%d\n%!" (handle ())
    done
  with End_of_file -> ()
