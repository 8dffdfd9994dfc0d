%token <int> NUMBER
%token PLUS MINUS TIMES OPEN CLOSE COMMA END
%left PLUS MINUS
%left TIMES
%type <int> expression
%type <int list> separated_nonempty_list(COMMA, expression)
%start <int list> main
%%
main: values = separated_nonempty_list(COMMA, expression) END { values }
expression:
  | n = NUMBER { n }
  | OPEN e = expression CLOSE { e }
  | a = expression PLUS b = expression { a + b }
  | a = expression MINUS b = expression { a - b }
  | a = expression TIMES b = expression { a * b }
