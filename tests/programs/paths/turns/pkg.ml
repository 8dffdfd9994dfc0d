(* SPDX-License-Identifier: GPL-2.0-or-later *)
let[@inline never] rec cells n rest = if n = 0 then rest else cells (n - 1) (n :: rest)
