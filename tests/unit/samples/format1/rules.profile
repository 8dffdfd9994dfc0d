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
summary: 42207839 10161658 32046181 10161658 2394432 3951009 847008 895381 46930

ob=(1) ???
fl=(1) ???
fn=(1) (root)
0 0 0 0 66085 0 0 0 0 0
ob=(2) /bin/prog
fl=(2) /src/main.ml
fn=(2) Main.entry
0 7597 0 7597 11629 0 0 0 0 0
ob=(2)
fl=(2)
fn=(3) Main.round
0 375 0 375 6764 0 0 0 0 0
ob=(2)
fl=(2)
fn=(4) Main.half_fill
0 378264 0 378264 695305 0 0 0 0 0
ob=(2)
fl=(3) /src/stubs.c
fn=(5) reads_stale
0 123 0 123 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(6) allocate_much
0 180075 0 180075 945602 0 0 0 0 0
ob=(2)
fl=(3)
fn=(7) copies_from_stale
0 159 0 159 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(8) has_stale_copied
0 57198 0 57198 215009 0 0 0 0 0
ob=(2)
fl=(3)
fn=(9) stores_stale
0 159 0 159 1069 0 0 0 0 0
ob=(2)
fl=(3)
fn=(10) initialises_with_stale
0 135 0 135 1069 0 0 0 0 0
ob=(2)
fl=(3)
fn=(11) returns_stale
0 120 0 120 1069 0 0 0 0 0
ob=(2)
fl=(3)
fn=(12) stale_after_callback
0 144 0 144 0 0 0 0 0 0
ob=(2)
fl=(2)
fn=(13) Main.fun_850
0 21 0 21 2580 0 0 0 0 0
ob=(2)
fl=(3)
fn=(14) reads_unlocked
0 138 0 138 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(15) calls_runtime_unlocked
0 126 0 126 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(16) system_call_unlocked
0 150 0 150 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(17) loses_a_root
0 75 0 75 11358 0 0 0 0 0
ob=(2)
fl=(3)
fn=(18) builds_a_tree
0 600 0 600 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(19) tree
0 5067840 0 5067840 1250551 0 0 0 0 0
ob=(2)
fl=(2)
fn=(20) Main.wrap
0 861912 0 861912 6953568 0 0 0 0 0
ob=(2)
fl=(3)
fn=(21) frees_the_cell_of_a_root
0 21 0 21 0 0 0 0 0 0
ob=(1)
fl=(1)
fn=(22) others
0 35652607 10161658 25490949 0 2394432 3951009 847008 895381 46930
ob=(1)
fl=(1)
fn=(1)
cob=(2)
cfi=(2)
cfn=(2)
calls=1 0
0 41714749 10161363 31553386 10095573 2394432 3951009 847008 895381 46930
cob=(2)
cfi=(2)
cfn=(3)
calls=1 0
0 6867287 2039277 4828010 1879825 11600 123451 22285 8768 0
cob=(2)
cfi=(2)
cfn=(4)
calls=1 0
0 1882549 82441 1800108 695305 6456 58939 6544 3899 0
cob=(2)
cfi=(3)
cfn=(5)
calls=1 0
0 743438 372980 370458 191257 732 35098 6039 689 0
cob=(2)
cfi=(3)
cfn=(6)
calls=1 0
0 3563904 1712205 1851699 945602 3336 42530 11159 2955 0
cob=(2)
cfi=(3)
cfn=(7)
calls=1 0
0 706393 335291 371102 190017 651 2623 536 902 0
cob=(2)
cfi=(3)
cfn=(8)
calls=1 0
0 1406015 241709 1164306 215009 1085 20248 4582 1914 0
cob=(2)
cfi=(3)
cfn=(9)
calls=1 0
0 705713 334736 370977 189421 651 1506 1558 442 0
cob=(2)
cfi=(3)
cfn=(10)
calls=1 0
0 705788 334997 370791 187134 651 1502 1804 461 0
cob=(2)
cfi=(3)
cfn=(11)
calls=1 0
0 705229 334543 370686 190980 651 1801 1222 461 0
cob=(2)
cfi=(3)
cfn=(12)
calls=1 0
0 3411 2580 831 2580 723 1734 0 0 0
cob=(2)
cfi=(2)
cfn=(13)
calls=1 0
0 3093 2580 513 2580 723 1734 0 0 0
cob=(2)
cfi=(3)
cfn=(14)
calls=1 0
0 2259 0 2259 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(15)
calls=1 0
0 1686 0 1686 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(16)
calls=1 0
0 1836 0 1836 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(17)
calls=1 0
0 1017 0 1017 11358 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(18)
calls=1 0
0 34803678 8120345 26683333 8204119 2382360 3826536 824723 886613 46930
cob=(2)
cfi=(3)
cfn=(19)
calls=1 0
0 34803078 8120345 26682733 8204119 2382360 3826536 824723 886613 46930
cob=(2)
cfi=(2)
cfn=(20)
calls=1 0
0 10772469 7254890 3517579 6953568 2212869 3449118 651678 777146 46930
cob=(2)
cfi=(3)
cfn=(21)
calls=1 0
0 420 0 420 0 0 0 0 0 0
cob=(1)
cfi=(1)
cfn=(22)
calls=1 0
0 35652607 10161658 25490949 0 2394432 3951009 847008 895381 46930

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native"}
# gccost {"record":"part","name":"program","cost":{"Ir":6604575}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":1832963}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":17102363}}
# gccost {"record":"part","name":"foreign","cost":{"Ir":6506280}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":2394432}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":3951009}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":847008}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":895381}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":46930}}
# gccost {"record":"phase","name":"weak","cost":{"Ir":0}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":10373}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":14661}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":2001864}}
# gccost {"record":"calls","counts":[0,1,3,21,3,15,3,3,3,3,3,3,3,3,3,3,3,300,61080,30690,1,1]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"collections","minor":690,"major":62,"compactions":2}
# gccost {"record":"timeline","end":42207839,"totals":{"minor":[690,4060837],"major":[467,4037927],"compaction":[1,139561]},"pauses":[[1,["minor","roots",490745,17121,"explicit call",126976],["major","roots",507866,565,"explicit call",126976]],[1,["minor","roots",632638,844,"minor heap full",126976]]]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"memory","calls":17,"cpu_ns":646427},{"role":"program","kind":"mapping","calls":13,"cpu_ns":null},{"role":"program","kind":"other","calls":53,"cpu_ns":374486},{"role":"alloc","kind":"memory","calls":1,"cpu_ns":12028},{"role":"foreign","kind":"other","calls":9,"cpu_ns":163495},{"role":"heap","kind":"memory","calls":3,"cpu_ns":60219}]}
# gccost {"record":"sites","off":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":192,"promoted":153,"major":0,"caused":{"Ir":66085},"causes":{"major_allocation":295,"pressure":46085,"plain_roots":8240,"generational_roots":11428,"allocation":37},"peak_live":153,"live_at_peak":153,"live_at_exit":153,"died_young":39,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":3,"function":4,"file":"/src/main.ml","line":21,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":33384},"causes":{"explicit":33384},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":4,"function":4,"file":"/src/main.ml","line":22,"allocated":3213000,"promoted":0,"major":0,"caused":{"Ir":661921},"causes":{"allocation":661921},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":3213000,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":5,"function":3,"file":"/src/main.ml","line":25,"allocated":9,"promoted":9,"major":0,"caused":{"Ir":1552},"causes":{"promotion":1551,"allocation":1},"peak_live":3,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":9,"died_major":0}
# gccost {"record":"site","id":6,"function":6,"file":"/src/stubs.c","line":17,"allocated":4590000,"promoted":0,"major":0,"caused":{"Ir":945602},"causes":{"allocation":945602},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":4590000,"died_promoted":0,"died_major":0,"stub":5}
# gccost {"record":"site","id":7,"function":3,"file":"/src/main.ml","line":26,"allocated":21,"promoted":21,"major":0,"caused":{"Ir":3487},"causes":{"promotion":3483,"allocation":4},"peak_live":7,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":21,"died_major":0}
# gccost {"record":"site","id":12,"function":3,"file":"/src/main.ml","line":27,"allocated":381,"promoted":0,"major":0,"caused":{"Ir":78},"causes":{"allocation":78},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":381,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":13,"function":8,"file":"/src/stubs.c","line":49,"allocated":800100,"promoted":635,"major":0,"caused":{"Ir":215009},"causes":{"promotion":50177,"allocation":164832},"peak_live":254,"live_at_peak":0,"live_at_exit":0,"died_young":799465,"died_promoted":635,"died_major":0,"stub":8}
# gccost {"record":"site","id":15,"function":9,"file":"/src/stubs.c","line":57,"allocated":6,"promoted":6,"major":0,"caused":{"Ir":1068},"causes":{"promotion":1067,"allocation":1},"peak_live":2,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":6,"died_major":0,"stub":9}
# gccost {"record":"site","id":16,"function":9,"file":"/src/stubs.c","line":59,"allocated":9,"promoted":0,"major":0,"caused":{"Ir":1},"causes":{"allocation":1},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":9,"died_promoted":0,"died_major":0,"stub":9}
# gccost {"record":"site","id":20,"function":10,"file":"/src/stubs.c","line":69,"allocated":6,"promoted":6,"major":0,"caused":{"Ir":1068},"causes":{"promotion":1067,"allocation":1},"peak_live":2,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":6,"died_major":0,"stub":10}
# gccost {"record":"site","id":21,"function":10,"file":"/src/stubs.c","line":71,"allocated":6,"promoted":0,"major":0,"caused":{"Ir":1},"causes":{"allocation":1},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":6,"died_promoted":0,"died_major":0,"stub":10}
# gccost {"record":"site","id":23,"function":11,"file":"/src/stubs.c","line":81,"allocated":6,"promoted":6,"major":0,"caused":{"Ir":1069},"causes":{"promotion":1068,"allocation":1},"peak_live":2,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":6,"died_major":0,"stub":11}
# gccost {"record":"site","id":24,"function":3,"file":"/src/main.ml","line":31,"allocated":9,"promoted":9,"major":0,"caused":{"Ir":703},"causes":{"promotion":702,"allocation":1},"peak_live":3,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":9,"died_major":0}
# gccost {"record":"site","id":26,"function":13,"file":"/src/main.ml","line":31,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":2580},"causes":{"explicit":2580},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":27,"function":3,"file":"/src/main.ml","line":32,"allocated":9,"promoted":0,"major":0,"caused":{"Ir":1},"causes":{"allocation":1},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":9,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":33,"function":3,"file":"/src/main.ml","line":33,"allocated":9,"promoted":0,"major":0,"caused":{"Ir":1},"causes":{"allocation":1},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":9,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":37,"function":3,"file":"/src/main.ml","line":34,"allocated":12,"promoted":0,"major":0,"caused":{"Ir":2},"causes":{"allocation":2},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":12,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":43,"function":3,"file":"/src/main.ml","line":35,"allocated":12,"promoted":12,"major":0,"caused":{"Ir":940},"causes":{"promotion":938,"allocation":2},"peak_live":12,"live_at_peak":12,"live_at_exit":12,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":45,"function":17,"file":"/src/stubs.c","line":179,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":11358},"causes":{"generational_roots":11358},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":0,"died_major":0,"stub":17}
# gccost {"record":"site","id":46,"function":2,"file":"/src/main.ml","line":39,"allocated":24,"promoted":0,"major":0,"caused":{"Ir":965},"causes":{"explicit":961,"allocation":4},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":24,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":47,"function":2,"file":"/src/main.ml","line":41,"allocated":600,"promoted":290,"major":0,"caused":{"Ir":10085},"causes":{"promotion":9962,"allocation":123},"peak_live":12,"live_at_peak":12,"live_at_exit":0,"died_young":310,"died_promoted":290,"died_major":0}
# gccost {"record":"site","id":49,"function":20,"file":"/src/main.ml","line":40,"allocated":276206,"promoted":8921,"major":0,"caused":{"Ir":6953568},"causes":{"promotion":278067,"explicit":6618597,"allocation":56904},"peak_live":164,"live_at_peak":164,"live_at_exit":0,"died_young":267285,"died_promoted":8921,"died_major":0}
# gccost {"record":"site","id":50,"function":19,"file":"/src/stubs.c","line":135,"allocated":184140,"promoted":12,"major":0,"caused":{"Ir":39163},"causes":{"promotion":1226,"allocation":37937},"peak_live":6,"live_at_peak":0,"live_at_exit":0,"died_young":184128,"died_promoted":12,"died_major":0,"stub":18}
# gccost {"record":"site","id":51,"function":19,"file":"/src/stubs.c","line":136,"allocated":92070,"promoted":4728,"major":0,"caused":{"Ir":161852},"causes":{"promotion":142884,"allocation":18968},"peak_live":90,"live_at_peak":90,"live_at_exit":0,"died_young":87342,"died_promoted":4728,"died_major":0,"stub":18}
# gccost {"record":"site","id":54,"function":19,"file":"/src/stubs.c","line":144,"allocated":212730,"promoted":13773,"major":0,"caused":{"Ir":497833},"causes":{"promotion":454006,"allocation":43827},"peak_live":264,"live_at_peak":264,"live_at_exit":0,"died_young":198957,"died_promoted":13773,"died_major":0,"stub":18}
# gccost {"record":"site","id":55,"function":19,"file":"/src/stubs.c","line":145,"allocated":121564,"promoted":16256,"major":0,"caused":{"Ir":551703},"causes":{"promotion":526657,"allocation":25046},"peak_live":308,"live_at_peak":308,"live_at_exit":0,"died_young":105308,"died_promoted":16256,"died_major":0,"stub":18}
# gccost {"record":"site","id":57,"function":2,"file":"/src/main.ml","line":42,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":579},"causes":{"explicit":579},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"reason","collection":null,"reason":"growing the heap","count":0,"cost":{"Ir":295}}
# gccost {"record":"reason","collection":"minor","reason":"explicit call","count":629,"cost":{"Ir":3623303}}
# gccost {"record":"reason","collection":"major","reason":"explicit call","count":50,"cost":{"Ir":2866086}}
# gccost {"record":"reason","collection":null,"reason":"polling and glue","count":0,"cost":{"Ir":1977075}}
# gccost {"record":"reason","collection":"minor","reason":"minor heap full","count":49,"cost":{"Ir":315434}}
# gccost {"record":"reason","collection":"major","reason":"custom-block pressure","count":1,"cost":{"Ir":41308}}
# gccost {"record":"reason","collection":"minor","reason":"major cycle","count":12,"cost":{"Ir":89891}}
# gccost {"record":"reason","collection":"major","reason":"promotion","count":11,"cost":{"Ir":1108768}}
# gccost {"record":"reason","collection":"compaction","reason":"explicit call","count":2,"cost":{"Ir":139498}}
# gccost {"record":"heap","cycle":1,"Ir":802089,"heap":126976,"live":156,"sites":[[0,153],[5,3]]}
# gccost {"record":"heap","cycle":22,"Ir":18778661,"heap":61440,"live":866,"sites":[[0,153],[43,12],[47,4],[49,130],[51,69],[54,230],[55,268]]}
# gccost {"record":"heap","cycle":43,"Ir":30939076,"heap":61440,"live":796,"sites":[[0,153],[43,12],[47,8],[49,100],[51,51],[54,220],[55,252]]}
# gccost {"record":"heap","cycle":null,"Ir":42207839,"heap":61440,"live":165,"sites":[[0,153],[43,12]]}
# gccost {"record":"stubs","stubs":[{"function":5,"line":21,"caller":{"function":"Main.round","file":"/src/main.ml","line":25},"calls":3,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":24,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":7,"line":31,"caller":{"function":"Main.round","file":"/src/main.ml","line":26},"calls":3,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":192,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":8,"line":44,"caller":{"function":"Main.round","file":"/src/main.ml","line":27},"calls":3,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":6652800,"bytes_from_ocaml":6655800,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":9,"line":54,"caller":{"function":"Main.round","file":"/src/main.ml","line":28},"calls":3,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":24,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":10,"line":66,"caller":{"function":"Main.round","file":"/src/main.ml","line":29},"calls":3,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":72,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":11,"line":78,"caller":{"function":"Main.round","file":"/src/main.ml","line":30},"calls":3,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":24,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":12,"line":87,"caller":{"function":"Main.round","file":"/src/main.ml","line":31},"calls":3,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":24,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":14,"line":97,"caller":{"function":"Main.round","file":"/src/main.ml","line":32},"calls":3,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":240,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":17,"line":174,"caller":{"function":"Main.round","file":"/src/main.ml","line":35},"calls":3,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":3,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":18,"line":154,"caller":{"function":"Main.entry","file":"/src/main.ml","line":41},"calls":300,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":2875860,"bytes_from_ocaml":4645680,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":21,"line":163,"caller":{"function":"Main.entry","file":"/src/main.ml","line":43},"calls":1,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":1,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":15,"line":108,"caller":{"function":"Main.round","file":"/src/main.ml","line":33},"calls":3,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":16,"line":117,"caller":{"function":"Main.round","file":"/src/main.ml","line":34},"calls":3,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null}]}
# gccost {"record":"error","kind":"stale-value","severity":"error","function":5,"file":"/src/stubs.c","line":25,"count":3,"bytes":0,"detail":"reads through"}
# gccost {"record":"error","kind":"stale-value","severity":"error","function":7,"file":"/src/stubs.c","line":31,"count":3,"bytes":0,"detail":"reads through"}
# gccost {"record":"error","kind":"stale-value","severity":"error","function":8,"file":"/src/stubs.c","line":49,"count":165,"bytes":0,"detail":"has the runtime copy from"}
# gccost {"record":"error","kind":"stale-value","severity":"error","function":9,"file":"/src/stubs.c","line":60,"count":3,"bytes":0,"detail":"stores"}
# gccost {"record":"error","kind":"stale-value","severity":"error","function":10,"file":"/src/stubs.c","line":72,"count":3,"bytes":0,"detail":"stores"}
# gccost {"record":"error","kind":"stale-value","severity":"error","function":11,"file":"/src/stubs.c","line":78,"count":3,"bytes":0,"detail":"returns"}
# gccost {"record":"error","kind":"stale-value","severity":"error","function":12,"file":"/src/stubs.c","line":91,"count":3,"bytes":0,"detail":"reads through"}
# gccost {"record":"error","kind":"unlocked-access","severity":"error","function":14,"file":"/src/stubs.c","line":101,"count":3,"bytes":0,"detail":"reads"}
# gccost {"record":"error","kind":"unlocked-access","severity":"error","function":15,"file":"/src/stubs.c","line":111,"count":3,"bytes":0,"detail":"has the runtime use"}
# gccost {"record":"error","kind":"unlocked-access","severity":"error","function":16,"file":"/src/stubs.c","line":117,"count":3,"bytes":0,"detail":"has a system call write to"}
# gccost {"record":"error","kind":"root-leak","severity":"error","function":17,"file":"/src/stubs.c","line":179,"count":3,"bytes":0,"detail":"no code can reach it to remove it"}
# gccost {"record":"error","kind":"root-leak","severity":"error","function":21,"file":"/src/stubs.c","line":166,"count":1,"bytes":0,"detail":"the block that holds it has been freed"}
totals: 42207839 10161658 32046181 10161658 2394432 3951009 847008 895381 46930
