# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
pid: 7
cmd: /usr/bin/python3 -S -I -c import gc;a=[[] for _ in range(9000)];gc.collect()
part: 1
desc: Trigger: Program termination
positions: line
events: Ir GcIr MutIr GcMinorIr GcRootsIr GcMarkIr GcSweepIr GcCompactIr
summary: 30909868 9442534 21467334 2884109 0 6558425 0 0

ob=(1) ???
fl=(1) ???
fn=(1) (root)
0 0 0 0 0 0 0 0 0
ob=(1)
fl=(1)
fn=(2) others
0 30909868 9442534 21467334 2884109 0 6558425 0 0
ob=(1)
fl=(1)
fn=(1)
cob=(1)
cfi=(1)
cfn=(2)
calls=1 0
0 30909868 9442534 21467334 2884109 0 6558425 0 0

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"cpython","title":"CPython","version":"3.11","mode":null}
# gccost {"record":"part","name":"program","cost":{"Ir":21467334}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":2884109}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":6558425}}
# gccost {"record":"calls","counts":[0,1]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"collections","minor":19,"major":5,"compactions":null}
# gccost {"record":"generations","generations":[{"collections":18,"Ir":1601761},{"collections":1,"Ir":1282348},{"collections":5,"Ir":6558425}]}
# gccost {"record":"note","text":"Only the cycle collector is measured. Freeing by reference count is part of the program."}
# gccost {"record":"timeline","end":30909868,"totals":{"minor":[19,2884109],"major":[5,6558425]},"pauses":[[1,["minor","minor",2142456,101317,null,null]],[1,["minor","minor",2928173,98169,null,null]]]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"memory","calls":27,"cpu_ns":656422},{"role":"program","kind":"mapping","calls":23,"cpu_ns":null},{"role":"program","kind":"waiting","calls":1,"cpu_ns":5017},{"role":"program","kind":"other","calls":358,"cpu_ns":1786995}]}
totals: 30909868 9442534 21467334 2884109 0 6558425 0 0
