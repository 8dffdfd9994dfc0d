# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
pid: 7
cmd: /bin/prog bad
part: 1
desc: Trigger: Program termination
positions: line
events: Ir GcIr MutIr CausedIr GcMinorIr GcRootsIr GcMarkIr GcSweepIr GcCompactIr
summary: 207255527 177787713 29467814 177787713 89613645 14906369 62747373 8350560 0

ob=(1) ???
fl=(1) ???
fn=(1) (root)
0 0 0 0 16869 0 0 0 0 0
ob=(2) /bin/prog
fl=(2) /src/main.ml
fn=(2) Main.serve
0 520020 0 520020 162781871 0 0 0 0 0
ob=(2)
fl=(3) /src/stubs.c
fn=(3) request_run_leaks_root
0 320000 0 320000 14988973 0 0 0 0 0
ob=(1)
fl=(1)
fn=(4) others
0 206415507 177787713 28627794 0 89613645 14906369 62747373 8350560 0
ob=(1)
fl=(1)
fn=(1)
cob=(2)
cfi=(2)
cfn=(2)
calls=1 0
0 206747567 177787418 28960149 177770844 89613645 14906369 62747373 8350560 0
cob=(2)
cfi=(3)
cfn=(3)
calls=1 0
0 10379183 0 10379183 14988973 0 0 0 0 0
cob=(1)
cfi=(1)
cfn=(4)
calls=1 0
0 206415507 177787713 28627794 0 89613645 14906369 62747373 8350560 0

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native"}
# gccost {"record":"part","name":"program","cost":{"Ir":19085552}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":540}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":2539}}
# gccost {"record":"part","name":"foreign","cost":{"Ir":10379183}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":89613645}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":14906369}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":62747373}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":8350560}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":0}}
# gccost {"record":"phase","name":"weak","cost":{"Ir":0}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":203}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":2165543}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":4020}}
# gccost {"record":"calls","counts":[0,1,20000,1]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"collections","minor":7,"major":1,"compactions":0}
# gccost {"record":"timeline","end":207255527,"totals":{"minor":[7,104978196],"major":[7,72806956]},"pauses":[[1,["minor","minor",4748456,15934320,"minor heap full",311296],["major","roots",20682776,276780,"promotion",311296]],[1,["minor","minor",24950264,15879555,"minor heap full",574976]]]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"memory","calls":14,"cpu_ns":263202},{"role":"program","kind":"mapping","calls":13,"cpu_ns":null},{"role":"program","kind":"other","calls":54,"cpu_ns":428167},{"role":"alloc","kind":"memory","calls":1,"cpu_ns":13360},{"role":"foreign","kind":"memory","calls":6,"cpu_ns":144736},{"role":"roots","kind":"memory","calls":7,"cpu_ns":119426},{"role":"heap","kind":"memory","calls":16,"cpu_ns":305105}]}
# gccost {"record":"sites","off":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":101,"promoted":82,"major":0,"caused":{"Ir":16869},"causes":{"promotion":13086,"major_allocation":295,"plain_roots":871,"generational_roots":2617},"peak_live":82,"live_at_peak":82,"live_at_exit":82,"died_young":19,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":3,"function":2,"file":"/src/main.ml","line":16,"allocated":1880000,"promoted":1631322,"major":0,"caused":{"Ir":162781871},"causes":{"promotion":162778481,"allocation":3390},"peak_live":1800000,"live_at_peak":1800000,"live_at_exit":1800000,"died_young":80000,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":6,"function":3,"file":"/src/stubs.c","line":17,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":14988973},"causes":{"generational_roots":14988973},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":0,"died_major":0,"stub":3}
# gccost {"record":"reason","collection":null,"reason":"growing the heap","count":0,"cost":{"Ir":295}}
# gccost {"record":"reason","collection":"minor","reason":"minor heap full","count":6,"cost":{"Ir":96940026}}
# gccost {"record":"reason","collection":null,"reason":"polling and glue","count":0,"cost":{"Ir":3390}}
# gccost {"record":"reason","collection":"major","reason":"promotion","count":1,"cost":{"Ir":72806966}}
# gccost {"record":"reason","collection":"minor","reason":"major cycle","count":1,"cost":{"Ir":8037036}}
# gccost {"record":"heap","cycle":1,"Ir":53439745,"heap":574976,"live":501958,"sites":[[3,501876]]}
# gccost {"record":"heap","cycle":null,"Ir":207255527,"heap":1761792,"live":1800082,"sites":[[3,1800000]]}
# gccost {"record":"stubs","stubs":[{"function":3,"line":14,"caller":{"function":"Main.fun_652","file":"/src/main.ml","line":14},"calls":20000,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":160000,"plain_roots":0,"generational_roots":20000,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null}]}
# gccost {"record":"error","kind":"root-leak","severity":"error","function":3,"file":"/src/stubs.c","line":17,"count":20000,"bytes":0,"detail":"no code can reach it to remove it"}
totals: 207255527 177787713 29467814 177787713 89613645 14906369 62747373 8350560 0
