# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
pid: 7
cmd: ./prog
positions: line
events: Ir GcIr MutIr CausedIr

ob=(1) ???
fl=(1) ???
fn=(1) (root)
cob=(2) /bin/prog
cfi=(2) /src/stubs.c
cfn=(2) handle_open
calls=1200 10
0 100000000 60000000 40000000 60000000

ob=(2)
fl=(2)
fn=(2)
11 100000000 60000000 40000000 60000000

# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native","can_measure":["sites","stubs","stub-heap"]}
# gccost {"record":"collections","minor":4,"major":2,"compactions":0}
# gccost {"record":"part","name":"foreign","cost":{"Ir":40000000}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":60000000}}
# gccost {"record":"calls","counts":[0,1200]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"sites","off":null,"off_id":null,"has_lines":1}
# gccost {"record":"site","id":1,"function":2,"file":"/src/stubs.c","line":11,"allocated":3600,"promoted":300,"major":0,"caused":{"Ir":60000000},"causes":{"pressure":50000000,"promotion":10000000},"peak_live":300,"live_at_peak":300,"live_at_exit":30,"died_young":3300,"died_promoted":270,"died_major":0,"stub":2}
# gccost {"record":"reason","collection":"major","id":"custom-pressure","reason":"custom-block pressure","count":2,"cost":{"Ir":60000000}}
# gccost {"record":"heap","cycle":1,"Ir":50000000,"heap":500000,"live":300,"sites":[[1,300]]}
# gccost {"record":"heap","cycle":null,"Ir":100000000,"heap":null,"live":30,"sites":[[1,30]]}
# gccost {"record":"stubs","stubs":[{"function":2,"line":10,"caller":{"function":"Main.run","file":"/src/main.ml","line":4},"calls":1200,"objects":1200,"live":10,"awaiting_gc":83,"freed":1100,"leaked":7,"declared_bytes":null,"owned_bytes":76800,"declarations":1200,"all_declared_bytes":0,"declared_microcycles":2400000,"bytes_to_ocaml":9600,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":5000,"peak_dead_bytes":32000,"mean_wait_Ir":900}]}
# gccost {"record":"error","kind":"leak","severity":"error","function":2,"file":"/src/stubs.c","line":12,"count":7,"bytes":448,"detail_id":"finaliser-misses","detail":"its finaliser does not free them"}
totals: 100000000 60000000 40000000 60000000
