# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
pid: 7
cmd: ./prog
positions: instr line
events: Ir GcIr MutIr

ob=(1) ???
fl=(1) ???
fn=(1) (root)
cob=(2) /bin/prog
cfi=(2) /src/main.c
cfn=(2) main
calls=1 0x1000 10
0x0 0 100000000 60000000 40000000

ob=(2)
fl=(2)
fn=(2)
0x1000 11 40000000 0 40000000
+4 * 60000000 60000000 0

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native"}
# gccost {"record":"part","name":"program","cost":{"Ir":40000000}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":20000000}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":40000000}}
# gccost {"record":"calls","counts":[0,1]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"namesakes","ordinals":[[2,2]]}
# gccost {"record":"collections","minor":2,"major":1,"compactions":0}
# gccost {"record":"timeline","end":100000000,"totals":{"minor":[2,20000000],"major":[1,40000000]},"lengths":[[10000000,1],[50000000,1]],"pauses":[[1,["minor","minor",1000,10000000,"minor heap full",4096],["major","mark",10001000,40000000,"promotion",8192]],[1,["minor","minor",70000000,10000000,null,null]]]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"mapping","calls":13,"cpu_ns":null},{"role":"mark","kind":"memory","calls":20,"cpu_ns":500000000}]}
totals: 100000000 60000000 40000000
