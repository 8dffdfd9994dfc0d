# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
pid: 7
cmd: ./prog input
part: 1
positions: line
event: GcIr : GC Instructions
event: MutIr : Mutator Instructions
events: Ir GcIr MutIr
summary: 1000 600 400

ob=(1) ???
fl=(1) ???
fn=(1) (root)
cob=(2) /bin/prog
cfi=(2) /./src/main.ml
cfn=(2) Main.entry
calls=1 1
0 1000 600 400

ob=(2)
fl=(2)
fn=(2)
3 250 0 250
cfi=(1)
cfn=(3) caml_call_gc
calls=4 0
3 600 600 0
cfi=(3) /src/stubs.c
cfn=(4) handle_open
calls=1200 10
4 100 0 100
fi=(4) /src/inlined.ml
9 50 0 50
fe=(2)

ob=(2)
fl=(1)
fn=(3)
0 600 600 0

ob=(2)
fl=(3)
fn=(4)
11 100 0 100

# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"5.3","mode":"native"}
# gccost {"record":"collections","minor":4,"major":1,"compactions":null}
# gccost {"record":"part","name":"program","cost":{"Ir":300}}
# gccost {"record":"part","name":"foreign","cost":{"Ir":100}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":200}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":400}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":0}}
# gccost {"record":"calls","counts":[0,3,4,1200]}
# gccost {"record":"reentries","calls":[[2,2,2]]}
# gccost {"record":"stubs","stubs":[{"function":4,"calls":1200,"objects":1200,"freed":1100,"declared_bytes":null,"owned_bytes":76800}]}
totals: 1000 600 400
