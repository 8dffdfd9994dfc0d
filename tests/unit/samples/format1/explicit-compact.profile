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
summary: 140795292 135967993 4827299 135967993 11660867 754581 85546519 14963082 23034750

ob=(1) ???
fl=(1) ???
fn=(1) (root)
0 0 0 0 33956 0 0 0 0 0
ob=(2) /bin/prog
fl=(2) /src/main.ml
fn=(2) Main.entry
0 191 0 191 62675 0 0 0 0 0
ob=(2)
fl=(2)
fn=(3) Main.fun_580
0 480002 0 480002 10083536 0 0 0 0 0
ob=(2)
fl=(2)
fn=(4) Main.run_batch
0 132 0 132 105 0 0 0 0 0
ob=(2)
fl=(2)
fn=(5) Main.tidy_up
0 66 0 66 125787721 0 0 0 0 0
ob=(1)
fl=(1)
fn=(6) others
0 140314901 135967993 4346908 0 11660867 754581 85546519 14963082 23034750
ob=(1)
fl=(1)
fn=(1)
cob=(2)
cfi=(2)
cfn=(2)
calls=1 0
0 140128632 135967790 4160842 135934037 11660867 754581 85546519 14963082 23034750
cob=(2)
cfi=(2)
cfn=(3)
calls=1 0
0 10570690 10090608 480082 10083536 10053739 30487 3822 0 0
cob=(2)
cfi=(2)
cfn=(4)
calls=1 0
0 870408 0 870408 105 0 0 0 0 0
cob=(2)
cfi=(2)
cfn=(5)
calls=1 0
0 125790871 125787721 3150 125787721 1537351 705276 85542697 14963082 23034750
cob=(1)
cfi=(1)
cfn=(6)
calls=1 0
0 140314901 135967993 4346908 0 11660867 754581 85546519 14963082 23034750

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"5.3","mode":"native"}
# gccost {"record":"part","name":"program","cost":{"Ir":2838524}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":1985176}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":3599}}
# gccost {"record":"part","name":"foreign","cost":{"Ir":0}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":11660867}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":754581}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":85546519}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":14963082}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":23034750}}
# gccost {"record":"phase","name":"weak","cost":{"Ir":0}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":3120}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":3285}}
# gccost {"record":"phase","name":"wait","cost":{"Ir":0}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":1789}}
# gccost {"record":"calls","counts":[0,1,30000,6,6,1]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"collections","minor":38,"major":19,"compactions":6}
# gccost {"record":"timeline","end":140795292,"totals":{"minor":[38,11700407],"major":[62,101078475],"compaction":[6,23186994]},"pauses":[[1,["minor","minor",663298,89366,"large array of a young value",45056]],[1,["major","mark",3637182,2634,"promotion",75059],["minor","minor",3639816,10056435,"major cycle",202035],["major","roots",13696251,31430,"promotion",202035]]]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"memory","calls":14,"cpu_ns":306211},{"role":"program","kind":"mapping","calls":13,"cpu_ns":null},{"role":"program","kind":"other","calls":77,"cpu_ns":503438},{"role":"barrier","kind":"memory","calls":1,"cpu_ns":13791},{"role":"alloc","kind":"memory","calls":2,"cpu_ns":25819},{"role":"heap","kind":"memory","calls":49,"cpu_ns":352875}]}
# gccost {"record":"sites","off":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":238,"promoted":201,"major":66,"caused":{"Ir":33956},"causes":{"promotion":20140,"major_allocation":216,"generational_roots":13600},"peak_live":267,"live_at_peak":267,"live_at_exit":267,"died_young":37,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":3,"function":2,"file":"/src/main.ml","line":9,"allocated":0,"promoted":0,"major":30001,"caused":{"Ir":62675},"causes":{"major_allocation":5990,"forced_minor":56685},"peak_live":30001,"live_at_peak":30001,"live_at_exit":30001,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":4,"function":3,"file":"/src/main.ml","line":9,"allocated":150000,"promoted":150000,"major":0,"caused":{"Ir":10083536},"causes":{"promotion":10083102,"allocation":434},"peak_live":150000,"live_at_peak":150000,"live_at_exit":150000,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":5,"function":4,"file":"/src/main.ml","line":11,"allocated":36024,"promoted":0,"major":0,"caused":{"Ir":105},"causes":{"allocation":105},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":36024,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":6,"function":5,"file":"/src/main.ml","line":13,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":125787721},"causes":{"explicit":125787721},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"reason","collection":null,"reason":"growing the heap","count":0,"cost":{"Ir":203}}
# gccost {"record":"reason","collection":"minor","reason":"large array of a young value","count":1,"cost":{"Ir":89285}}
# gccost {"record":"reason","collection":null,"reason":"polling and glue","count":0,"cost":{"Ir":2249}}
# gccost {"record":"reason","collection":"minor","reason":"major cycle","count":1,"cost":{"Ir":10056435}}
# gccost {"record":"reason","collection":"major","reason":"promotion","count":1,"cost":{"Ir":33810}}
# gccost {"record":"reason","collection":"minor","reason":"explicit call","count":36,"cost":{"Ir":1554606}}
# gccost {"record":"reason","collection":"major","reason":"explicit call","count":18,"cost":{"Ir":101044411}}
# gccost {"record":"reason","collection":"compaction","reason":"explicit call","count":6,"cost":{"Ir":23186994}}
# gccost {"record":"heap","cycle":1,"Ir":13696261,"heap":202035,"live":161343,"sites":[[0,267],[3,30001],[4,131075]]}
# gccost {"record":"heap","cycle":7,"Ir":53023996,"heap":222515,"live":180268,"sites":[[0,267],[3,30001],[4,150000]]}
# gccost {"record":"heap","cycle":13,"Ir":94951684,"heap":222515,"live":180268,"sites":[[0,267],[3,30001],[4,150000]]}
# gccost {"record":"heap","cycle":null,"Ir":140795292,"heap":null,"live":180268,"sites":[[0,267],[3,30001],[4,150000]]}
# gccost {"record":"stubs","stubs":[]}
totals: 140795292 135967993 4827299 135967993 11660867 754581 85546519 14963082 23034750
