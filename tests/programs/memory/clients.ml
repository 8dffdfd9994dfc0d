(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Usage: clients PORT N. Each says hello to server.ml. Every other one hangs up without "quit". *)
let () =
  let address = Unix.ADDR_INET (Unix.inet_addr_loopback, int_of_string Sys.argv.(1)) in
  for i = 1 to int_of_string Sys.argv.(2) do
    let input, output = Unix.open_connection address in
    Printf.fprintf output "hello\n%!";
    ignore (input_line input);
    if i mod 2 = 0 then Printf.fprintf output "quit\n%!";
    close_out output
  done
