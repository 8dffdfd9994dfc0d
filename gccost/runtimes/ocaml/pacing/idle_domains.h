// SPDX-License-Identifier: GPL-2.0-or-later
// Counts how often a blocked domain is woken to take part in a minor collection. Its instructions
// say little, since natively the cost is in the kernel and in the other domains' spinning.
#ifndef GCCOST_OCAML_IDLE_DOMAINS_H
#define GCCOST_OCAML_IDLE_DOMAINS_H

void ocaml_idle_domains_init(void);

#endif
