# SPDX-License-Identifier: GPL-2.0-or-later
"""Inputs for the programs whose packages install none. They are the same on every run."""

from string import Template, ascii_lowercase

LEXER = Template("""\
rule token = parse
  | [' ' '\\t' '\\n']+ { token lexbuf }
$keywords
  | ['a'-'z' '_'] ['a'-'z' '0'-'9' '_']* as name { `Name name }
  | (['0'-'9']+ as whole) ('.' (['0'-'9']* as part))? { `Number (whole, part) }
  | '"' ([^ '"' '\\\\'] | '\\\\' _)* '"' as text { `Text text }
  | eof { `End }
""")

GRAMMAR = Template("""\
%token NAME NUMBER LEFT RIGHT OPEN CLOSE COMMA SEMI EQUAL EOF $tokens
%start <Tree.t list> program
%%
program: s = statement* EOF { s }
block: OPEN s = statement* CLOSE { Tree.Block s }
statement:
  | NAME EQUAL e = expression0 SEMI { Tree.Assign e }
$statements
$expressions
expression$levels:
  | NAME | NUMBER { Tree.Leaf }
  | NAME LEFT a = separated_list(COMMA, expression0) RIGHT { Tree.Call a }
  | LEFT e = expression0 RIGHT { e }
""")

STATEMENT_FORMS = [
    "LEFT e = expression0 RIGHT b = block { Tree.Guarded (e, b) }",
    "e = separated_nonempty_list(COMMA, expression0) SEMI { Tree.Command e }",
    "NAME e = preceded(EQUAL, expression0)? b = block { Tree.Definition (e, b) }",
]

C_MODULE = Template("""
struct record$n { int key; int counts[$size]; struct record$n *next; };

static struct record$n *create$n(int key)
{
    struct record$n *record = malloc(sizeof(struct record$n));
    if (record == NULL)
        return NULL;
    memset(record, 0, sizeof(struct record$n));
    record->key = key;
    return record;
}

static int tally$n(int seed)
{
    int total = 0;
    struct record$n *record = create$n(seed);
    if (record == NULL)
        return -1;
    for (int i = 0; i < 3 * $size; i++) {
        if ((seed + i) % 3 == 0)
            record->counts[i % $size] += i;
        else if (total > 100)
            total -= record->counts[i % $size];
        else
            total += i;
    }
    if (record != NULL)
        free(record);
    return total;
}
""")


def word(number):
    """A different word for each number."""
    number, letters = (number + 1) * 2654435761 % 26**7, ""
    while number:
        number, letter = divmod(number, 26)
        letters += ascii_lowercase[letter]
    return letters


def lexer(keywords):
    rules = (f'  | "{word(n)}" {{ `Keyword {n} }}' for n in range(keywords))
    return LEXER.substitute(keywords="\n".join(rules))


def grammar(levels, statements):
    """A language with that many levels of precedence and kinds of statement."""
    tokens = [f"OP{n}" for n in range(levels)] + [f"KEY{n}" for n in range(statements)]
    forms = (f"  | KEY{n} {STATEMENT_FORMS[n % len(STATEMENT_FORMS)]}" for n in range(statements))
    expressions = (
        f"expression{n}:\n  | e = expression{n + 1} {{ e }}\n"
        f"  | a = expression{n} OP{n} b = expression{n + 1} {{ Tree.Binary ({n}, a, b) }}"
        for n in range(levels)
    )
    return GRAMMAR.substitute(
        tokens=" ".join(tokens),
        statements="\n".join(forms),
        expressions="\n".join(expressions),
        levels=levels,
    )


def c_program(modules):
    parts = ["#include <stdlib.h>\n#include <string.h>\n"]
    parts += [C_MODULE.substitute(n=n, size=4 + n % 9) for n in range(modules)]
    parts += ["\nvolatile int input;\n\nint main(void)\n{\n    int total = 0;\n"]
    parts += [f"    total += tally{n}(input % 50) > 0;\n" for n in range(modules)]
    return "".join([*parts, "    return total;\n}\n"])


def tree(root, files, edition):
    """Editions differ in every tenth file."""
    for n in range(files):
        file = root / word(n % 7) / word(n % 100) / word(n)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{word(n + edition * (n % 10 == 0))}\n" * (1 + n % 200))
