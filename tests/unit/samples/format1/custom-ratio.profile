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
summary: 327950361 314998773 12951588 314998773 16238491 498862 269086150 26899976 0

ob=(1) ???
fl=(1) ???
fn=(1) (root)
0 0 0 0 6296801 0 0 0 0 0
ob=(2) /bin/prog
fl=(2) /src/main.ml
fn=(2) Main.entry
0 73 0 73 4171901 0 0 0 0 0
ob=(2)
fl=(2)
fn=(3) Main.fun_595
0 600000 0 600000 33180451 0 0 0 0 0
ob=(2)
fl=(2)
fn=(4) Main.churn_handles
0 1300142 0 1300142 0 0 0 0 0 0
ob=(2)
fl=(3) /src/stubs.c
fn=(5) handle_open_ratio_too_high
0 420000 0 420000 271349620 0 0 0 0 0
ob=(1)
fl=(1)
fn=(6) others
0 325630146 314998773 10631373 0 16238491 498862 269086150 26899976 0
ob=(1)
fl=(1)
fn=(1)
cob=(2)
cfi=(2)
cfn=(2)
calls=1 0
0 318714680 306243613 12471067 308701972 16145949 471896 260451210 26899976 0
cob=(2)
cfi=(2)
cfn=(3)
calls=1 0
0 600000 0 600000 33180451 0 0 0 0 0
cob=(2)
cfi=(2)
cfn=(4)
calls=1 0
0 303904627 296120588 7784039 271349620 6050693 457892 260451139 26899976 0
cob=(2)
cfi=(3)
cfn=(5)
calls=1 0
0 298623332 293845185 4778147 271349620 3823518 423914 260447663 26899890 0
cob=(1)
cfi=(1)
cfn=(6)
calls=1 0
0 325630146 314998773 10631373 0 16238491 498862 269086150 26899976 0

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native"}
# gccost {"record":"part","name":"program","cost":{"Ir":3808587}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":4282367}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":2270733}}
# gccost {"record":"part","name":"foreign","cost":{"Ir":2589901}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":16238491}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":498862}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":269086150}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":26899976}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":0}}
# gccost {"record":"phase","name":"weak","cost":{"Ir":0}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":2184076}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":74725}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":16493}}
# gccost {"record":"calls","counts":[0,1,40000,1,21000,1]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"collections","minor":45,"major":16,"compactions":0}
# gccost {"record":"timeline","end":327950361,"totals":{"minor":[45,16351417],"major":[60,298640080]},"pauses":[[1,["minor","roots",478184,14642,"large array of a young value",126976],["major","roots",492826,683,"custom-block pressure",126976]],[1,["minor","minor",4371428,10107624,"remembered set full",249856]]]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"memory","calls":14,"cpu_ns":352760},{"role":"program","kind":"mapping","calls":13,"cpu_ns":null},{"role":"program","kind":"other","calls":54,"cpu_ns":549206},{"role":"barrier","kind":"memory","calls":1,"cpu_ns":15984},{"role":"alloc","kind":"memory","calls":1,"cpu_ns":13861},{"role":"foreign","kind":"memory","calls":3,"cpu_ns":95231},{"role":"heap","kind":"memory","calls":5,"cpu_ns":77746}]}
# gccost {"record":"sites","off":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":103,"promoted":87,"major":0,"caused":{"Ir":6296801},"causes":{"promotion":8585,"major_allocation":295,"pressure":6280128,"plain_roots":4279,"generational_roots":3511,"allocation":3},"peak_live":84,"live_at_peak":84,"live_at_exit":84,"died_young":16,"died_promoted":3,"died_major":0}
# gccost {"record":"site","id":3,"function":2,"file":"/src/main.ml","line":15,"allocated":0,"promoted":0,"major":40001,"caused":{"Ir":4171896},"causes":{"major_allocation":4167601,"forced_minor":4295},"peak_live":40001,"live_at_peak":40001,"live_at_exit":40001,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":4,"function":3,"file":"/src/main.ml","line":15,"allocated":200000,"promoted":200000,"major":0,"caused":{"Ir":33180451},"causes":{"promotion":33172275,"allocation":8176},"peak_live":200000,"live_at_peak":200000,"live_at_exit":200000,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":5,"function":4,"file":"/src/main.ml","line":19,"allocated":0,"promoted":0,"major":1001,"caused":{"Ir":0},"causes":{},"peak_live":1001,"live_at_peak":1001,"live_at_exit":0,"died_young":0,"died_promoted":0,"died_major":1001}
# gccost {"record":"site","id":7,"function":5,"file":"/src/stubs.c","line":23,"allocated":63000,"promoted":63000,"major":0,"caused":{"Ir":271349620},"causes":{"promotion":3989879,"pressure":265173839,"finalisers":2183326,"allocation":2576},"peak_live":7500,"live_at_peak":7500,"live_at_exit":0,"died_young":0,"died_promoted":63000,"died_major":0,"stub":5}
# gccost {"record":"site","id":12,"function":2,"file":"/src/main.ml","line":29,"allocated":26,"promoted":0,"major":0,"caused":{"Ir":1},"causes":{"allocation":1},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":26,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":13,"function":2,"file":"/src/main.ml","line":32,"allocated":24,"promoted":0,"major":0,"caused":{"Ir":1},"causes":{"allocation":1},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":24,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":14,"function":2,"file":"/src/main.ml","line":33,"allocated":59,"promoted":0,"major":0,"caused":{"Ir":3},"causes":{"allocation":3},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":59,"died_promoted":0,"died_major":0}
# gccost {"record":"reason","collection":null,"reason":"growing the heap","count":0,"cost":{"Ir":295}}
# gccost {"record":"reason","collection":"minor","reason":"large array of a young value","count":2,"cost":{"Ir":2241984}}
# gccost {"record":"reason","collection":null,"reason":"polling and glue","count":0,"cost":{"Ir":10760}}
# gccost {"record":"reason","collection":"minor","reason":"remembered set full","count":1,"cost":{"Ir":10107476}}
# gccost {"record":"reason","collection":"minor","reason":"custom-block pressure","count":42,"cost":{"Ir":3999470}}
# gccost {"record":"reason","collection":"major","reason":"custom-block pressure","count":9,"cost":{"Ir":163366922}}
# gccost {"record":"reason","collection":"major","reason":"compaction check, abandoned","count":7,"cost":{"Ir":135271866}}
# gccost {"record":"heap","cycle":1,"Ir":17540920,"heap":249856,"live":240088,"sites":[[3,40001],[4,200000]]}
# gccost {"record":"heap","cycle":6,"Ir":118675525,"heap":311296,"live":244089,"sites":[[3,40001],[4,200000],[5,1001],[7,3003]]}
# gccost {"record":"heap","cycle":11,"Ir":218325750,"heap":311296,"live":248586,"sites":[[3,40001],[4,200000],[5,1001],[7,7500]]}
# gccost {"record":"heap","cycle":null,"Ir":327950361,"heap":311296,"live":240085,"sites":[[3,40001],[4,200000]]}
# gccost {"record":"stubs","stubs":[{"function":5,"line":22,"caller":{"function":"Main.fun_598","file":"/src/main.ml","line":18},"calls":21000,"objects":21000,"carried_objects":0,"live":0,"awaiting_gc":1500,"freed":19500,"leaked":0,"declared_bytes":null,"owned_bytes":1344000,"declarations":21000,"all_declared_bytes":0,"declared_microcycles":42000000,"bytes_to_ocaml":168000,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":2183326,"peak_dead_bytes":160000,"mean_wait_Ir":40182364}]}
totals: 327950361 314998773 12951588 314998773 16238491 498862 269086150 26899976 0
