# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
# gccost {"record":"process","run":1,"origin":1,"is_launcher":0,"is_first":1,"is_helper":0,"execs":0,"workers":0,"untraced_forks":0,"ending":"exit","number":0,"lacks_stack":0,"wants_sites":1,"wants_audit":1}
pid: 7
cmd: ./prog
positions: line
events: Ir GcIr MutIr CausedIr

ob=???
fl=???
fn=(1) (root)
0 0 0 0 29715

ob=/src/prog
fl=???
fn=(2) _start
0 11 0 11 0

ob=/src/prog
fl=???
fn=(3) main
0 1 0 1 0
cfn=(4) MLton_main
calls=1 0
0 323563979 212265009 111298970 212265009

ob=/src/prog
fl=???
fn=(4) MLton_main
0 52 0 52 0
cfn=(5) MLton_jumpToSML
calls=1 0
0 323546985 212265009 111281976 212265009

ob=/src/prog
fl=???
fn=(5) MLton_jumpToSML
0 13 0 13 0
cfn=(6) initGlobals_0
calls=1 0
0 323546972 212265009 111281963 212265009

ob=/src/prog
fl=???
fn=(6) initGlobals_0
0 7 0 7 0
cfn=(7) main_0
calls=1 0
0 323546965 212265009 111281956 212265009

ob=/src/prog
fl=???
fn=(7) main_0
0 107075262 156 107075106 212235294
cfn=(8) finish_0
calls=1 0
0 4202744 493 4202251 0

ob=/src/prog
fl=???
fn=(8) finish_0
0 4200437 13 4200424 0

ob=/src/prog
fl=???
fn=(9) foreachObjptrInObject
0 212485106 212264840 220266 0

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"mlton","title":"MLton","version":null,"mode":"native","can_measure":["sites","stubs"]}
# gccost {"record":"part","name":"program","cost":{"Ir":111495227}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":653}}
# gccost {"record":"phase","name":"copy","cost":{"Ir":175625756}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":36635497}}
# gccost {"record":"phase","name":"stack","cost":{"Ir":52}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":3704}}
# gccost {"record":"calls","counts":[0,1,1,1,1,1,1,1,1781464]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"definitions","lines":[0,0,0,0,0,0,0,0,0],"names":[]}
# gccost {"record":"collections","minor":0,"major":12,"compactions":0}
# gccost {"record":"note","text":"A site is a function and the shape of its objects. Finalizers and card marking count as the program."}
# gccost {"record":"sites","off":null,"off_id":null,"has_lines":0}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":41270},"causes":{"promotion":41247,"allocation":23},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":0,"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":0,"copied":0,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":4,"name":"main_0 [2 pointers]","file":null,"line":null,"allocated":5400036,"promoted":213525,"major":0,"caused":{"Ir":29979},"causes":{"promotion":29966,"allocation":13},"peak_live":60,"live_at_peak":30,"live_at_exit":0,"died_young":5186511,"died_promoted":213525,"died_major":0,"died_at_end":30,"last_allocated":961,"last_promoted":961,"block":{"kind":"record","words":3},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":345,"copied":537,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"site","id":6,"name":"main_0 [sequence of 1 byte]","file":null,"line":null,"allocated":539,"promoted":535,"major":0,"caused":{"Ir":357596},"causes":{"promotion":357596},"peak_live":535,"live_at_peak":535,"live_at_exit":0,"died_young":4,"died_promoted":535,"died_major":0,"died_at_end":535,"last_allocated":2,"last_promoted":2,"block":{"kind":"array","words":135},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":5905,"copied":6420,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"site","id":7,"name":"(the stack)","file":null,"line":null,"allocated":24,"promoted":0,"major":162,"caused":{"Ir":29715},"causes":{"stack":29715},"peak_live":81,"live_at_peak":81,"live_at_exit":81,"died_young":24,"died_promoted":0,"died_major":43,"died_at_end":0,"last_allocated":961,"last_promoted":961,"block":{"kind":"stack","words":62},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":516,"copied":516,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":14,"name":"main_0 [8 bytes, 1 pointer]","file":null,"line":null,"allocated":1800000,"promoted":1800000,"major":0,"caused":{"Ir":211806449},"causes":{"promotion":211806444,"allocation":5},"peak_live":1800000,"live_at_peak":1800000,"live_at_exit":0,"died_young":0,"died_promoted":1800000,"died_major":0,"died_at_end":1800000,"last_allocated":961,"last_promoted":961,"block":{"kind":"record","words":3},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":2201394,"copied":3930264,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"paths","frames":[{"id":18,"function":8,"file":null,"line":null},{"id":19,"function":6,"file":null,"line":null},{"id":20,"function":5,"file":null,"line":null},{"id":21,"function":4,"file":null,"line":null},{"id":22,"function":3,"file":null,"line":null},{"id":23,"function":2,"file":null,"line":null},{"id":24,"function":7,"file":null,"line":null}],"calls":[0,0,0,23,2,22,3,21,4,20,5,19,6,4,6,6,6,7,6,24,10,7,6,14],"paths":[[1,41270,0,0,0,0,0],[7,20716,33,33,0,30,0],[7,9263,5400003,213492,0,0,0],[8,357596,535,535,0,535,0],[8,0,4,0,0,0,0],[9,29715,24,0,0,0,0],[11,0,0,0,81,81,81],[11,0,0,0,81,0,0],[12,211806449,1800000,1800000,0,1800000,0]]}
# gccost {"record":"heap","cycle":8,"Ir":18643639,"time":53,"heap":776192,"live":96611,"sites":[[6,535],[14,95910]],"paths":[[8,761]]}
# gccost {"record":"heap","cycle":9,"Ir":30934954,"time":93,"heap":1385472,"live":172047,"sites":[[6,535],[14,171402]],"paths":[]}
# gccost {"record":"heap","cycle":10,"Ir":60134220,"time":165,"heap":2462720,"live":306927,"sites":[[6,535],[14,306210]],"paths":[]}
# gccost {"record":"heap","cycle":11,"Ir":99195972,"time":293,"heap":4380672,"live":546413,"sites":[[14,545760]],"paths":[]}
# gccost {"record":"heap","cycle":12,"Ir":191714164,"time":521,"heap":7786496,"live":972445,"sites":[[14,971760]],"paths":[]}
# gccost {"record":"heap","cycle":13,"Ir":315327113,"time":925,"heap":13846528,"live":1729555,"sites":[[14,1728870]],"paths":[]}
# gccost {"record":"heap","cycle":13,"Ir":319556247,"time":963,"heap":13846528,"live":1800683,"sites":[[14,1800000]],"paths":[]}
# gccost {"record":"heap","cycle":null,"Ir":323758646,"time":1000,"heap":13846528,"live":81,"sites":[[7,81]],"paths":[[11,81]]}
# gccost {"record":"memory","peak_live_words":1800683,"peak_live_bytes":14405464,"peak_heap_words":13846528,"peak_c_bytes":null,"peak_resident_bytes":78684160,"space_overhead":null,"resident":{"live":7779560,"free_heap":69335832,"minor_heaps":0,"c":null,"stacks":12288,"other":1556480},"end":{"live_words":81,"live_c_bytes":null,"resident_bytes":1708032,"heap_bytes":0}}
# gccost {"record":"holders","at":["peak"],"live_words":1800683,"live_c_bytes":null,"time":963,"containers":[{"parent":null,"site":14,"is_group":0,"blocks":1,"own_words":3,"made":962,"retained_words":1800000,"retained_c_bytes":null,"root":{"kind":"stack","site":18,"unit":null},"path":[],"contents":[[14,600000,1800000,null]],"adder":14,"entries":599998,"adder_blocks":600000,"adder_words":1800000,"born":[85998,90222,90363,90117,120660,90372,90378,90360,89280,90360,90360,90372,121248,90360,90360,90360,90390,88155,90375,29910],"kept":[53190,171402,null,306210,null,545760,null,null,null,null,971760,null,null,null,null,null,null,null,1728870,1800000]}]}
# gccost {"record":"holders","at":["end"],"live_words":81,"live_c_bytes":null,"time":1000,"containers":[{"parent":null,"site":0,"is_group":0,"blocks":1,"own_words":0,"made":0,"retained_words":81,"retained_c_bytes":null,"root":{"kind":"other","site":0,"unit":null},"path":[],"contents":[[7,1,81,null]],"adder":7,"entries":1,"adder_blocks":1,"adder_words":81,"born":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,81],"kept":[81,43,null,43,null,43,null,null,null,null,43,null,null,null,null,null,null,null,43,81]}]}
# gccost {"record":"fibers","dropped":[]}
# gccost {"record":"audit","unchecked":[]}
# gccost {"record":"stubs","stubs":[]}
totals: 323760889 212265009 111495880 212265009
