// SPDX-License-Identifier: GPL-2.0-or-later
@zeroed@
type T;
identifier p;
@@
  T *p =
- malloc(sizeof(T))
+ calloc(1, sizeof(T))
  ;
  ... when != p->key
- memset(p, 0, sizeof(T));

@needless_test@
expression p;
@@
- if (p != NULL)
    free(p);

@null_test@
expression p;
@@
- p == NULL
+ !p
